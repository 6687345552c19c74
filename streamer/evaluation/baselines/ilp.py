"""Deletes words by Clarke and Lapata's (2008) integer linear program, solved with HiGHS.

Each token has a variable for being kept, and each trigram that the output could hold has one
for being used. The trigrams form a path from the sentence's start to its end.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from streamer.compression.punctuation import Punctuation
from streamer.evaluation.baselines.plain import without
from streamer.models.language_model.model import LanguageModel
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

_SIGNIFICANCE_WEIGHT = 1.0
_COST_OF_A_WORD_OFF = 1_000.0
_LONGEST_GAP_WORDS = 20
_SECONDS = 20
_START = -1
_INSEPARABLE = SUBJECTS | {
    *("dobj", "attr", "acomp", "ccomp", "xcomp", "pobj", "pcomp", "neg", "poss", "case"),
    *("aux", "auxpass", "mark", "prt", "det"),
}


class _Constraint(NamedTuple):
    terms: dict[int, float]
    low: float
    high: float


def ilp_deletion(
    sentence: Sentence, allowance: int, model: LanguageModel, evidence: Evidence
) -> str:
    """Shortens a sentence to `allowance` words, or as near to that as the constraints permit."""
    size, starts = len(sentence), {word.start for word in sentence.written_words}
    if len(starts) <= allowance:
        return sentence.text
    trigrams = list(_trigrams(size, starts, min(len(starts) - allowance, _LONGEST_GAP_WORDS)))
    texts = [tuple(sentence.form(at) for at in each[each[1] == _START :]) for each in trigrams]
    gains = np.concatenate(
        [
            _significance(sentence, model, evidence),
            model.log_probs(texts, evidence.corpus),
            [-_COST_OF_A_WORD_OFF / 2, -_COST_OF_A_WORD_OFF],
        ]
    )
    too_few, too_many = len(gains) - 2, len(gains) - 1
    length = _Constraint(
        {**dict.fromkeys(starts, 1), too_few: 1, too_many: -1}, allowance, allowance
    )
    rows = [length, *_path(size, trigrams), *_grammar(sentence)]
    values, *places = zip(
        *((value, at, key) for at, row in enumerate(rows) for key, value in row.terms.items()),
        strict=True,
    )
    matrix = coo_array((values, places), shape=(len(rows), len(gains)))
    solution = milp(
        -gains,
        integrality=np.arange(len(gains)) < size,
        bounds=Bounds(0, np.where(np.arange(len(gains)) < too_few, 1, inf)),
        constraints=LinearConstraint(matrix, [r.low for r in rows], [r.high for r in rows]),
        options={"time_limit": _SECONDS},
    ).x
    return without(
        sentence, [] if solution is None else np.flatnonzero(solution[:size] < 0.5).tolist()
    )


def _trigrams(
    size: int, word_starts: set[int], most_skipped: int
) -> Iterator[tuple[int, int, int]]:
    """Yields the token positions of each possible trigram. -1 is the start and `size` the end."""
    words_before = [0, *accumulate(at in word_starts for at in range(size))]

    def successors(at: int, skips: int) -> Iterator[tuple[int, int]]:
        for later in range(at + 1, size + 1):
            if (left := skips - words_before[later] + words_before[at + 1]) >= 0:
                yield later, left

    for first, _ in successors(_START, most_skipped):
        yield _START, _START, first
    for first in range(_START, size):
        for second, left in successors(first, most_skipped):
            yield from ((first, second, third) for third, _ in successors(second, left))


def _path(size: int, trigrams: list[tuple[int, int, int]]) -> Iterator[_Constraint]:
    """Yields the constraints that make the chosen trigrams one path through the kept tokens."""
    through: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    ending: dict[int, dict[int, float]] = {at: {at: -1} for at in range(size)}
    for variable, (first, second, third) in enumerate(trigrams, start=size):
        through[first, second][variable] = 1
        if third < size:
            through[second, third][variable] = -1
            ending[third][variable] = 1
    yield _Constraint(through.pop((_START, _START)), 1, 1)
    yield from (_Constraint(terms, 0, 0) for terms in (*through.values(), *ending.values()))


def _grammar(sentence: Sentence) -> Iterator[_Constraint]:
    """Yields the constraints that keep the root, and keep tokens with those that they need."""

    def together(a: int, b: int) -> _Constraint:
        return _Constraint({a: 1, b: -1}, 0, 0)

    for node in sentence.nodes:
        if node.is_root:
            yield _Constraint({node.at: 1}, 1, 1)
        elif node.relation in _INSEPARABLE or node.tag == "PRP":
            yield together(node.at, node.head.at)
        elif node.relation == "cc" and (conjuncts := node.head.dependents("conj")):
            yield together(node.at, conjuncts[-1].at)
        elif node.is_word:
            yield _Constraint({node.head.at: 1, node.at: -1}, 0, 1)
    for word in sentence.written_words:
        yield from (together(*pair) for pair in pairwise(word))
    for opener, closer in Punctuation(sentence).pairs.items():
        yield together(opener, closer)
        yield from (_Constraint({opener: 1, at: -1}, 0, 1) for at in range(opener + 1, closer))


def _significance(sentence: Sentence, model: LanguageModel, evidence: Evidence) -> list[float]:
    """Scores each noun and verb by its rarity, weighted by how deep in clauses it stands."""

    def depth(node: TreeNode) -> int:
        return max(sum(each.is_verb for each in (node, *node.ancestors())), 1)

    information = -model.log_probs([(form,) for form in sentence.forms], evidence.corpus)
    deepest = max(map(depth, sentence.nodes))
    return [
        _SIGNIFICANCE_WEIGHT * information[node.at] * depth(node) / deepest
        if node.is_noun or node.is_verb
        else 0
        for node in sentence.nodes
    ]
