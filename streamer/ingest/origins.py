"""Keeps the time and source of each text in a batch."""

from array import array
from dataclasses import replace

import numpy as np

from storage.arrays import Ints
from storage.lexicon import Lexicon
from storage.rows import TextRows
from storage.times import EARLIEST

_UNDATED = EARLIEST - 1


class Origins:
    """Texts are numbered from 0, in the order in which the batch got them."""

    def __init__(self) -> None:
        self._firsts, self._times, self._sources = array("q"), array("q"), array("q")
        self._names: dict[str, int] = {}

    def begin(self, first: int, time: int | None, source: str) -> None:
        """Notes the origin of the texts from this number on."""
        self._firsts.append(first)
        self._times.append(_UNDATED if time is None else time)
        self._sources.append(self._names.setdefault(source, len(self._names)))

    def begin_each(self, first: int, times: list[int | None], sources: list[str]) -> None:
        """Notes the origins of the texts from this number on, one for each."""
        for source in dict.fromkeys(sources):
            self._names.setdefault(source, len(self._names))
        self._firsts.extend(range(first, first + len(times)))
        self._times.extend([_UNDATED if time is None else time for time in times])
        self._sources.extend(map(self._names.__getitem__, sources))

    def stamp(self, rows: TextRows, numbers: Ints, now: int) -> TextRows:
        """Gives each row the origin of the text with its number. Undated text is from `now`."""
        begun = np.searchsorted(self._firsts, numbers, side="right") - 1
        times, sources = np.array(self._times)[begun], np.array(self._sources)[begun]
        names, sources = Lexicon.of_names(list(self._names)).keeping(sources)
        times[times == _UNDATED] = now
        return replace(rows, times=times, sources=sources.astype(np.int64), source_names=names)
