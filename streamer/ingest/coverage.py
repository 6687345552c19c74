"""Records which offsets of which Kafka partitions a store has counted."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field

from storage.state import State
from streamer.records import Record

Span = tuple[int, int]
"""A span is a first offset and the one after the last. An empty one is where reading starts."""

NOTE = "coverage"


class Coverage(Record):
    topics: dict[str, str] = {}
    """This maps topic names to ids. A topic that is deleted and made again gets a new id."""
    spans: dict[str, list[Span]] = {}
    """Each partition, named `topic id/number`, has its spans in order, and no two of them touch."""
    lost: dict[str, list[Span]] = Field(default={}, exclude_if=lambda it: not it)
    """Kafka deleted these parts of the spans before a restored store could count them again."""
    absorbed: list[str] = []
    """These are the ids of the stores that were merged into this one."""

    @classmethod
    def of(cls, state: State) -> Self:
        return cls.model_validate_json(state.note(NOTE) or "{}")

    @property
    def held(self) -> "Coverage":
        """These are the offsets whose text is really in the store."""
        return Coverage(topics=self.topics, spans=self.without(Coverage(spans=self.lost)))

    def __or__(self, other: "Coverage") -> "Coverage":
        return Coverage(
            topics=self.topics | other.topics,
            spans=_join(self.spans, other.spans),
            lost=_join(self.lost, other.lost),
            absorbed=sorted({*self.absorbed, *other.absorbed}),
        )

    def without(self, other: "Coverage") -> dict[str, list[Span]]:
        """Returns the offsets that this coverage has and the other lacks, by partition."""
        rest = {
            partition: [
                part
                for span in spans
                for part in _subtract_spans(span, other.spans.get(partition, ()))
            ]
            for partition, spans in self.spans.items()
        }
        return {partition: spans for partition, spans in rest.items() if spans}

    def overlaps(self, other: "Coverage") -> bool:
        return self.without(other) != self.without(Coverage())

    def end(self, partition: str) -> int:
        """Returns the offset that follows the last one counted in a partition."""
        return self.spans[partition][-1][1] if partition in self.spans else 0


def _join(first: dict[str, list[Span]], second: dict[str, list[Span]]) -> dict[str, list[Span]]:
    return {
        partition: _merge_spans([*first.get(partition, ()), *second.get(partition, ())])
        for partition in first | second
    }


def _merge_spans(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _subtract_spans(span: Span, holes: Iterable[Span]) -> list[Span]:
    start, end = span
    parts = []
    for low, high in holes:
        if low < high:
            parts.append((start, min(low, end)))
            start = max(start, high)
    return [(low, high) for low, high in [*parts, (start, end)] if low < high]
