"""Finds the points on which reports conflict, and counts the reports on each side."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial

from streamer.summary.agreement.comparing import LIKELY, Comparer, Issue
from streamer.summary.agreement.details import Detail, agree, kind_of
from streamer.summary.agreement.rivals import mentions, seem_to_differ
from streamer.summary.panel import panel_for
from streamer.summary.request import ConflictKind, Disagreement, Side
from streamer.summary.statements import Reports, Statement

# The search narrows from sentences, to the closest pairs, to those that the network compares.
_MOST_SEARCHED = 500
_MOST_SCREENED = 600
_FEWEST_COMPARED, _MOST_COMPARED = 30, 120
_WORTH_OF_A_DIFFERENCE = 0.25  # This is added to the cosine of a pair whose words hint at one.
# A conflict this probable is listed at once. Between long sentences the network raises false
# alarms, so it must be surer, unless it can point to a number or a name.
_SURE, _SURE_IF_LONG = 0.6, 0.93
_SUSPECT = 0.2  # A conflict this probable is put to a few other reports.
_ENOUGH_DOUBT = 0.8  # It is listed if its probabilities with two of them add up to this.
# A report that leans less than this takes no side. Less will do with the side's number or name.
_LEAST_LEAN, _LEAST_LEAN_IF_NAMED = 0.3, 0.1
_MOST_SIDES_ASKED = 4
_NEAR, _REPEAT = 0.7, 0.8  # A sentence repeats one with this cosine and this support.


@dataclass(eq=False)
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
        return self.detail is not None and mentions(statement, self.detail)

    def side(self) -> Side:
        firsts = {each.document: each for each in reversed(self.statements)}
        return Side(
            text=firsts[min(firsts)].text,
            documents=sorted(firsts),
            sources=[firsts[number].origin for number in sorted(firsts)],
        )


@dataclass(eq=False)
class Dispute:
    kind: ConflictKind
    camps: list[Camp]

    @property
    def winner(self) -> Camp | None:
        """This is the camp with more reports than all the others together, if there is one."""
        total = sum(len(each.documents) for each in self.camps)
        return next((each for each in self.camps if 2 * len(each.documents) > total), None)

    def camp_of(self, statement: Statement) -> Camp | None:
        return next((each for each in self.camps if each.is_voiced_by(statement)), None)

    def disagreement(self) -> Disagreement:
        sides = [each.side() for each in self.camps]
        return Disagreement(
            kind=self.kind,
            sides=sorted(sides, key=lambda each: (-len(each.documents), each.documents)),
            majority=self.winner is not None,
        )


class CrossCheck:
    """Checks the sentences of each report against the other reports."""

    def __init__(self, reports: Reports, comparer: Comparer) -> None:
        self.disputes: list[Dispute] = []
        self._reports, self._comparer = reports, comparer
        self.panel = cache(partial(panel_for, reports=reports))

    def search(self) -> None:
        """Looks for conflicts among the likeliest pairs, whether or not the summary needs them."""
        statements = self._reports.statements
        pairs = {
            frozenset((first.text, second.text)): (first, second)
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
        for other in self.panel(statement):
            self._compare(statement, other)

    def witnesses(self, statement: Statement) -> list[Statement]:
        """Lists the sentences of other reports that say what this one says."""
        allies, opposed = self.allies(statement), self.opponents(statement)
        return [
            other
            for other in dict.fromkeys([*self._reports.counterparts(statement), *allies])
            if other.document not in {statement.document, *opposed}
            and self._comparer.support(statement, other) > LIKELY
        ]

    def repeats(self, statement: Statement, said: list[Statement]) -> bool:
        """Whether one of some sentences already makes this one's point."""
        near = (each for each in said if statement.cosine(each) > _NEAR)
        return any(self._comparer.support(statement, each) > _REPEAT for each in near)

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
        conflict = self._comparer.conflict(first, second)
        if conflict < _SUSPECT:
            return
        issue = self._comparer.issue(first, second)
        if camps := self._camps_in_dispute(first, second, issue):
            for camp, each in zip(camps, (first, second), strict=True):
                if conflict >= LIKELY and each not in camp.statements:
                    camp.statements.append(each)
            return
        dispute = self._open(first, second, issue)
        is_plain = issue.rivals or first.is_short or second.is_short
        if conflict >= (_SURE if is_plain else _SURE_IF_LONG) or self._is_borne_out(dispute):
            self._poll_the_rest(dispute)
            self.disputes.append(dispute)

    def _is_borne_out(self, dispute: Dispute) -> bool:
        """Whether one report stands against most of its panel, whose slight doubts add up."""
        lone, many, *others = sorted(dispute.camps, key=lambda each: len(each.statements))
        if others or len(lone.statements) > 1 or len(many.statements) < 2:
            return False
        if 2 * len(many.documents) < len({s.document for s in self.panel(lone.statements[0])}):
            return False
        doubts = sorted(self._comparer.conflict(lone.statements[0], s) for s in many.statements)
        return sum(doubts[-2:]) >= _ENOUGH_DOUBT

    def _camps_in_dispute(self, first: Statement, second: Statement, issue: Issue) -> list[Camp]:
        """Finds the two reports' camps in a known dispute that this conflict repeats."""
        pair = first, second
        for dispute in self.disputes:
            camps = [c for each in pair for c in dispute.camps if each.document in c.documents]
            if len(set(camps)) != 2 or len(camps) != 2:
                continue
            known = [each in camp.statements for camp, each in zip(camps, pair, strict=True)]
            if camps[0].detail and issue.rivals:
                versions = zip(camps, issue.rivals, strict=True)
                repeats = any(camp.detail and agree(camp.detail, x) for camp, x in versions)
            else:
                repeats = all(known) or (any(known) and issue.kind == dispute.kind)
            if repeats:
                return camps
        return []

    def _open(self, first: Statement, second: Statement, issue: Issue) -> Dispute:
        """Opens a dispute between two sentences, and finds the sides of their panels' reports."""
        details = issue.rivals or (None, None)
        camps = [Camp([each], x) for each, x in zip((first, second), details, strict=True)]
        near = dict.fromkeys([*self.panel(first), *self.panel(second)])
        for number in sorted({each.document for each in near} - {first.document, second.document}):
            self._poll(camps, number, [each for each in near if each.document == number])
        return Dispute(issue.kind, camps)

    def _poll_the_rest(self, dispute: Dispute) -> None:
        """Finds the sides of the reports that were on neither panel, from one sentence of each."""
        pair = [each.statements[0] for each in dispute.camps[:2]]
        asked = {s.document for each in pair for s in (each, *self.panel(each))}
        near = defaultdict(list)
        for other in (s for each in pair for s in self._reports.counterparts(each)):
            near[other.document].append(other)
        for number in sorted(self._reports.by_document.keys() - asked):
            closest = heapq.nlargest(1, near[number], lambda each: max(map(each.cosine, pair)))
            self._poll(dispute.camps, number, closest)

    def _poll(self, camps: list[Camp], document: int, near: list[Statement]) -> None:
        """Puts a report with the one side that it does not conflict with, or on a new side."""
        report, lead = self._reports.by_document[document], camps[0].statements[0]
        naming = (each for each in report if any(camp.is_named_in(each) for camp in camps))
        for voter in dict.fromkeys([*heapq.nlargest(1, naming, lead.cosine), *near]):
            closest = heapq.nlargest(_MOST_SIDES_ASKED, camps, partial(_closeness, voter))
            against = {camp: self._objection(camp, voter, closest) for camp in closest}
            own, other, *_ = sorted(against, key=against.__getitem__)
            if against[own] >= _SURE:
                rivals = self._comparer.issue(own.statements[0], voter).rivals
                camps.append(Camp([voter], rivals.second if rivals else None))
                return
            lean = _LEAST_LEAN_IF_NAMED if own.is_named_in(voter) else _LEAST_LEAN
            if against[own] < LIKELY and against[other] - against[own] > lean:
                own.statements.append(voter)
                return

    def _objection(self, camp: Camp, voter: Statement, camps: list[Camp]) -> float:
        """Gives the probability that a sentence conflicts with a camp on the point in dispute.

        It is negative if the two differ only on another point, and so agree on this one. A
        detail that the sentence shares with another camp is never another point.
        """
        conflict = self._comparer.conflict(camp.statements[0], voter)
        named = camp.detail if camp.is_named_in(voter) else None
        if conflict >= LIKELY:
            issue = self._comparer.issue(camp.statements[0], voter)
            is_on_another_detail = (
                (rivals := issue.rivals)
                and rivals.first != camp.detail
                and not any(mentions(each.statements[0], rivals.second) for each in camps)
            )
            if is_on_another_detail or (named and issue.kind != kind_of(named)):
                return -conflict
        return 0 if named else conflict


def _closeness(voter: Statement, camp: Camp) -> float:
    return camp.is_named_in(voter) + camp.statements[0].cosine(voter)
