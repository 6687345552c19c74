"""Tokenises and normalises text, in the same way for ingest, queries, grammars and the parser.

Text is split on white space into chunks. A chunk is normalised first and cut second, so its
case and its kind of quotes never change its tokens.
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

TOKENIZER = "spacy-3.8/1"
"""Each store records this version. Raise its last number when any text gets other tokens."""

EDGE = ""
"""This marker stands before a sentence's first token and after its last. No real token is empty."""

CHUNK = re.compile(r"\S+")

WRITTEN_WORD = re.compile(r"(?:(?!--)[^\s—])+")
"""Matches what a reader counts as one word: a run of text between spaces or long dashes."""

# spaCy's affix search is quadratic, and only URLs and noise are this long.
_LONGEST_CUT_CHUNK = 100
_MOST_REMEMBERED_WORDS = 30_000  # spaCy keeps every word that it has seen.
_INVISIBLE = [*range(0x21), *range(0x7F, 0xA0), 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF]
_PLAIN = {
    **dict.fromkeys(_INVISIBLE),
    **dict.fromkeys(map(ord, "‘’‚‛ʼ`"), "'"),
    **dict.fromkeys(map(ord, "“”„‟«»"), '"'),
    **dict.fromkeys(map(ord, "‐‑−"), "-"),
}
_TREEBANK = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_FUSED_WORDS = {"cannot", "gonna", "gotta"}
_WORD_AND_MARK = re.compile(r"([a-z]+)([,;:)?!])")
_HYPHENATED = re.compile(r"[a-z]+(?:-[a-z]+)+")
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
    return tuple(form for chunk in text.split() for form in cut(chunk))


def locate_tokens(text: str) -> list[Token]:
    """Splits a text as `tokenize` does, and gives each token's offsets in it."""
    tokens = []
    for match in CHUNK.finditer(text):
        forms, start = cut(match[0]), match.start()
        for form, end in zip(forms, _original_ends(match[0], forms), strict=True):
            tokens.append(Token(form, start, match.start() + end))
            start = match.start() + end
    return tokens


def show_phrase(phrase: Phrase) -> str:
    """Joins tokens with spaces, except around a hyphen. The result gives the same tokens again."""
    return _SPACED_HYPHEN.sub("-", " ".join(phrase))


def is_word(token: str) -> bool:
    """Whether a token has a letter or a digit, which punctuation does not."""
    return any(map(str.isalnum, token))


def normalize(chunk: str) -> str:
    plain = unicodedata.normalize("NFKC", chunk.replace("´", "'")).lower().translate(_PLAIN)
    return _TREEBANK.get(plain) or plain.replace("''", '"')


def cut(chunk: str) -> Phrase:
    """Cuts a chunk, which holds no white space, into tokens. The commonest kinds skip spaCy."""
    plain = normalize(chunk)
    if len(plain) > _LONGEST_CUT_CHUNK or len(plain) == 1 or _is_plain_word(plain):
        return (plain,)
    if (match := _WORD_AND_MARK.fullmatch(plain)) and _is_plain_word(match[1]):
        return match.groups()
    if _HYPHENATED.fullmatch(plain):
        return tuple(re.split("(-)", plain))
    return _cut_with_spacy(plain)


def spell(chunk: str, forms: Phrase) -> Phrase:
    """Gives a chunk's tokens the capitals that they have in it."""
    if chunk.islower():
        return forms
    is_plain = chunk.isascii() and chunk.lower() == "".join(forms)
    ends = accumulate(map(len, forms)) if is_plain else _original_ends(chunk, forms)
    written = (chunk[start:end] for start, end in pairwise((0, *ends)))
    return tuple(
        own if own.lower() == form else form for own, form in zip(written, forms, strict=False)
    )


def _is_plain_word(plain: str) -> bool:
    return plain.isalpha() and plain not in _FUSED_WORDS


@lru_cache(maxsize=1 << 14)
def _cut_with_spacy(plain: str) -> Phrase:
    tokenizer = _spacy_tokenizer()
    if len(tokenizer.vocab) > _MOST_REMEMBERED_WORDS:
        _spacy_tokenizer.cache_clear()
    return tuple(token.text for token in tokenizer(plain))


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
