"""Reads a store, even while another process writes it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from storage.database import Database
from storage.errors import StoreError
from storage.state import DATABASE, READER_LOGS, State, require_store

T = TypeVar("T")
_ATTEMPTS = 6


class Reader(State):
    """Shows a store as it was at one commit, until `catch_up` moves it to the latest."""

    def __init__(self, folder: Path) -> None:
        require_store(folder)
        logs = folder / READER_LOGS
        super().__init__(folder, _retry(lambda: Database(folder / DATABASE, follow_in=logs)))
        self._seen: int | None = None
        self.catch_up()

    @property
    def behind(self) -> bool:
        return self._last_commit() != self._seen

    def catch_up(self) -> bool:
        """Moves to the latest commit, and says whether that was needed."""
        if (last_commit := self._last_commit()) == self._seen:
            return False

        def follow() -> None:
            self._database.catch_up()
            self._load(at_least=last_commit)

        _retry(follow)
        self._seen = last_commit
        return True


def _retry(step: Callable[[], T]) -> T:
    """Repeats a failed read, since a file that a merge or compaction just removed looks damaged."""
    for attempt in range(1, _ATTEMPTS):
        try:
            return step()
        except StoreError:
            time.sleep(0.005 * attempt**2)
    return step()
