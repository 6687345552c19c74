"""Reads WordNet's senses of each word, and the links between them, into sparse matrices."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array

from training import wordnet

_ENDINGS = {
    "noun": [("s", ""), ("es", ""), ("ies", "y")],
    "verb": [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    ],
    "adj": [("er", ""), ("er", "e"), ("est", ""), ("est", "e")],
    "adv": [],
}
_NEAR = {wordnet.HYPERNYM, wordnet.SIMILAR, wordnet.SEE_ALSO, wordnet.VERB_GROUP}

Sense = tuple[str, str]
"""A sense is named by its part of speech and the offset of its synset."""


@dataclass(frozen=True)
class Thesaurus:
    """Holds WordNet's synsets, and its indexes of words for each part of speech."""

    synsets: dict[Sense, wordnet.Synset]
    senses: dict[str, dict[str, list[str]]]  # A lemma's senses are listed commonest first.
    irregular: dict[str, dict[str, list[str]]]  # An irregular form maps to its lemmas.
    uses: dict[tuple[str, str], int]  # This counts the senses of a lemma that occur in tagged text.

    @classmethod
    def read(cls, path_of: Callable[[str], Path]) -> "Thesaurus":
        synsets, senses, irregular, uses = {}, {}, {}, {}
        for part in _ENDINGS:
            found = wordnet.read_synsets(path_of(f"wordnet/data.{part}"))
            synsets |= {(part, offset): synset for offset, synset in found.items()}
            senses[part] = wordnet.read_senses(index := path_of(f"wordnet/index.{part}"))
            uses |= {(part, row[0]): int(row[-int(row[2]) - 1]) for row in wordnet.entries(index)}
            rows = wordnet.entries(path_of(f"wordnet/{part}.exc"))
            irregular[part] = {form: lemmas for form, *lemmas in rows}
        return cls(synsets, senses, irregular, uses)

    def senses_of(self, word: str) -> Iterator[tuple[Sense, float]]:
        """Yields the word's senses, each with a weight that falls with its rank."""
        for part, endings in _ENDINGS.items():
            regular = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
            for lemma in dict.fromkeys([word, *self.irregular[part].get(word, []), *regular]):
                for rank, offset in enumerate(self.senses[part].get(lemma, []), 1):
                    yield (part, offset), (0.3 + self.uses[part, lemma]) ** 0.7 / rank

    def idioms(self, words: set[str]) -> Iterator[str]:
        """Yields WordNet's entries that are made of several of these words, such as `set_up`.

        Most compound nouns mean what their words do, so one is kept only with a one-word synonym.
        """
        lemmas = {lemma for senses in self.senses.values() for lemma in senses if "_" in lemma}
        for lemma in sorted(lemma for lemma in lemmas if words.issuperset(lemma.split("_"))):
            (part, offset), _ = max(self.senses_of(lemma), key=lambda sense: sense[1])
            synonyms = {word.lower() for word in self.synsets[part, offset].words}
            if part != "noun" or synonyms & words - set(lemma.split("_")):
                yield lemma


def _matrix(entries: list[tuple[int, int, float]], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = zip(*entries, strict=True)
    return coo_array((np.array(values, np.float32), (rows, columns)), shape=shape).tocsr()


@dataclass(frozen=True)
class SenseGraph:
    """Links words and the synsets that they name, in sparse matrices.

    `senses` has a row for each word and a column for each synset, and `glosses` the reverse.
    `near` and `opposite` link synsets to synsets.
    """

    senses: csr_array
    glosses: csr_array
    near: csr_array
    opposite: csr_array

    @classmethod
    def of(cls, words: list[str], thesaurus: Thesaurus) -> "SenseGraph":
        numbers: dict[Sense, int] = defaultdict(lambda: len(numbers))
        senses = [
            (row, numbers[sense], weight)
            for row, word in enumerate(words)
            for sense, weight in thesaurus.senses_of(word)
        ]
        rows = {word: row for row, word in enumerate(words)}
        glosses, near, opposite = [], [], []
        for (part, offset), number in numbers.items():
            synset = thesaurus.synsets[part, offset]
            definition = re.findall("[a-z]+", " ".join(synset.gloss).partition('"')[0])
            # Words come commonest first, and the commonest say least.
            glosses += [
                (number, rows[w], rows[w] / (rows[w] + 200)) for w in definition if w in rows
            ]
            for pointer in synset.pointers:
                if (other := numbers.get((part, pointer.offset))) is not None:
                    if pointer.symbol in _NEAR:
                        near.append((number, other, 1.0))
                    elif pointer.symbol == wordnet.ANTONYM:
                        opposite.append((number, other, 1.0))
        size = len(numbers)
        return cls(
            _matrix(senses, (len(words), size)),
            _matrix(glosses, (size, len(words))),
            _matrix(near, (size, size)),
            _matrix(opposite, (size, size)),
        )
