"""Tells whether a sentence is safe to state as a fact, where no conflict over it is known.

Holding a sentence back costs little, so it takes far less evidence than listing a conflict.
"""

from collections.abc import Iterator

from streamer.summary.agreement.comparing import LIKELY, Comparer
from streamer.summary.disputes import CrossCheck
from streamer.summary.statements import Statement

_DOUBT = 0.12  # This is a probability of a conflict.
_SAME_POINT = 0.6  # This is a cosine.


class Doubts:
    def __init__(self, comparer: Comparer, check: CrossCheck) -> None:
        self._comparer, self._check = comparer, check

    def is_safe(self, statement: Statement) -> bool:
        """Whether no report casts doubt on a sentence, or more of them back it."""
        if not (doubters := self.doubters(statement)):
            return True
        panel = self._panel(statement)
        backers = {s.document for s in panel if self._comparer.support(statement, s) > LIKELY}
        return len(backers - doubters) > len(doubters)

    def doubters(self, statement: Statement) -> set[int]:
        """Returns the reports that may conflict with a sentence, and are not more in doubt."""
        critics = self._critics(statement)
        return {s.document for s in critics if _count(self._critics(s)) <= _count(critics)}

    def stand_ins(self, statement: Statement) -> Iterator[Statement]:
        """Yields the sentences of other reports that make the same point and are safe."""
        for other in self._panel(statement):
            if statement.cosine(other) > _SAME_POINT and self.is_safe(other):
                yield other

    def _critics(self, statement: Statement) -> list[Statement]:
        return [s for s in self._panel(statement) if self._comparer.doubt(statement, s) > _DOUBT]

    def _panel(self, statement: Statement) -> list[Statement]:
        """Leaves out the reports that a dispute has already set against the sentence."""
        opposed = self._check.opponents(statement)
        return [each for each in self._check.panel(statement) if each.document not in opposed]


def _count(statements: list[Statement]) -> int:
    return len({each.document for each in statements})
