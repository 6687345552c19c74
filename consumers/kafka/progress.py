"""Tells whether the sentence consumer is really counting, and what its store lacks."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from kafka import TopicPartition

from consumers.events import Cause, KafkaStatus, Problem
from consumers.kafka.intake import Refusal
from consumers.kafka.session import Session

_REVIEW_SECONDS = 2
_LONG_RUN = 10


@dataclass
class RefusalRuns:
    """Counts each topic's messages that were refused since the last one that was not."""

    _reasons: dict[str, Counter[str]] = field(default_factory=dict)

    def note(self, messages: Counter[str], refusals: Iterable[Refusal]) -> None:
        """Takes a batch's number of messages from each topic, and its refusals."""
        refused: dict[str, Counter[str]] = {topic: Counter() for topic in +messages}
        for refusal in refusals:
            refused[refusal.record.topic][str(refusal.reason)] += 1
        for topic, reasons in refused.items():
            run = self._reasons.pop(topic, Counter()) + reasons
            if reasons.total() >= messages[topic]:
                self._reasons[topic] = run

    def problem(self, *, store_is_empty: bool) -> Problem | None:
        """A few bad messages are no problem, unless they are all that a store has been sent."""
        for topic, reasons in self._reasons.items():
            if store_is_empty or reasons.total() >= _LONG_RUN:
                return Problem(
                    Cause.REFUSED,
                    f"Every recent message of {topic} was refused ({', '.join(sorted(reasons))}). "
                    "`streamer dead-letters list` shows them",
                )
        return None


class Progress:
    def __init__(
        self,
        session: Session,
        refusals: RefusalRuns,
        stall_seconds: float,
        report: Callable[[KafkaStatus], None],
    ) -> None:
        self._report = report
        self._session, self.refusals, self._stall_seconds = session, refusals, stall_seconds
        self._goal: dict[str, int] = {}  # The partitions ended at these offsets a moment ago.
        self._reviewed_at = -math.inf
        self._lacking = 0
        self._waiting_since: dict[tuple[TopicPartition, int], float] = {}

    def report(
        self, positions: Mapping[TopicPartition, int], lag: dict[tuple[str, int], int]
    ) -> None:
        member, topics = self._session.member, self._session.topics
        if time.monotonic() - self._reviewed_at >= _REVIEW_SECONDS:
            self._reviewed_at = time.monotonic()
            self._goal = self._goal or self._session.ends()
            self._lacking = member.lacking(topics.ids.values())
        claimed = member.claimed_by_all
        reached = all(claimed.end(key) >= end for key, end in self._goal.items())
        if caught_up := reached and bool(self._goal):
            self._goal = {}
        is_empty = not any(each.tokens for each in member.learner.writer.manifest.corpora.values())
        problem = self._stall(positions, lag) or self.refusals.problem(store_is_empty=is_empty)
        self._report(KafkaStatus(True, lag, problem, caught_up=caught_up, lacking=self._lacking))

    def _stall(
        self, positions: Mapping[TopicPartition, int], lag: dict[tuple[str, int], int]
    ) -> Problem | None:
        now = time.monotonic()
        waiting = (place for place in positions.items() if lag[place[0]])
        self._waiting_since = {place: self._waiting_since.get(place, now) for place in waiting}
        for (partition, offset), since in self._waiting_since.items():
            if now - since > self._stall_seconds:
                return Problem(
                    Cause.STALLED,
                    f"Nothing can be read from offset {offset} of {partition.topic} partition "
                    f"{partition.partition}. Look for a producer that has left a transaction open",
                )
        return None
