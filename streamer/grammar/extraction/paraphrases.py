"""Spells out pivoted pairs as PPDB rules, with their alignments and features."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from streamer.grammar.extraction.corpus import Corpus
from streamer.grammar.extraction.pivots import Pivoted
from streamer.grammar.extraction.settings import PruningSettings
from streamer.grammar.extraction.translations import Translations
from streamer.grammar.extraction.word_table import WordTable
from streamer.rules.lines import BARS
from streamer.rules.rule import ANY, Alignment, Gap, Rule, Side


@dataclass(frozen=True, slots=True)
class _Translation:
    label: str
    english: Side
    """Gaps are numbered in the foreign side's order."""
    links: list[tuple[int, int]]
    """Between the symbols of the two sides."""
    english_cost: float
    """The negative log of the lexical weight of the English words, given the foreign ones."""
    foreign_cost: float


class Speller:
    def __init__(self, corpus: Corpus, translations: Translations) -> None:
        self._corpus = corpus
        self._examples = translations.examples
        self._labels = translations.labels.tolist()
        self._english_table = WordTable(corpus, of_english=True)
        self._foreign_table = WordTable(corpus, of_english=False)
        self._translation = lru_cache(1 << 18)(self._read_translation)

    def rules(
        self, pairs: Iterable[Pivoted], pruning: PruningSettings, only: Iterable[Rule] | None
    ) -> Iterator[Rule]:
        listed = {(each.label, *_in_source_order(each.source, each.target)) for each in only or ()}
        for pair in pairs:
            left, right = self._translation(pair.source), self._translation(pair.target)
            sides = source, target = _in_source_order(left.english, right.english)
            if pruning.shorter and _characters(target) >= _characters(source):
                continue
            if only is not None and listed.isdisjoint([(ANY, *sides), (left.label, *sides)]):
                continue
            if any(BARS in word for word in _words(source + target)):
                continue
            links = {
                (i, j) for i, pivot in left.links for j, other in right.links if pivot == other
            }
            alignment = tuple(sorted(links))
            features = _probabilities(pair, left, right) | _shape(source, target, alignment)
            text = " ".join(f"{name}={round(value, 4) + 0:g}" for name, value in features.items())
            yield Rule(left.label, source, target, text, alignment)

    def _read_translation(self, number: int) -> _Translation:
        corpus = self._corpus
        _, _, sentence, label, start, end, gap_labels, *gap_bounds = self._examples[number].item()
        english, foreign = corpus.english.of(sentence), corpus.foreign.of(sentence)
        links = [(e, f) for e, f in corpus.links.of(sentence).tolist() if start <= e < end]

        # Each gap shrinks to its first position on both sides.
        english_places, foreign_places = range(start, end), _extent(f for _, f in links)
        gaps: dict[int, tuple[int, str]] = {}
        hidden_english, hidden_foreign = set[int](), set[int]()
        for gap_label, *bounds in zip(gap_labels, *gap_bounds, strict=True):
            if inside := range(*bounds):
                across = _extent(f for e, f in links if e in inside)
                links = [(e, f) for e, f in links if e not in inside] + [(inside[0], across[0])]
                gaps[inside[0]] = across[0], self._labels[gap_label]
                hidden_english.update(inside[1:])
                hidden_foreign.update(across[1:])
        english_kept = [at for at in english_places if at not in hidden_english]
        foreign_kept = [at for at in foreign_places if at not in hidden_foreign]
        foreign_gaps = sorted(place for place, _ in gaps.values())
        return _Translation(
            self._labels[label],
            tuple(
                Gap(gaps[at][1], foreign_gaps.index(gaps[at][0]))
                if at in gaps
                else corpus.vocabulary[english[at]]
                for at in english_kept
            ),
            [(english_kept.index(e), foreign_kept.index(f)) for e, f in links],
            sum(
                self._english_table.cost(
                    int(english[at]), [int(foreign[f]) for e, f in links if e == at]
                )
                for at in english_kept
                if at not in gaps
            ),
            sum(
                self._foreign_table.cost(
                    int(foreign[at]), [int(english[e]) for e, f in links if f == at]
                )
                for at in foreign_kept
                if at not in foreign_gaps
            ),
        )


def _extent(places: Iterable[int]) -> range:
    ordered = sorted(places)
    return range(ordered[0], ordered[-1] + 1)


def _in_source_order(source: Side, target: Side) -> tuple[Side, Side]:
    """Numbers the gaps from 1 as they come in the source."""
    gaps = [symbol for symbol in source if isinstance(symbol, Gap)]
    new: dict[str | Gap, Gap] = {gap: Gap(gap.label, index) for index, gap in enumerate(gaps, 1)}
    return tuple([new.get(s, s) for s in source]), tuple([new.get(s, s) for s in target])


def _probabilities(pair: Pivoted, source: _Translation, target: _Translation) -> dict[str, float]:
    """Under the names of PPDB 1.0, as negative logs. Lexical weights go through the best pivot."""
    return {
        "p(e|f)": -math.log(pair.forward),
        "p(f|e)": -math.log(pair.backward),
        "Lex(e|f)": source.foreign_cost + target.english_cost,
        "Lex(f|e)": target.foreign_cost + source.english_cost,
        "LogCount": math.log(pair.occurrences),
        "RarityPenalty": math.exp(1 - pair.occurrences),
        "Pivots": pair.pivots,
    }


def _shape(source: Side, target: Side, alignment: Alignment) -> dict[str, float]:
    words = len(_words(source)), len(_words(target))
    characters = _characters(source), _characters(target)
    gap_order = [symbol.index for symbol in target if isinstance(symbol, Gap)]
    return {
        "PhrasePenalty": 1,
        "Identity": int(source == target),
        "Lexical": int(not gap_order),
        "Monotonic": int(gap_order == sorted(gap_order)),
        "UnalignedSource": len(source) - len({left for left, _ in alignment}),
        "UnalignedTarget": len(target) - len({right for _, right in alignment}),
        "SourceWords": words[0],
        "TargetWords": words[1],
        "WordCountDiff": words[1] - words[0],
        "WordLogCR": math.log(words[1] / words[0]),
        "SourceChars": characters[0],
        "TargetChars": characters[1],
        "CharCountDiff": characters[1] - characters[0],
        "CharLogCR": math.log(characters[1] / characters[0]),
    }


def _words(side: Side) -> list[str]:
    return [symbol for symbol in side if isinstance(symbol, str)]


def _characters(side: Side) -> int:
    return len(" ".join(_words(side)))
