"""Spaces out attempts to reconnect, so that failing nodes do not flood the brokers."""

import random
import time
from collections.abc import Callable

_FIRST_SECONDS, _LONGEST_SECONDS = 0.5, 5.0
_STEP_SECONDS = 0.05


class Backoff:
    """Doubles the pause after each failure in a row."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._seconds = _FIRST_SECONDS

    def pause(self, stopping: Callable[[], bool]) -> None:
        # Nodes that failed together should not all come back together.
        due = time.monotonic() + self._seconds * random.uniform(0.8, 1)
        self._seconds = min(2 * self._seconds, _LONGEST_SECONDS)
        while time.monotonic() < due and not stopping():
            time.sleep(_STEP_SECONDS)
