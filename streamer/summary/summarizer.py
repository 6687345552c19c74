"""Chooses the sentences of a summary, one for each point, and keeps to what most reports say."""

import heapq
from collections.abc import Callable, Iterator
from itertools import chain, islice

from streamer.compression.length import count_words
from streamer.compression.style import Style
from streamer.repair.content_words import stem
from streamer.repair.people.generation import Profile
from streamer.summary.disputes import CrossCheck, Dispute
from streamer.summary.doubts import Doubts
from streamer.summary.request import SummarySentence
from streamer.summary.salience import Salience
from streamer.summary.standing_alone import (
    awaited_names,
    is_boilerplate,
    is_presentable,
    lacks_a_speaker,
    leans_on_context,
)
from streamer.summary.statements import Reports, Statement
from streamer.summary.wording import Wording
from streamer.text.tokens import tokenize

_LEAST_NOVELTY = 0.3
_RIVALS_TO_OPEN, _LEAD = 4, 3  # The opening is one of the best four, and early in its report.
_LEAST_RATIO = 0.7
_MOST_PASSED_OVER = 30


def write_summary(
    reports: Reports, check: CrossCheck, doubts: Doubts, wording: Wording, max_words: int
) -> list[SummarySentence]:
    salience = Salience(reports)
    check.search()
    while True:
        known = len(check.disputes)
        summary = _Summary(reports, check, doubts, salience, wording, max_words)
        summary.fill()
        # Checking a late sentence can uncover a dispute that an earlier one is part of.
        if len(check.disputes) == known:
            return summary.sentences


class _Summary:
    def __init__(
        self,
        reports: Reports,
        check: CrossCheck,
        doubts: Doubts,
        salience: Salience,
        wording: Wording,
        room: int,
    ) -> None:
        self.sentences: list[SummarySentence] = []
        self._reports, self._check, self._doubts = reports, check, doubts
        self._salience, self._wording, self._room = salience, wording, room
        self._said: list[Statement] = []
        self._repeats: set[Statement] = set()
        self._stems: set[str] = set()
        self._people: set[Profile] = set()
        self._aired: set[Dispute] = set()
        self._held_back: list[Statement] = []

    def fill(self) -> None:
        """Takes sentences that read on their own. It asks less only of reports that have none."""
        standards: list[Callable[[Statement], bool]] = [
            lambda each: _is_news(each) and self._reads_on(each),
            _is_news,
            lambda each: not is_boilerplate(each),
            lambda _: True,
        ]
        for is_fit in standards:
            if any(map(is_fit, self._reports.statements)):
                self._take_best(is_fit)
                if self.sentences or is_fit is not standards[0]:
                    return

    def _take_best(self, is_fit: Callable[[Statement], bool]) -> None:
        passed_over = 0
        # As in the paper, the point that most reports make comes first.
        standing = (s for s in self._best_first(is_fit) if not self._check.is_outvoted(s))
        best = islice(standing, _RIVALS_TO_OPEN)
        rivals = [each for each in best if each.row < _LEAD and '"' not in each.sentence.forms[:1]]
        opening = heapq.nlargest(1, rivals, key=lambda each: (self._reach(each), -each.row))
        for statement in chain(opening, self._best_first(is_fit)):
            length = len(self.sentences)
            if self._may_add(statement):
                self._take(statement, is_fit)
            passed_over += len(self.sentences) == length
            if passed_over >= _MOST_PASSED_OVER or not self._room:
                break
        for statement in self._held_back:
            if self._is_ready(statement, is_fit):
                self._state(statement, _attribution(1, is_first=True))

    def _take(self, statement: Statement, is_fit: Callable[[Statement], bool]) -> None:
        """Adds a sentence as a fact, or else a safer one in its place.

        Failing that it is given as its report's word: at once if it opens the summary, and
        otherwise only if there is room left at the end.
        """
        if not self._is_undisputed(statement):
            if not self._check.is_outvoted(statement):
                self._air(self._check.ties(statement)[0])
        elif self._doubts.is_safe(statement):
            self._state(statement)
        else:
            for other in self._doubts.stand_ins(statement):
                if self._is_ready(other, is_fit) and self._state(other):
                    break
            if self._said:
                self._held_back.append(statement)
            else:
                self._state(statement, _attribution(1, is_first=True))

    def _is_ready(self, statement: Statement, is_fit: Callable[[Statement], bool]) -> bool:
        is_wanted = is_fit(statement) and self._is_new(statement) and self._may_add(statement)
        return is_wanted and self._is_undisputed(statement)

    def _may_add(self, statement: Statement) -> bool:
        return self._may_fit(statement) and not self._check.repeats(statement, self._said)

    def _is_undisputed(self, statement: Statement) -> bool:
        self._check.examine(statement)
        return not (self._check.is_outvoted(statement) or self._check.ties(statement))

    def _reach(self, statement: Statement) -> int:
        """Counts the other reports that make a sentence's point, or dispute it."""
        witnesses = {each.document for each in self._check.witnesses(statement)}
        return len(witnesses | self._check.opponents(statement))

    def _best_first(self, is_fit: Callable[[Statement], bool]) -> Iterator[Statement]:
        """Yields the sentence that would add most to the summary as it stands, again and again."""
        statements, salience = self._reports.statements, self._salience
        salience.remember(self._said)
        queue = sorted((-salience.of(each), at) for at, each in enumerate(statements))
        unfit: list[tuple[float, int]] = []
        while queue:
            stale = heapq.heappop(queue)
            statement = statements[stale[1]]
            # Salience only falls as the summary grows, so an unchanged entry is still the best.
            if (fresh := (-salience.of(statement), stale[1])) != stale:
                heapq.heappush(queue, fresh)
            elif not is_fit(statement):
                unfit.append(stale)
            elif self._is_new(statement):
                length = len(self._said)
                yield statement
                if len(self._said) > length:
                    while unfit:  # What was just said may be what one of these leans on.
                        heapq.heappush(queue, unfit.pop())

    def _reads_on(self, statement: Statement) -> bool:
        """Whether a sentence makes sense after what the summary has said so far."""
        last = self._said[-1] if self._said else None
        if last and (last.document, last.row + 1) == (statement.document, statement.row):
            return True
        return not leans_on_context(statement) and all(
            self._stems.intersection(name.stems) for name in awaited_names(statement, self._reports)
        )

    def _is_new(self, statement: Statement) -> bool:
        is_novel = self._salience.novelty(statement) >= _LEAST_NOVELTY
        return is_novel and statement not in self._repeats

    def _may_fit(self, statement: Statement) -> bool:
        """Only an opening sentence is cut hard, since without it there would be no summary."""
        return not self._said or self._room >= _LEAST_RATIO * count_words(statement.text)

    def _state(self, statement: Statement, attribution: str = "") -> bool:
        """Adds a sentence, and says whether it could be made to fit."""
        room = self._room - count_words(attribution)
        witnesses, people = self._check.witnesses(statement), set(self._people)
        if attribution:  # The words must be that report's own, and a doubter is no support.
            doubters = self._doubts.doubters(statement)
            witnesses = [each for each in witnesses if each.document not in doubters]
        text, references = self._wording.mend(statement, [] if attribution else witnesses, people)
        fitted: str | None = text
        if count_words(text) > room:
            is_mild = room >= _LEAST_RATIO * count_words(text)
            style = Style.CONCISE if is_mild else Style.HEADLINE
            if room < 1 or not (fitted := self._wording.trim(text, room, references, style)):
                return False
        self._people = people
        self._repeats.update(witnesses, self._check.allies(statement))
        documents = {each.document for each in (statement, *witnesses)}
        self._append(statement, f"{attribution}{fitted}", documents, compressed=fitted != text)
        return True

    def _air(self, dispute: Dispute) -> None:
        """Adds every version of a point that has no majority, each as a report's word, or none."""
        if dispute in self._aired:
            return
        self._aired.add(dispute)
        camps = sorted(dispute.camps, key=lambda each: (-len(each.documents), min(each.documents)))
        voices = [
            next((each for each in camp.statements if not self._check.is_outvoted(each)), None)
            for camp in camps
        ]
        spoken = [(camp, each) for camp, each in zip(camps, voices, strict=True) if each]
        texts = [
            f"{_attribution(len(camp.documents), is_first=not at)}{self._wording.quote(each)}"
            for at, (camp, each) in enumerate(spoken)
        ]
        if len(spoken) == len(camps) and count_words(" ".join(texts)) <= self._room:
            for (camp, statement), text in zip(spoken, texts, strict=True):
                self._append(statement, text, camp.documents, compressed=False)

    def _append(
        self, source: Statement, text: str, documents: set[int], *, compressed: bool
    ) -> None:
        self.sentences.append(
            SummarySentence(
                text=text,
                source=source.origin,
                support=len(documents),
                documents=sorted(documents),
                compressed=compressed,
            )
        )
        self._said.append(source)
        self._salience.remember(self._said)
        self._stems.update(map(stem, tokenize(text)))
        self._room -= count_words(text)


def _is_news(statement: Statement) -> bool:
    return (
        is_presentable(statement)
        and not is_boilerplate(statement)
        and not lacks_a_speaker(statement)
    )


def _attribution(reports: int, *, is_first: bool) -> str:
    if reports > 1:
        return f"{reports} reports say: " if is_first else f"{reports} others say: "
    return "One report says: " if is_first else "Another says: "
