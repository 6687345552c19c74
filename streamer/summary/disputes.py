"""Finds the points on which reports conflict, and counts the reports on each side."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from streamer.summary.agreement.comparing import LIKELY, Comparer, Conflict
from streamer.summary.agreement.details import Detail, agree, kind_of
from streamer.summary.agreement.signals import seem_to_differ
from streamer.summary.panel import panel_for
from streamer.summary.request import Disagreement, Side
from streamer.summary.statements import Reports, Statement

# The search narrows from sentences, to the closest pairs, to those that the networks compare.
_MOST_SEARCHED = 500
_MOST_SCREENED = 600
_FEWEST_COMPARED, _MOST_COMPARED = 30, 120
_WORTH_OF_A_DIFFERENCE = 0.25  # This is added to the cosine of a pair whose words hint at one.
_SUSPECT = 0.1  # A conflict this probable is put to a few other reports.
_ENOUGH_DOUBT = 0.6  # It is listed if its probabilities with two of them add up to this.
_LEAST_LEAN = 0.3  # A report that leans less than this takes no side on a fact.
_SAME_TOPIC = 0.3  # A number or a name counts as a vote in a sentence with this cosine.


@dataclass
class Camp:
    """Holds the sentences that give one version of a point, and its number or name if any."""

    statements: list[Statement]
    detail: Detail | None = None

    @property
    def documents(self) -> set[int]:
        return {each.document for each in self.statements}

    def is_voiced_by(self, statement: Statement) -> bool:
        """Whether a sentence gives this version, even if only by repeating its number or name."""
        return statement in self.statements or (
            statement.document in self.documents and self.is_named_in(statement)
        )

    def is_named_in(self, statement: Statement) -> bool:
        return self.detail is not None and any(agree(self.detail, x) for x in statement.details)

    def side(self) -> Side:
        firsts = {each.document: each for each in reversed(self.statements)}
        return Side(
            text=firsts[min(firsts)].sentence.text,
            documents=sorted(firsts),
            sources=[firsts[number].origin for number in sorted(firsts)],
        )


@dataclass(eq=False)
class Dispute:
    camps: list[Camp] = field(default_factory=list)

    @property
    def winner(self) -> Camp | None:
        """This is the camp with more reports than all the others together, if there is one."""
        total = sum(len(each.documents) for each in self.camps)
        return next((each for each in self.camps if 2 * len(each.documents) > total), None)

    def camp_of(self, statement: Statement) -> Camp | None:
        return next((each for each in self.camps if each.is_voiced_by(statement)), None)

    def disagreement(self) -> Disagreement:
        detail = self.camps[0].detail
        sides = [each.side() for each in self.camps]
        return Disagreement(
            kind=kind_of(detail) if detail else "fact",
            sides=sorted(sides, key=lambda each: (-len(each.documents), each.documents)),
            majority=self.winner is not None,
        )


class CrossCheck:
    """Checks the sentences of each report against the other reports."""

    def __init__(self, reports: Reports, comparer: Comparer) -> None:
        self.disputes: list[Dispute] = []
        self._reports, self._comparer = reports, comparer

    def search(self) -> None:
        """Looks for conflicts among the likeliest pairs, whether or not the summary needs them."""
        statements = self._reports.statements
        pairs = {
            frozenset((first.sentence.text, second.sentence.text)): (first, second)
            for first in heapq.nsmallest(_MOST_SEARCHED, statements, key=lambda each: each.row)
            for second in self._reports.counterparts(first)
            if first.sentence.forms != second.sentence.forms
        }
        closest = heapq.nlargest(_MOST_SCREENED, pairs.values(), lambda p: p[0].cosine(p[1]))
        closest.sort(key=lambda p: -p[0].cosine(p[1]) - _WORTH_OF_A_DIFFERENCE * seem_to_differ(*p))
        for pair in closest[: min(max(len(statements) // 3, _FEWEST_COMPARED), _MOST_COMPARED)]:
            self._compare(*pair)

    def examine(self, statement: Statement) -> None:
        """Looks for conflicts between a sentence and its panel."""
        for other in panel_for(statement, self._reports):
            self._compare(statement, other)

    def witnesses(self, statement: Statement) -> list[Statement]:
        """Lists the sentences of other reports that say what this one says."""
        allies, opposed = self.allies(statement), self.opponents(statement)
        # Having the same opponent is a sign of saying the same.
        return [
            other
            for other in dict.fromkeys([*self._reports.counterparts(statement), *allies])
            if other.document not in {statement.document, *opposed}
            and self._comparer.support(statement, other)
            > (LIKELY / 3 if other in allies else LIKELY)
        ]

    def allies(self, statement: Statement) -> list[Statement]:
        """Lists the sentences that are on this one's side in a dispute."""
        camps = (camp for dispute in self.disputes for camp in dispute.camps)
        return [each for camp in camps if statement in camp.statements for each in camp.statements]

    def is_outvoted(self, statement: Statement) -> bool:
        return any(
            each.winner and each.camp_of(statement) not in (None, each.winner)
            for each in self.disputes
        )

    def ties(self, statement: Statement) -> list[Dispute]:
        return [each for each in self.disputes if not each.winner and each.camp_of(statement)]

    def opponents(self, statement: Statement) -> set[int]:
        """Returns the reports that are against this sentence in a dispute."""
        return {
            document
            for dispute in self.disputes
            if (own := dispute.camp_of(statement))
            for camp in dispute.camps
            if camp is not own
            for document in camp.documents
        }

    def _compare(self, first: Statement, second: Statement) -> None:
        for conflict in self._comparer.conflicts(first, second):
            if conflict.probability < _SUSPECT or self._joins_a_dispute(first, second, conflict):
                continue
            dispute = self._open(first, second, conflict)
            if conflict.probability >= LIKELY or self._is_borne_out(dispute):
                self._poll_the_rest(dispute)
                self.disputes.append(dispute)

    def _is_borne_out(self, dispute: Dispute) -> bool:
        """Whether one report stands against several, whose slight doubts add up to a conflict."""
        lone, many, *others = sorted(dispute.camps, key=lambda each: len(each.statements))
        if others or len(lone.statements) > 1 or len(many.statements) < 2:
            return False
        doubts = sorted(self._comparer.conflict(lone.statements[0], s) for s in many.statements)
        return sum(doubts[-2:]) >= _ENOUGH_DOUBT

    def _joins_a_dispute(self, first: Statement, second: Statement, conflict: Conflict) -> bool:
        """Adds a conflict to the dispute that it repeats, and says whether there is one."""
        pair, details = (first, second), conflict.rivals or (None, None)
        for dispute in self.disputes:
            camps = [
                next((c for c in dispute.camps if each.document in c.documents), None)
                for each in pair
            ]
            if not camps[0] or not camps[1] or camps[0] is camps[1]:
                continue
            found = list(zip(filter(None, camps), pair, details, strict=True))
            known = [each in camp.statements for camp, each, _ in found]
            if camps[0].detail and conflict.rivals:
                repeats = any(camp.detail and x and agree(camp.detail, x) for camp, _, x in found)
            else:
                repeats = any(known)
            if repeats and conflict.probability < LIKELY:
                return True
            if repeats:
                for camp, each, _ in found:
                    if each not in camp.statements:
                        camp.statements.append(each)
                return True
        return False

    def _open(self, first: Statement, second: Statement, conflict: Conflict) -> Dispute:
        """Opens a dispute between two sentences, and finds the sides of their panels' reports."""
        details = conflict.rivals or (None, None)
        camps = [Camp([each], x) for each, x in zip((first, second), details, strict=True)]
        near = [*panel_for(first, self._reports), *panel_for(second, self._reports)]
        for number in sorted({each.document for each in near} - {first.document, second.document}):
            candidates = [each for each in dict.fromkeys(near) if each.document == number]
            if not conflict.rivals:
                _vote_on_fact(camps, candidates, self._closeness)
            elif not self._vote_on_detail(camps, self._reports.by_document[number]):
                camps += self._further_version(camps[0], candidates)
        return Dispute(camps)

    def _poll_the_rest(self, dispute: Dispute) -> None:
        """Finds the sides of the reports that were on neither panel, by a quicker test."""
        camps, pair = dispute.camps, [each.statements[0] for each in dispute.camps[:2]]
        asked = {s.document for each in pair for s in (each, *panel_for(each, self._reports))}
        near = defaultdict(list)
        for other in (s for each in pair for s in self._reports.counterparts(each)):
            near[other.document].append(other)
        for number in sorted(self._reports.by_document.keys() - asked):
            if camps[0].detail:
                self._vote_on_detail(camps, self._reports.by_document[number])
            elif near[number]:
                closest = max(near[number], key=lambda each: max(map(each.cosine, pair)))
                _vote_on_fact(camps, [closest], self._comparer.fit)

    def _closeness(self, own: Statement, other: Statement) -> float:
        support = max(self._comparer.support(own, other), self._comparer.support(other, own))
        return support - self._comparer.conflict(own, other)

    def _vote_on_detail(self, camps: list[Camp], report: list[Statement]) -> bool:
        """Puts a report with the one version that its closest sentence names, if there is one."""

        def closeness(statement: Statement) -> float:
            return max(statement.cosine(camp.statements[0]) for camp in camps)

        for each in sorted(report, key=closeness, reverse=True):
            named = [camp for camp in camps if camp.is_named_in(each)]
            if named and closeness(each) > _SAME_TOPIC:
                if len(named) == 1:
                    named[0].statements.append(each)
                return True
        return False

    def _further_version(self, camp: Camp, candidates: list[Statement]) -> list[Camp]:
        return [
            Camp([each], conflict.rivals.second)
            for each in candidates
            for conflict in self._comparer.conflicts(camp.statements[0], each)
            if conflict.probability >= LIKELY
            and conflict.rivals
            and conflict.rivals.first == camp.detail
        ][:1]


def _vote_on_fact(
    camps: list[Camp],
    candidates: list[Statement],
    closeness: Callable[[Statement, Statement], float],
) -> None:
    """Puts a report with the side that one of its sentences clearly leans to, if any does."""
    first, second = (camp.statements[0] for camp in camps)
    leans = {each: closeness(first, each) - closeness(second, each) for each in candidates}
    voter = max(leans, key=lambda each: abs(leans[each]))
    if abs(leans[voter]) > _LEAST_LEAN:
        camps[0 if leans[voter] > 0 else 1].statements.append(voter)
