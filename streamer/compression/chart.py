"""Finds the best combinations of edits for each saving in length, by dynamic programming.

The chart has a cell for each span of the sentence. A span either copies its first token, or applies
an option that starts there along with the cells of that option's gaps, and then continues with the
cell of the rest. Cells hold exact best scores, so they lead the n-best search straight to each next
derivation.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamer.compression.options import EditOption

Cell = NDArray[np.float64]
"""The best scores of a span: index n holds the best that saves n or more words or characters."""


class Arc(NamedTuple):
    """An option with its score and the number of words or characters that it saves."""

    option: EditOption
    score: float
    saving: int


class Derivation(NamedTuple):
    """A set of options that can apply together, and the sum of their scores."""

    score: float
    options: tuple[EditOption, ...]
    """The options are in the output's order, each before those that lie inside its gaps."""


class _PartialDerivation(NamedTuple):
    done: Derivation
    spans_left: tuple[range, ...]
    saving_left: int


class Chart:
    def __init__(self, tokens: int, arcs: Iterable[Arc]) -> None:
        self._whole = range(tokens)
        self._arcs: dict[int, list[Arc]] = defaultdict(list)
        for arc in arcs:
            self._arcs[arc.option.span.start].append(arc)
        self._nothing: Cell = np.zeros(1)
        self._cells: dict[tuple[range, ...], Cell] = {(): self._nothing}

    @property
    def greatest_saving(self) -> int:
        return len(self._cell((self._whole,))) - 1

    def derivations(self, saving: int) -> Iterator[Derivation]:
        """Yields every derivation that saves at least this much, best first."""
        order = count()
        start = _PartialDerivation(Derivation(0.0, ()), (self._whole,), max(saving, 0))
        agenda = [(0.0, next(order), start)] if saving <= self.greatest_saving else []
        while agenda:
            state = heappop(agenda)[-1]
            while state.spans_left:
                successors = []
                for each in self._successors(state):
                    cell = self._cell(each.spans_left)
                    if each.saving_left < len(cell):
                        outlook = each.done.score + cell[each.saving_left]
                        successors.append((-outlook, next(order), each))
                (*_, state), *others = sorted(successors)
                for other in others:
                    heappush(agenda, other)
            yield state.done

    def _successors(self, state: _PartialDerivation) -> Iterator[_PartialDerivation]:
        (score, options), (span, *later), saving_left = state

        def after(at: int) -> tuple[range, ...]:
            while at < span.stop and at not in self._arcs:
                at += 1
            return (range(at, span.stop), *later) if at < span.stop else tuple(later)

        yield _PartialDerivation(state.done, after(span.start + 1), saving_left)
        for arc in self._arcs_at(span):
            yield _PartialDerivation(
                Derivation(score + arc.score, (*options, arc.option)),
                (*arc.option.gaps, *after(arc.option.span.stop)),
                max(saving_left - arc.saving, 0),
            )

    def _arcs_at(self, span: range) -> list[Arc]:
        return [arc for arc in self._arcs.get(span.start, ()) if arc.option.span.stop <= span.stop]

    def _cell(self, spans: tuple[range, ...]) -> Cell:
        """Returns the best scores of these spans taken together, computed on first use."""
        if spans not in self._cells:
            if len(spans) > 1:
                self._cells[spans] = _combine(self._cell(spans[:1]), self._cell(spans[1:]))
            else:
                self._fill(*spans)
        return self._cells[spans]

    def _fill(self, span: range) -> None:
        """Fills the cell of every suffix of the span, shortest first."""
        endings = {span.stop: self._nothing}
        for start in reversed(span):
            ending = range(start, span.stop)
            if (ending,) not in self._cells:
                best = endings[start + 1]
                for option, score, saving in self._arcs_at(ending):
                    rest = endings[option.span.stop]
                    if gaps := option.gaps:
                        rest = _combine(self._cell(tuple(gaps)), rest)
                    best = _better(best, _extend(rest, score, saving))
                self._cells[ending,] = best
            endings[start] = self._cells[ending,]


def _extend(cell: Cell, score: float, saving: int) -> Cell:
    extended = np.empty(len(cell) + saving)
    extended[:saving], extended[saving:] = cell[0], cell
    extended += score
    return extended


def _better(a: Cell, b: Cell) -> Cell:
    short, long = (a, b.copy()) if len(a) < len(b) else (b, a.copy())
    np.maximum(long[: len(short)], short, out=long[: len(short)])
    return long


def _combine(a: Cell, b: Cell) -> Cell:
    short, long = sorted((a, b), key=len)
    best = _extend(long, short[-1], len(short) - 1)
    for saving in np.flatnonzero(short[:-1] > short[1:]).tolist():
        best = _better(best, _extend(long, short[saving], saving))
    return best
