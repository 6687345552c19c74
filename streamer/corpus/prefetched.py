"""Keeps answers that were fetched ahead of need, so that several lookups share one round trip."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from storage.phrases import Phrases


class Prefetched:
    """Keeps lookups with no arguments, and those whose last lists phrases that each get a row."""

    def __init__(self) -> None:
        self._answers: dict[tuple[Any, ...], tuple[dict[Hashable, int], Any]] = {}

    def keep(self, name: str, arguments: tuple[Any, ...], answer: Any) -> None:
        rows = {key: row for row, key in enumerate(_keys(arguments[-1]))} if arguments else {}
        self._answers[name, *arguments[:-1]] = rows, answer

    def recall(self, name: str, arguments: tuple[Any, ...]) -> Any | None:
        """Returns a lookup's answer if all of it was fetched."""
        if not any(key[0] == name for key in self._answers):
            return None
        rows, answer = self._answers.get((name, *arguments[:-1]), ({}, None))
        if answer is None or not arguments:
            return answer
        found = np.array([rows.get(key, -1) for key in _keys(arguments[-1])], np.int64)
        return answer[found] if (found >= 0).all() else None


def _keys(phrases: Phrases | Sequence[Hashable]) -> Sequence[Hashable]:
    return phrases.fingerprints().tolist() if isinstance(phrases, Phrases) else phrases
