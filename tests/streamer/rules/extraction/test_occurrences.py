from collections import Counter
from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from streamer.rules.extraction.occurrences import SWAPPED, find_occurrences
from streamer.rules.extraction.parallel_corpus import ParallelCorpus, RaggedArray
from streamer.rules.extraction.spans import SPAN

LENGTH = 9


def plain_rules(english, foreign, links, spans):
    """Each rule's place, with its two sides and whether its gaps change order."""

    def across(span):
        linked = [f for e, f in links if e in span]
        extent = range(min(linked, default=0), max(linked, default=-1) + 1)
        return extent if all(e in span for e, f in links if f in extent) else None

    def loosened(tight, most):
        for before, after in product(range(most + 1), repeat=2):
            loose = range(tight.start - before, tight.stop + after)
            if {*loose} - {*tight} <= {*range(LENGTH)} - {f for _, f in links}:
                yield loose

    def side(words, label, whole, gaps):
        symbols = [("label", label)]
        for at in whole:
            if not any(at in gap for gap, _ in gaps):
                symbols.append(words[at])
            symbols += [("gap", name) for gap, name in gaps if at == gap.start]
        return tuple(symbols)

    blocks = [(range(start, end), *rest) for _, start, end, *rest in spans]
    blocks = [block for block in blocks if across(block[0])]
    for whole, label, is_constituent, _ in blocks:
        inner = [(gap, name) for gap, name, _, is_gap in blocks if is_gap and {*gap} <= {*whole}]
        for size in (0, 1, 2) if is_constituent else (0,):
            for gaps in combinations(inner, size):
                others = [(across(gap), name) for gap, name in gaps]
                if size == 2:
                    first, second = others[0][0], others[1][0]
                    is_apart = first.stop < second.start or second.stop < first.start
                    if {*gaps[0][0]} & {*gaps[1][0]} or not is_apart:
                        continue
                left = side(english, label, whole, gaps)
                right = side(foreign, label, across(whole), others)
                outside = {*whole}.difference(*(gap for gap, _ in gaps))
                if outside & dict(links).keys() and len(left) <= 7 - bool(size) and len(right) <= 9:
                    place = label, whole.start, whole.stop, *((g.start, g.stop) for g, _ in gaps)
                    left = left, size == 2 and second.start < first.start
                    for loose in loosened(across(whole), 0 if size else 2):
                        yield (loose, *place), left, side(foreign, label, loose, others)


def column(values, kind):
    return RaggedArray(np.array(values, kind), np.array([0, len(values)]))


words = st.lists(st.integers(0, 1), min_size=LENGTH, max_size=LENGTH)
positions = st.integers(0, LENGTH - 1)


@given(
    words,
    words,
    st.permutations(range(3)),
    st.sets(st.tuples(positions, positions), max_size=2),
    st.sets(positions, max_size=3),
    st.dictionaries(
        st.tuples(positions, st.integers(1, LENGTH), st.integers(0, 1)),
        st.tuples(st.booleans(), st.booleans()),
        min_size=15,
    ),
)
def test_the_kernel_equals_the_definition(english, foreign, thirds, stray, unlinked, labelled):
    links = {(at, thirds[at // 3] * 3 + at % 3) for at in range(LENGTH) if at not in unlinked}
    links = sorted(links | stray)
    spans = sorted((0, *span, *kind) for span, kind in labelled.items() if span[0] < span[1])
    corpus = ParallelCorpus(column(english, "i4"), column(foreign, "i4"), column(links, "u1"), [])
    found = {}
    for rule in find_occurrences(corpus, np.array(spans, SPAN)):
        gaps = [gap for gap in zip(rule["gap_starts"], rule["gap_ends"], strict=True) if gap[1]]
        place = (
            range(rule["foreign_start"], rule["foreign_end"]),
            rule["label"],
            rule["start"],
            rule["end"],
            *gaps,
        )
        found.setdefault(place, []).append((rule["english"], rule["foreign"]))

    expected = list(plain_rules(english, foreign, links, spans))
    assert Counter(place for place, *_ in expected) == {k: len(v) for k, v in found.items()}
    hashed = [
        (left, right, *found[place][0]) for place, left, right in expected if len(found[place]) == 1
    ]
    assert all(left[1] == bool(key & SWAPPED) for left, _, key, _ in hashed)
    for at in (0, 1):
        pairs = {(each[at], each[at + 2]) for each in hashed}
        assert len(pairs) == len(dict(pairs)) == len({key for _, key in pairs})
