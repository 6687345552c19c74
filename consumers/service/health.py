"""Keeps what stops a node from working, for its log, its readiness and its metrics."""

import logging
import time
from collections.abc import Iterable
from threading import Lock

from consumers.events import Cause, Problem

log = logging.getLogger(__name__)

_REMINDER_SECONDS = 60
_STARTING = Problem(Cause.STARTING, "")


class Health:
    """Each of a node's parts has one problem or none, and is starting until it first reports."""

    def __init__(self, parts: Iterable[str]) -> None:
        self._problems: dict[str, Problem | None] = dict.fromkeys(parts, _STARTING)
        self._logged_at: dict[Problem, float] = {}
        self._lock = Lock()

    @property
    def causes(self) -> list[Cause]:
        """Lists why the node is not ready."""
        return sorted({problem.cause for problem in self._problems.values() if problem})

    def note(self, part: str, problem: Problem | None) -> None:
        with self._lock:
            before, self._problems[part] = self._problems[part], problem
            if problem:
                self._warn(problem)
            elif before and not self.causes:
                self._logged_at.clear()
                log.info("Ready")

    def _warn(self, problem: Problem) -> None:
        now = time.monotonic()
        recent = {each: at for each, at in self._logged_at.items() if now - at < _REMINDER_SECONDS}
        if problem not in recent:
            log.warning("Not ready (%s). %s.", problem.cause, problem.message.removesuffix("."))
        self._logged_at = {problem: now} | recent
