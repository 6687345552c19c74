"""Leaves only the words of a text that came with HTML, entities or a terminal's colour codes."""

import re
from html import unescape
from html.entities import html5

from streamer.text.word_lists import word_set

_BLOCKS = word_set(
    "address article aside blockquote body br caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html label legend li main menu nav "
    "ol option p pre section summary table tbody td tfoot th thead title tr ul"
)
_INLINE = word_set(
    "a abbr b bdi bdo big cite code del dfn em font head i ins kbd mark picture q s samp "
    "select small span strike strong sub sup time tt u var"
)
_HIDDEN = word_set("audio iframe math noscript object script style svg template video")
_SPACED = word_set("area button col embed img input link meta source track wbr")
_ELEMENTS = _BLOCKS | _INLINE | _HIDDEN | _SPACED

# Prose has <IBM> and List<T> too. Only markup has an end tag, a quoted attribute or a line break.
_MARKUP = re.compile(
    r"<(?:/[a-z][\w:-]*+\s*+>|[a-z][\w:-]*+\s++[\w:-]++=[\"'][^<>]*+>|(?:br|hr)\s*+/?>"
    r"|(?-i:p|b|i|em|strong|li|ul|ol|div|span|h[1-6])>|(?:img|a) \w++=|!--|!doctype)",
    re.IGNORECASE,
)
_HIDING_TAG = re.compile(rf"<({'|'.join(sorted(_HIDDEN))})(?:\s[^<>]*+)?>", re.IGNORECASE)
_END_TAG = re.compile(r"</([A-Za-z_][\w:.-]*+)\s*+>")
_EMPTY_TAG = re.compile(r"<([A-Za-z_][\w:.-]*+)\s[^<>]*+(?<=/)>")
_ONLY_IN_HTML = re.compile(r"<(?:!doctype html|html|div|br)\b", re.IGNORECASE)
# Without its semicolon, "&copy" is more often part of an address than an entity.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|([A-Za-z][A-Za-z\d]{1,31}));")
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|][^\x07\x1b]*+\x07?|[ -/]*+[0-~])")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
# Feeds escape their HTML, and some escape it twice.
_MOST_LAYERS = 3


def clean(text: str) -> str:
    """Returns the words that a browser or a terminal would show. Each block of HTML is a line."""
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if "<" in text or "&" in text:
        for _ in range(_MOST_LAYERS):
            if _MARKUP.search(text):
                inner = visible_text(_without_open_ends(text))
            else:
                inner = _ENTITY.sub(_character, text)
            if inner == text:
                break
            text = inner
    return text


def may_have_markup(text: str) -> bool:
    return "<" in text or "&" in text or "\x1b" in text


def is_xml(text: str) -> bool:
    """Whether a text is a document whose elements are data, such as names and ids, and not HTML."""
    if not (text.startswith("<") and text.endswith(">")) or _ONLY_IN_HTML.search(text):
        return False
    names = {name.lower() for name in _END_TAG.findall(text) + _EMPTY_TAG.findall(text)}
    has_own_names = any(name not in _ELEMENTS and "-" not in name for name in names)
    return text.startswith("<?xml") or (has_own_names and not text.startswith(("</", "<p>", "<p ")))


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else unescape(entity[0])


def _without_open_ends(text: str) -> str:
    """Drops the tags that would hide all that follows: text that names <script> has no end tag."""
    closed = {name.lower() for name in _END_TAG.findall(text)}
    text = _HIDING_TAG.sub(lambda tag: tag[0] if tag[1].lower() in closed else " ", text)
    before, end, after = text.rpartition("-->")
    return before + end + after.replace("<!--", " ")


def visible_text(html: str) -> str:
    """Returns the blocks of text that a browser would show, with an empty line between them."""
    from lxml.etree import HTMLParser

    # A parser with a target builds no tree, so deep nesting costs nothing.
    parser = HTMLParser(target=(page := _Page()), encoding="utf-8", huge_tree=True)
    parser.feed(html.encode(errors="ignore"))
    parser.close()
    blocks = ["".join(block) for block in page.blocks]
    # Text with only inline tags, such as a message with a link, still means its line breaks.
    if page.has_blocks:
        blocks = [_WHITE_SPACE.sub(" ", block) for block in blocks]
    return "\n\n".join(filter(None, map(str.strip, blocks)))


class _Page:
    """Takes the parser's events, and gathers the visible text of each block."""

    def __init__(self) -> None:
        self.blocks: list[list[str]] = [[]]
        self.has_blocks = False
        self._hidden_depth = 0
        self._is_after_link = False

    def start(self, tag: str, _attributes: object) -> None:
        self._hidden_depth += tag in _HIDDEN
        if tag == "a" and self._is_after_link:  # A menu's links are set apart by its style alone.
            self.data(" ")
        self._part(tag)

    def end(self, tag: str) -> None:
        self._hidden_depth -= tag in _HIDDEN
        self._is_after_link |= tag == "a"
        self._part(tag)

    def data(self, text: str) -> None:
        self._is_after_link = False
        if not self._hidden_depth:
            self.blocks[-1].append(text)

    def close(self) -> None:
        """The parser calls this at the end, when there is nothing left to do."""

    def _part(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.has_blocks |= tag not in ("html", "body")  # The parser adds these itself.
            self.blocks.append([])
        elif tag not in _INLINE or tag == "sup":  # A footnote's mark is no part of its word.
            self.data(" ")
