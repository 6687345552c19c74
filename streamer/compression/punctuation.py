"""Works out which brackets and quotes pair up, and which phrase each comma or dash belongs to."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

DASHES = frozenset({"-", "--", "---", "–", "—"})
SEPARATORS = frozenset({",", ";", ":"}) | DASHES
STOPS = frozenset({".", "!", "?", "..."})
_CLOSER_OF = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'"}
_MARK = re.compile(r'[][(){}"]')  # the tokeniser leaves some inside words
LISTED = {"conj", "cc"}
_NEVER_SET_OFF = {"aux", "auxpass", "det", "mark", "neg", "poss"}
_RUNNING_ON = {"prep", "agent", "dobj", "pobj", "attr", "acomp", "xcomp"}


class Punctuation:
    def __init__(self, sentence: Sentence, verbatim: Iterable[range] = ()) -> None:
        self._sentence = sentence
        self.verbatim = {at for span in verbatim for at in span}
        """The tokens whose punctuation, spaces and capitals are never mended."""
        self.pairs: dict[int, int] = {}
        """Maps the index of each opening bracket or quote to that of its closing one."""
        self.openers: set[int] = set()
        self.unpaired: set[int] = set()
        self._pair_up()
        self.closers = {closer: opener for opener, closer in self.pairs.items()}
        self.owners = self._find_owners()
        """Maps the index of each comma, dash or the like to the heads of the phrases it sets off.
        """

    def is_separator(self, at: int) -> bool:
        form = self._sentence.form(at)
        return form in SEPARATORS and (form not in "-–" or bool(self._sentence.space_before(at)))

    def may_drop(self, at: int) -> bool:
        """Whether a token is a separator of the sentence's own, and not part of a protected span.

        A comma just inside a closing quotation mark is the sentence's own.
        """
        is_tucked_in = self._sentence.form(at) == "," and at + 1 in self.closers
        ends_a_quotation = is_tucked_in and self._sentence.nodes[at + 1].text in "\"'”’"
        is_free = at not in self.verbatim or (ends_a_quotation and at + 2 not in self.verbatim)
        return is_free and self.is_separator(at)

    def is_quoted(self, at: int) -> bool:
        def is_quote(mark: int) -> bool:
            return self._sentence.forms[mark] in "\"'"

        return any(
            is_quote(opener) and opener < at < closer for opener, closer in self.pairs.items()
        ) or any(is_quote(mark) and (mark < at) == (mark in self.openers) for mark in self.unpaired)

    def sets_off(self, node: TreeNode) -> bool:
        """Whether commas, dashes or brackets mark the phrase as an aside."""
        is_owner = any(node.at in owners for owners in self.owners.values())
        is_bracketed = self._sentence.form(node.extent.start - 1) == "("
        return is_bracketed or (is_owner and node.relation not in LISTED)

    def is_balanced(self, positions: Collection[int]) -> bool:
        return not any(mark in positions for mark in self.unpaired) and all(
            (opener in positions) == (closer in positions) for opener, closer in self.pairs.items()
        )

    def enclose(self, span: range) -> range:
        """Widens a span over the other half of its brackets and quotes, and any pair around it."""
        start, stop = span.start, span.stop
        while True:
            after = stop + (self._sentence.form(stop) in (",", *STOPS))
            if start <= self.closers.get(after, -1) < stop:
                stop = after + 1
            elif start <= self.pairs.get(start - 1, -1) <= after:
                start, stop = start - 1, max(stop, self.pairs[start - 1] + 1)
            else:
                return range(start, stop)

    def with_separators(self, span: range) -> range:
        """Widens a span over the commas or dashes at its ends that belong to no other phrase."""

        def is_own(at: int) -> bool:
            return at in self.owners and all(owner in span for owner in self.owners[at])

        return range(span.start - is_own(span.start - 1), span.stop + is_own(span.stop))

    def _pair_up(self) -> None:
        forms = self._sentence.forms
        waiting: list[int] = []
        for at, form in enumerate(forms):
            match = next((each for each in waiting[::-1] if _CLOSER_OF[forms[each]] == form), None)
            if form in _CLOSER_OF and self._opens(at, is_awaited=match is not None):
                waiting.append(at)
                self.openers.add(at)
            elif match is not None:
                waiting.remove(match)
                self.pairs[match] = at
            elif self._sentence.nodes[at].tag != "POS" and (form == "'" or _MARK.search(form)):
                self.unpaired.add(at)
        self.unpaired.update(waiting)

    def _opens(self, at: int, *, is_awaited: bool) -> bool:
        sentence = self._sentence
        mark = sentence.nodes[at].text[0]
        if mark in "([{“‘`«" or sentence.forms[at] in "([{":
            return True
        is_free = at == 0 or at - 1 in self.openers or bool(sentence.space_before(at))
        leads = at + 1 < len(sentence) and not sentence.space_before(at + 1)
        if is_free and not leads:  # tokenised text
            return mark == '"' and not is_awaited
        return leads and (is_free or (sentence.form(at - 1) in DASHES and not is_awaited))

    def _find_owners(self) -> dict[int, list[int]]:
        owners, closing = defaultdict(list), set[int]()
        for node in self._sentence.nodes:
            if node.is_root or not node.extent or node.relation in _NEVER_SET_OFF:
                continue
            span = self.enclose(node.extent)
            before, after = span.start - 1, span.stop
            is_opened, is_closed = self.is_separator(before), self.is_separator(after)
            if node.at > node.head.at:
                is_closed &= is_opened and node.relation not in LISTED
            else:
                is_closed &= node.relation not in SUBJECTS
                is_opened &= is_closed
            if node.relation in _RUNNING_ON and before in closing:
                is_opened = is_closed = False  # "approval, over objections, of a plan"
            if is_opened and is_closed and self._differ(before, after):
                is_opened, is_closed = node.at > node.head.at, node.at < node.head.at
            if is_opened:
                owners[before].append(node.at)
            if is_closed:
                owners[after].append(node.at)
            if is_opened and is_closed and node.at > node.head.at:
                closing.add(after)
        return dict(owners)

    def _differ(self, before: int, after: int) -> bool:
        return self._sentence.forms[before] != self._sentence.forms[after]
