"""Tokenises and normalises text, in the same way for ingest, queries, grammars and the parser.

Text is split on white space into chunks, and a chunk is separated where a space is missing. Each
piece is normalised first and cut second, so its case and its kind of quotes do not matter.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

Phrase = tuple[str, ...]

TOKENIZER = "spacy-3.8/2"
"""Each store records this version. Raise its last number when any text gets other tokens
or other sentences, as it does when the boundary model is trained again."""

EDGE = ""
"""This marker stands before a sentence's first token and after its last. No real token is empty."""

CHUNK = re.compile(r"\S+")

WRITTEN_WORD = re.compile(r"(?:(?!--)[^\s—])+")
"""Matches what a reader counts as one word: a run of text between spaces or long dashes."""

EMOJI = "\u2600-\u27bf\u2b00-\u2b55\U0001f000-\U0001faff"
_SUPERSCRIPTS = "⁰¹²³⁴-⁹"

FOOTNOTE_MARKS = rf"(?:\[\^?(?:\d{{1,3}}|[a-z])(?:[,–-]\d{{1,3}}){{0,9}}]|[{_SUPERSCRIPTS}†‡])+"
"""Matches what sends a reader to a note, such as "[4]", "[2,3]" or "¹"."""

# A space of no width, or a stop between a word and a capitalised one: "closed.Nobody".
_MISSING_SPACE = re.compile(
    rf"\u200b+|(?:(?<=[a-z]{{2}})|(?<=\d{{4}})|(?<=[)%]))[.!?]{{1,4}}[”’)]?(?:{FOOTNOTE_MARKS})?+"
    r"(?=[\"“]?(?:[A-Z][a-z]++|[AI])(?:['’-][a-z]++)?[,:;.!?]?$|[A-Z][a-z]++[.!?][A-Z])"
)
# This is quicker, and rules out nearly every chunk.
_MAY_LACK_SPACE = re.compile(r"[.!?\u200b](?:(?<=\u200b)|[^.!?A-Z]*+[A-Z])")
# The stops of an address, a path or a dotted name are no missing spaces.
_ADDRESS = re.compile(r"://|www\.|\w@\w|\w/\w.*\.\w|\w\.[a-z]+\.\w")
# NFKC would make these part of the word or number before them: 10⁶ is not 106, nor is 1½ 11⁄2.
_SIGNS = re.compile(rf"([{_SUPERSCRIPTS}⁺⁻]+|[¼-¾⅐-⅞①-⑳™℠])")
# These marks part two words even with no space beside them.
_GLUE = re.compile(
    rf"([\"()\[\]{{}}—―?!;|†‡{EMOJI}]|\.{{2,}}|--+|(?<!\d)[,–]|[,–](?!\d))|{_SIGNS.pattern}"
)

# spaCy's affix search and NFKC are quadratic, and only URLs and noise are this long.
LONGEST_CUT_CHUNK = 100
_MOST_REMEMBERED_WORDS = 30_000  # spaCy keeps every word that it has seen.
_CONTROLS = [*range(0x21), *range(0x7F, 0xA0)]
_FORMATTING = [0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]
_EMOJI_STYLES = [0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)]
_PLAIN = {
    **dict.fromkeys([*_CONTROLS, *_FORMATTING, *_EMOJI_STYLES]),
    **dict.fromkeys(map(ord, "‘’‚‛ʼ`"), "'"),
    **dict.fromkeys(map(ord, "“”„‟«»"), '"'),
    **dict.fromkeys(map(ord, "‐‑−"), "-"),
}
_NOT_PLAIN = re.compile(r"[^!-_a-~]|''")
_TREEBANK = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_FUSED_WORDS = {"cannot", "gonna", "gotta"}
_WORD_AMONG_MARKS = re.compile(
    r"""(["(]*+)((?:[a-z]++-)*+[a-z]{2,}+|\d++|[a-z])(\.|'s|)([",;:)?!]*+(?:(?<=[")])\.)?)""",
    re.ASCII,
)
_HYPHEN = re.compile("(-)")
_DIGIT = re.compile("[0-9]")
MOST_DIGITS_IN_A_RULE = 4  # spaCy has rules for the hours in "10am-11am".
_SPACED_HYPHEN = re.compile(r"(?<=\w) - (?=[^\W\d_])")
_CLITICS = "n't 's 're 've 'll 'd 'm"
_ABBREVIATIONS = "al. approx. capt. cf. col. esq. etc. hon. lt. pp. sgt. sr. viz. vol."
# spaCy knows these as states and months; without their capital they are plain words.
_NOT_ABBREVIATIONS = "ark. ill. id. la. mar. mass. miss. ore. pa. wash."


@dataclass(frozen=True, slots=True)
class Token:
    """Holds a normalised token, and where it stands in the original text."""

    form: str
    start: int
    end: int


def tokenize(text: str) -> Phrase:
    tokens: list[str] = []
    for chunk in text.split():
        tokens += _cut_remembered(chunk) if len(chunk) <= _LONGEST_REMEMBERED else cut(chunk)
    return tuple(tokens)


def locate_tokens(text: str) -> list[Token]:
    """Splits a text as `tokenize` does, and gives each token's offsets in it."""
    tokens = []
    for chunk in CHUNK.finditer(text):
        at = chunk.start()
        for piece in separate(chunk[0]):
            forms = cut_piece(piece)
            spans = pairwise([0, *_original_ends(piece, forms)])
            for form, (start, end) in zip(forms, spans, strict=True):
                tokens.append(Token(form, at + start, at + end))
            at += len(piece)
    return tokens


def show_phrase(phrase: Phrase) -> str:
    """Joins tokens with spaces, except around a hyphen. The result gives the same tokens again."""
    text = " ".join(phrase)
    return _SPACED_HYPHEN.sub("-", text) if "-" in text else text


def is_word(token: str) -> bool:
    """Whether a token has a letter or a digit, which punctuation does not."""
    return token.isalnum() or any(map(str.isalnum, token))


def normalize(chunk: str) -> str:
    if not chunk.isascii() and len(chunk) <= LONGEST_CUT_CHUNK:
        parts = _SIGNS.split(chunk.replace("´", "'"))
        parts[::2] = [unicodedata.normalize("NFKC", part) for part in parts[::2]]
        chunk = "".join(parts)
    plain = plain_characters(chunk.lower())
    return _TREEBANK.get(plain, plain)


def plain_characters(text: str) -> str:
    """Drops the characters that cannot be seen, and makes quotes and hyphens plain."""
    return text.translate(_PLAIN).replace("''", '"') if _NOT_PLAIN.search(text) else text


def separate(chunk: str) -> list[str]:
    """Splits a chunk where a space is missing or has no width. The pieces add up to the chunk."""
    if not _MAY_LACK_SPACE.search(chunk):
        return [chunk]
    ends = [each.end() for each in _MISSING_SPACE.finditer(chunk)]
    if len(chunk) > LONGEST_CUT_CHUNK or _ADDRESS.search(chunk):
        ends = [end for end in ends if chunk[end - 1] == "\u200b"]
    return [chunk[start:end] for start, end in pairwise([0, *ends, len(chunk)]) if start < end]


def cut(chunk: str) -> Phrase:
    """Cuts a chunk, which holds no white space, into tokens."""
    return tuple(form for piece in separate(chunk) for form in cut_piece(piece))


_LONGEST_REMEMBERED = 24
_cut_remembered = lru_cache(1 << 15)(cut)  # Words repeat, even where phrases do not.


def cut_piece(piece: str) -> Phrase:
    """Cuts one of the pieces that `separate` gives. The commonest kinds skip spaCy."""
    if not (plain := normalize(piece)):
        return ()
    if max(len(piece), len(plain)) > LONGEST_CUT_CHUNK or len(plain) == 1 or _is_plain_word(plain):
        return (plain,)
    if match := _WORD_AMONG_MARKS.fullmatch(plain):
        before, word, ending, after = match.groups()
        parts = _HYPHEN.split(word) if "-" in word else (word,)
        is_special = ending and parts[-1] + ending in _spacy_tokenizer().rules
        if not is_special and word not in _FUSED_WORDS:
            return (*before, *parts, ending, *after) if ending else (*before, *parts, *after)
    masked, digits = _DIGIT.subn("1", plain)
    if digits <= MOST_DIGITS_IN_A_RULE:
        return _cut_with_spacy(plain)
    # Times, addresses and counters seldom repeat, but their patterns do, and are cut alike.
    ends = accumulate(map(len, _cut_with_spacy(masked)), initial=0)
    return tuple([plain[start:end] for start, end in pairwise(ends)])


def spell(chunk: str, forms: Phrase) -> Phrase:
    """Gives a chunk's tokens the capitals that they have in it."""
    if chunk.lower() == chunk:
        return forms
    if len(forms) == 1:
        return (chunk,) if chunk.lower() == forms[0] else forms
    is_plain = len(chunk) == sum(map(len, forms))
    ends = accumulate(map(len, forms)) if is_plain else _original_ends(chunk, forms)
    spellings, start = [], 0
    for form, end in zip(forms, ends, strict=True):
        written, start = chunk[start:end], end
        spellings.append(written if written.lower() == form else form)
    return tuple(spellings)


def words_in_rules() -> set[str]:
    """Returns the runs of letters and digits that a rule names. Others count only by their kind."""
    named = " ".join([*_spacy_tokenizer().rules, *_FUSED_WORDS, *units(), "www"])
    return set(re.findall("[a-z0-9]+", named))


def units() -> set[str]:
    """Returns the runs of letters in the units that are cut from a number, as in "5km/h"."""
    from spacy.lang.char_classes import LIST_UNITS

    return set(re.findall("[a-z]+", " ".join(LIST_UNITS)))


def _is_plain_word(plain: str) -> bool:
    return plain.isalpha() and plain not in _FUSED_WORDS


@lru_cache(maxsize=1 << 14)
def _cut_with_spacy(plain: str) -> Phrase:
    tokenizer = _spacy_tokenizer()
    if len(tokenizer.vocab) > _MOST_REMEMBERED_WORDS:
        _spacy_tokenizer.cache_clear()
    tokens = tuple([token.text for token in tokenizer(plain)])
    return sum(map(_unglued, tokens), ()) if _GLUE.search(plain) else tokens


def _unglued(token: str) -> Phrase:
    """Cuts the words apart that spaCy leaves joined by punctuation, as in `one—"never"—and`."""
    parts = list(filter(None, _GLUE.split(token)))
    if len(parts) == 1 or "://" in token or token.startswith("www."):
        return (token,)
    return tuple(form for part in parts for form in _cut_with_spacy(part))


@cache
def _spacy_tokenizer() -> "Tokenizer":
    """Builds a tokeniser from spaCy's English rules, adapted to lower-cased text."""
    from spacy import util
    from spacy.lang.en import EnglishDefaults as English
    from spacy.symbols import ORTH
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    rules = {
        text.lower(): [{ORTH: piece[ORTH].lower()} for piece in pieces]
        for text, pieces in English.tokenizer_exceptions.items()
        if re.search("[A-Za-z]{2}|'[a-z]|^[a-z][.]", text) and not _is_plain_word(text.lower())
    }
    rules |= {text: [{ORTH: text}] for text in f"{_CLITICS} {_ABBREVIATIONS}".split()}
    for text in _NOT_ABBREVIATIONS.split():
        del rules[text]
    return Tokenizer(
        Vocab(),
        rules=rules,
        prefix_search=util.compile_prefix_regex(English.prefixes or ()).search,
        suffix_search=util.compile_suffix_regex(English.suffixes or ()).search,
        infix_finditer=util.compile_infix_regex(English.infixes or ()).finditer,
        token_match=re.compile(r"(?:[a-z]\.){2,}").fullmatch,
        url_match=English.url_match,
    )


def _original_ends(chunk: str, forms: Phrase) -> list[int]:
    """Finds where each token ends in the chunk, whose length normalising may have changed."""
    if len(forms) == 1:
        return [len(chunk)]
    prefixes = range(1, len(chunk) + 1)
    return [
        bisect_right(prefixes, end, key=lambda length: len(normalize(chunk[:length])))
        for end in accumulate(map(len, forms))
    ]
