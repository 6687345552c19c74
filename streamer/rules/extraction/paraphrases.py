"""Turns the paraphrases that pivoting found into PPDB rules, with alignments and features."""

import math
from collections.abc import Iterable, Iterator

from streamer.rules.extraction.examples import RuleExamples, RuleLinks
from streamer.rules.extraction.pivots import PivotedPair
from streamer.rules.lines import BARS, is_gap
from streamer.rules.rule import ANY, Gap, Rule, Side
from streamer.text.alignment import Alignment


def ppdb_rules(
    pairs: Iterable[PivotedPair],
    examples: RuleExamples,
    *,
    shorter: bool,
    only: Iterable[Rule] | None,
) -> Iterator[Rule]:
    listed = {(each.label, *_in_source_order(each.source, each.target)) for each in only or ()}
    for pair in pairs:
        (label, source), (_, target) = examples.english(pair.source), examples.english(pair.target)
        if shorter and len(target) >= len(source) and _characters(target) >= _characters(source):
            continue
        sides = source, target = _in_source_order(source, target)
        if only is not None and listed.isdisjoint([(ANY, *sides), (label, *sides)]):
            continue
        if any(BARS in word or is_gap(word) for word in _words(source + target)):
            continue
        left, right = examples.linking(pair.source), examples.linking(pair.target)
        links = {(i, j) for i, pivot in left.links for j, other in right.links if pivot == other}
        alignment = tuple(sorted(links))
        features = _probabilities(pair, left, right) | _shape(source, target, alignment)
        text = " ".join([f"{name}={value:z.5g}" for name, value in features.items()])
        yield Rule(label, source, target, text, alignment)


def _in_source_order(source: Side, target: Side) -> tuple[Side, Side]:
    """Renumbers the gaps of both sides from 1, in the order in which the source has them."""
    gaps = [symbol for symbol in source if isinstance(symbol, Gap)]
    new: dict[str | Gap, Gap] = {gap: Gap(gap.label, index) for index, gap in enumerate(gaps, 1)}
    return tuple([new.get(s, s) for s in source]), tuple([new.get(s, s) for s in target])


def _probabilities(pair: PivotedPair, source: RuleLinks, target: RuleLinks) -> dict[str, float]:
    """Computes a rule's statistics under PPDB 1.0's names, with probabilities as negative logs.

    The lexical weights use only the foreign phrase that contributes most to the rule.
    """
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
