"""Recovers a hashed translation rule's words and links from the first sentence pair that had it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from streamer.rules.extraction.occurrences import SWAPPED
from streamer.rules.extraction.parallel_corpus import ParallelCorpus
from streamer.rules.extraction.translations import TranslationRules
from streamer.rules.extraction.word_table import WordTable
from streamer.rules.rule import Gap, Side


@dataclass(frozen=True, slots=True)
class RuleLinks:
    """Says how the two sides of a translation rule align, and how well their words translate."""

    links: list[tuple[int, int]]
    """Each link pairs the positions of an English symbol (a word or a gap) and a foreign one."""
    english_cost: float
    """This is the negative log of the English words' lexical weight, given the foreign words."""
    foreign_cost: float


class RuleExamples:
    def __init__(self, corpus: ParallelCorpus, translations: TranslationRules) -> None:
        self._corpus = corpus
        self._examples = translations.examples
        self._labels: list[str] = translations.labels.tolist()
        self._english_table = WordTable(corpus, of_english=True)
        self._foreign_table = WordTable(corpus, of_english=False)
        self.english = lru_cache(1 << 19)(self._english)
        self.linking = lru_cache(1 << 18)(self._linking)

    def _english(self, number: int) -> tuple[str, Side]:
        """Returns a rule's label and English side, with gaps numbered in their foreign order."""
        _, key, sentence, label, start, end, _, _, *gaps = self._examples[number].item()
        words = self._corpus.english.of(sentence)[start:end].tolist()
        side: list[str | Gap] = [self._corpus.vocabulary[word] for word in words]
        gap_labels, gap_starts, gap_ends = (column.tolist() for column in gaps)
        for at in (1, 0):
            if gap_ends[at]:
                gap = Gap(self._labels[gap_labels[at]], at ^ (key & int(SWAPPED)))
                side[gap_starts[at] - start : gap_ends[at] - start] = [gap]
        return self._labels[label], tuple(side)

    def _linking(self, number: int) -> RuleLinks:
        _, _, sentence, _, start, end, *across, _, gap_starts, gap_ends = self._examples[
            number
        ].item()
        corpus = self._corpus
        links = [(e, f) for e, f in corpus.links.of(sentence).tolist() if start <= e < end]
        english_gaps = list(filter(None, map(range, gap_starts, gap_ends)))
        foreign_gaps = [_extent(f for e, f in links if e in gap) for gap in english_gaps]
        english_symbols = _symbol_numbers(range(start, end), english_gaps)
        foreign_symbols = _symbol_numbers(range(*across), foreign_gaps)

        english, foreign = (side.of(sentence).tolist() for side in (corpus.english, corpus.foreign))
        english_cost = sum(
            self._english_table.cost(english[at], [foreign[f] for e, f in links if e == at])
            for at in set(english_symbols).difference(*english_gaps)
        )
        foreign_cost = sum(
            self._foreign_table.cost(foreign[at], [english[e] for e, f in links if f == at])
            for at in set(foreign_symbols).difference(*foreign_gaps)
        )
        between = {(english_symbols[e], foreign_symbols[f]) for e, f in links}
        return RuleLinks(list(between), english_cost, foreign_cost)


def _extent(places: Iterable[int]) -> range:
    ordered = sorted(places)
    return range(ordered[0], ordered[-1] + 1)


def _symbol_numbers(places: range, gaps: list[range]) -> dict[int, int]:
    """Maps each word's position to its symbol's number, where a whole gap counts as one symbol."""
    hidden = {at for gap in gaps for at in gap[1:]}
    numbers, number = {}, -1
    for at in places:
        number += at not in hidden
        numbers[at] = number
    return numbers
