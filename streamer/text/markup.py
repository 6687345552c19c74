"""Finds the code, addresses, placeholders and markup within a line of prose.

Every pattern stops at the next place where it could start again, which keeps the search linear.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

TAG = r"</?[A-Za-z][\w:.-]*+(?:[\s/][^<>]*+)?>"

_ELEMENT_EDGE = re.compile(r"(?<!`)(?:<(/?)([A-Za-z]\w*+)(?:\s[^<>]*+)?>|<!--|-->)")
_CODE_ELEMENTS = frozenset({"code", "kbd", "samp", "var", "tt"})
_STYLE_ELEMENTS = frozenset(
    {"a", "abbr", "b", "cite", "del", "em", "i", "ins", "mark", "q", "s", "small", "span"}
    | {"strong", "sub", "sup", "u"}
)
_LAST = r"[^\s<>.,;:!?)\]\"'”’*]"
_LITERALS = {
    "code": r"(?<!`)(?!``[^`]*'')(?P<ticks>`{1,4})(?!`).+?(?<!`)(?P=ticks)(?!`)",
    "link": r"!?\[(?:[^\[\]]|\[[^\[\]]*+])*+](?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+])",
    "wiki link, footnote": r"\[\[[^\[\]]++]]|\[\^\w++]",
    "tag": rf"{TAG}|<[^\s<>]++>",
    "entity": r"&#?\w++;",
    "braces": r"\$?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+})*+})*+}",
    "square placeholder": r"\[(?:[A-Z][A-Z\d _-]++|\w+?_\w*+|(?i:your|insert|enter) [^\[\]]++)]",
    "variable": r"\$[A-Za-z_]\w*+|\$\([^()]++\)|%[A-Z_]{2,}+%",
    "format": r"(?<![\d%])%(?:\(\w++\)|\d\$)?[-+#]?[\d.]{0,5}[sdifrxg]\b",
    "URL": rf"(?<![\w+.-])(?:[a-zA-Z][\w+.-]*+://|www\.|mailto:)[^\s<>]*{_LAST}",
    "e-mail address": r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++",
    "path": rf"(?<![^\s(\"'“‘*])(?:(?:~|\.\.?)?/|[A-Za-z]:\\|\\\\)(?=[\w.])[^\s(\"'“‘]*{_LAST}",
    "file or host": r"(?<![\w./\\-])(?=[\w./\\-]*\w\w\.[a-z][a-z\d]{1,4}\b)[\w./\\-]*\w",
    "folder": r"(?<![\w./-])(?:[\w.-]++/)++(?=[\s,.;)]|$)",
    "flag": rf"(?<![^\s(\[\"'“‘])-(?:-[a-z]|[A-Za-z])[\w-]*+(?:=\S*{_LAST})?",
    "identifier": r"(?<!\w)[^\W_]++(?:_++[^\W_]++)++",
    "heading's closing marker": r"(?<= )#++$",
}
_LITERAL = re.compile("|".join(_LITERALS.values()), re.DOTALL)
_EMPHASIS_MARKER = re.compile(r"(?<!\\)(?:\*+|_+|~~)")


def find_literals(text: str) -> list[range]:
    """Finds the spans that are not English: code, addresses, links, placeholders and tags."""
    matches = (range(*match.span()) for match in _LITERAL.finditer(text))
    return merge([*matches, *find_elements(text, _CODE_ELEMENTS)])


def find_styled(text: str) -> Iterator[range]:
    """Finds the spans that HTML sets off within a line, with their tags."""
    return find_elements(text, _STYLE_ELEMENTS)


def find_emphasis(text: str) -> Iterator[range]:
    """Finds the spans that Markdown emphasises or strikes out, with their markers."""
    waiting: dict[str, list[tuple[int, int]]] = defaultdict(list)  # start and markers left
    for marker in _EMPHASIS_MARKER.finditer(text):
        start, end = marker.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        openers, unused = waiting[text[start]], end - start
        while unused and openers and not before.isspace():
            opening, count = openers.pop()
            yield range(opening, end)
            if count > unused:
                openers.append((opening, count - unused))
            unused = max(unused - count, 0)
        if unused and not after.isspace() and not (before.isalnum() and unused == 1):
            openers.append((start, unused))


def find_elements(text: str, names: Container[str]) -> Iterator[range]:
    """Finds the outermost closed HTML elements with these names. A comment's name is "!--"."""
    starts: dict[str, list[int]] = defaultdict(list)
    found = []
    for edge in _ELEMENT_EDGE.finditer(text):
        name = (edge[2] or "!--").lower()
        if name not in names:
            continue
        if not edge[1] and edge[0] != "-->":
            starts[name].append(edge.start())
        elif starts[name]:
            found.append(range(starts[name].pop(), edge.end()))
    yield from merge(found)


def merge(spans: Iterable[range]) -> list[range]:
    """Sorts spans, and unites those that overlap."""
    merged: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return merged


def blank_out(text: str, spans: Iterable[range], filler: str) -> str:
    """Overwrites each character of the spans, so that the rest of the text keeps its offsets."""
    characters = list(text)
    for span in merge(spans):
        characters[span.start : span.stop] = filler * len(span)
    return "".join(characters)
