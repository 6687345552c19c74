"""Tells whether a sentence is safe to state as a fact, where no conflict over it is known.

Holding a sentence back costs little, so it takes far less evidence than listing a conflict.
"""

from collections.abc import Iterator

from streamer.summary.agreement.comparing import Comparer
from streamer.summary.agreement.details import Detail, Name
from streamer.summary.agreement.signals import Rivals, all_rivals, likeness, mention
from streamer.summary.disputes import CrossCheck
from streamer.summary.panel import panel_for
from streamer.summary.statements import Reports, Statement

# These are probabilities of a conflict. Firm support, or a short sentence, takes a serious one.
_SLIGHT_DOUBT, _SERIOUS_DOUBT = 0.05, 0.3
_CLEAR_SUPPORT, _FIRM_SUPPORT = 0.7, 0.9
_SAME_POINT = 0.6  # This is a cosine.
_SAME_PLACE = 0.5  # This is a likeness of two details.
_OPENING = 3  # Reports open with the same event, and then drift to others that only look alike.


class Doubts:
    def __init__(self, reports: Reports, comparer: Comparer, check: CrossCheck) -> None:
        self._reports, self._comparer, self._check = reports, comparer, check

    def is_safe(self, statement: Statement) -> bool:
        """Whether more reports back a sentence than cast doubt on it, or none speaks of it."""
        panel, doubters = self._panel(statement), self.doubters(statement)
        backers = {
            each.document
            for each in panel
            if self._comparer.support(statement, each) > _CLEAR_SUPPORT
        }
        if any(self._outnumbering(statement)):
            return False
        if doubters:
            return len(backers - doubters) > len(doubters)
        is_backed = backers or self._check.allies(statement)
        return bool(is_backed) or not any(_open_alike(statement, each) for each in panel)

    def doubters(self, statement: Statement) -> set[int]:
        """Returns the reports that may conflict with a sentence."""
        return {each.document for each in self._panel(statement) if self._doubts(statement, each)}

    def stand_ins(self, statement: Statement) -> Iterator[Statement]:
        """Yields the sentences of other reports that make the same point and are safe."""
        for other in self._panel(statement):
            if statement.cosine(other) > _SAME_POINT and self.is_safe(other):
                yield other

    def _panel(self, statement: Statement) -> list[Statement]:
        """Leaves out the reports that a dispute has already set against the sentence."""
        opposed = self._check.opponents(statement)
        panel = panel_for(statement, self._reports)
        return [each for each in panel if each.document not in opposed]

    def _doubts(self, statement: Statement, other: Statement) -> bool:
        is_firm = self._comparer.support(statement, other) > _FIRM_SUPPORT
        for conflict in self._comparer.conflicts(statement, other):
            if conflict.rivals:
                is_lenient = self._others_with(conflict.rivals.first, statement) > 0
            else:
                is_lenient = is_firm or statement.is_short or other.is_short
            if conflict.probability >= (_SERIOUS_DOUBT if is_lenient else _SLIGHT_DOUBT):
                return True
        return False

    def _outnumbering(self, statement: Statement) -> Iterator[Rivals]:
        """Yields the numbers and names that other reports have in place of the sentence's own."""
        for other in self._panel(statement):
            for rivals in all_rivals(statement, other):
                if mention(statement.report, rivals.second):
                    continue
                ours, theirs = (self._others_with(each, statement) for each in rivals)
                is_in_its_place = likeness(statement, other, rivals) >= _SAME_PLACE
                is_alone = not ours and theirs > 1 and _open_alike(statement, other)
                if (is_alone and _are_of_one_sort(rivals)) or (is_in_its_place and theirs > ours):
                    yield rivals

    def _others_with(self, detail: Detail, statement: Statement) -> int:
        """Counts the other reports that give a detail, at their opening or on the same point."""
        near = self._reports.counterparts(statement)
        openings = (s for report in self._reports.by_document.values() for s in report[:_OPENING])
        found = {each.document for each in (*near, *openings) if mention([each], detail)}
        return len(found - {statement.document})


def _open_alike(first: Statement, second: Statement) -> bool:
    """Whether two long sentences speak of the same thing, both at the opening of their reports.

    The networks often miss a conflict between long sentences, and seldom between short ones.
    """
    return (
        max(first.at, second.at) < _OPENING
        and first.cosine(second) > _SAME_POINT
        and not (first.is_short or second.is_short)
    )


def _are_of_one_sort(rivals: Rivals) -> bool:
    return len({each.sort for each in rivals if isinstance(each, Name)}) <= 1
