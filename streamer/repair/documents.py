"""Checks, cleans and parses the input, and holds each document as parallel translations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from streamer.errors import InputError, LimitError
from streamer.repair.cleaning import clean, clean_translations
from streamer.repair.ngrams import f_measure
from streamer.text.english import foreign_words, is_english, is_in_another_script
from streamer.text.limits import (
    MAX_DOCUMENTS,
    MAX_PARSED_TOKENS,
    MAX_REPAIRED_SENTENCES,
    MAX_TRANSLATIONS,
)
from streamer.text.parsed import Sentence
from streamer.text.parser import Parser
from streamer.text.sentences import locate_sentences
from streamer.text.tokens import tokenize
from streamer.text.wrapping import unwrap

# A poor translation keeps some words of its source, so only a text that is clearly foreign is left
# out. It takes less to tell that beside a translation of the same sentence into plain English.
_TOLERANCE_ALONE, _TOLERANCE_BESIDE_ENGLISH = 6, 4

PLAIN = ""
"""A plain text has only one version, which goes by this translation name."""

Row = dict[str, Sentence]
"""A row maps translation names to their versions of one sentence, if those are in English."""


class Witness(NamedTuple):
    """Identifies one translation of one document, as the source of a wording or a vote."""

    document: int
    translation: str


@dataclass(frozen=True, eq=False)
class Document:
    texts: dict[str, list[str]]
    """This holds every translation's cleaned sentences, even those that `rows` leaves out."""
    rows: list[Row]
    warnings: list[str]

    @cached_property
    def names(self) -> list[str]:
        """Lists the names of the translations that have at least one usable sentence."""
        return [name for name in self.texts if any(name in row for row in self.rows)]

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for row in self.rows for sentence in row.values())


def read_documents(
    given: Sequence[str | Mapping[str, Sequence[str]]], parser: Parser
) -> list[Document]:
    """Cleans and parses the documents, once it has checked that they are within the limits."""
    if len(given) > MAX_DOCUMENTS:
        raise LimitError(f"{len(given):,} documents were given; the limit is {MAX_DOCUMENTS}.")
    labels = [f"Document {n}: " if len(given) > 1 else "" for n in range(1, len(given) + 1)]
    versions = [_versions(each, label) for each, label in zip(given, labels, strict=True)]
    total = sum(len(sentences) for each in versions for sentences in each.values())
    if total > MAX_REPAIRED_SENTENCES:
        raise LimitError(
            f"The input has {total:,} sentences, counting each translation; "
            f"the limit is {MAX_REPAIRED_SENTENCES:,}. Send fewer documents at a time."
        )
    texts = [clean_translations(each) for each in versions]
    screened = [_screen(each, label) for each, label in zip(texts, labels, strict=True)]
    usable = sorted({text for rows, _ in screened for row in rows for text in row.values()})
    docs = parser.parse(usable, lemmas=False)
    parsed = {text: Sentence(text, doc) for text, doc in zip(usable, docs, strict=True)}
    return [
        Document(each, [{name: parsed[text] for name, text in row.items()} for row in rows], notes)
        for each, (rows, notes) in zip(texts, screened, strict=True)
    ]


def _versions(given: str | Mapping[str, Sequence[str]], label: str) -> Mapping[str, Sequence[str]]:
    if isinstance(given, str):
        text = "\n".join(clean(unwrap(given).splitlines()))
        return {PLAIN: [text[place] for place in locate_sentences(text)]}
    if len(given) > MAX_TRANSLATIONS:
        raise LimitError(
            f"{label}{len(given)} translations were given; the limit is {MAX_TRANSLATIONS}."
        )
    return _lined_up(given, label)


def _lined_up(given: Mapping[str, Sequence[str]], label: str) -> Mapping[str, Sequence[str]]:
    """Lines the translations up sentence by sentence.

    A blank line may be mere layout, or a sentence left untranslated. Of the readings that give the
    translations equal lengths, this takes the one whose rows are most alike.
    """
    written = {name: lines for name, lines in given.items() if any(map(str.strip, lines))}
    filled = {name: list(filter(str.strip, lines)) for name, lines in written.items()}
    trimmed = {
        name: lines[: max(at for at, line in enumerate(lines) if line.strip()) + 1]
        for name, lines in written.items()
    }
    readings = [each for each in (written, trimmed, filled) if len({*map(len, each.values())}) <= 1]
    if not readings:
        counts = ", ".join(f"{name} has {len(lines)}" for name, lines in filled.items())
        raise InputError(
            f"{label}The translations differ in length: {counts}. "
            "Each needs the same number of sentences, in the same order."
        )
    reading = max(readings, key=_alike_pairs)
    blank = [""] * max(map(len, reading.values()), default=0)
    return {name: reading.get(name, blank) for name in given}


def _alike_pairs(translations: Mapping[str, Sequence[str]]) -> int:
    """Counts the pairs of sentences that stand in one row and share a third of their words."""
    rows = zip(*translations.values(), strict=True)
    words = ([set(line.lower().split()) for line in row] for row in rows)
    return sum(f_measure(*pair) > 1 / 3 for row in words for pair in combinations(row, 2))


def _screen(texts: dict[str, list[str]], label: str) -> tuple[list[dict[str, str]], list[str]]:
    """Keeps the usable sentences of each row, and writes warnings about the others."""
    lines = list(zip(*texts.values(), strict=True))
    rows: list[dict[str, str]] = [{} for _ in lines]
    warnings = []
    for name, sentences in texts.items():
        subject = label + ("The text" if name == PLAIN else f"The translation {name}")
        if not any(sentences) or not is_english(" ".join(sentences), tolerance=_TOLERANCE_ALONE):
            warnings.append(f"{subject} is {'not in English' if any(sentences) else 'empty'}.")
            continue
        flawed = defaultdict(list)
        for index, (sentence, line) in enumerate(zip(sentences, lines, strict=True)):
            if not (flaw := _flaw(sentence, line)):
                rows[index][name] = sentence
            elif any(line):
                flawed[flaw].append(str(index + 1))
        for flaw, numbers in flawed.items():
            listed = ", ".join(numbers[:10]) + (", ..." if numbers[10:] else "")
            warnings.append(f"{subject} is {flaw} at sentence {listed}.")
    return rows, warnings


def _flaw(sentence: str, translations: Sequence[str]) -> str | None:
    if not (length := len(tokenize(sentence))):
        return "empty"
    if length > MAX_PARSED_TOKENS:
        return f"longer than {MAX_PARSED_TOKENS:,} tokens"
    if _is_untranslated(sentence, translations):
        return "not in English"
    return None


def _is_untranslated(sentence: str, translations: Sequence[str]) -> bool:
    """Whether a sentence is foreign, and not merely full of rare words that English has too."""
    if is_english(sentence, tolerance=_TOLERANCE_BESIDE_ENGLISH):
        return False
    if is_in_another_script(sentence):
        return True
    english = " ".join(each for each in translations if each and is_english(each))
    own = foreign_words(sentence)
    return bool(english) and 4 * len(own & foreign_words(english)) < len(own)
