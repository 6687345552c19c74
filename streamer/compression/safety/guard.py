"""Checks each option on its own, strictly enough that any combination of them keeps the meaning."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from streamer.compression import lexicon
from streamer.compression.options import ELLIPSIS, EditOption, NewWord
from streamer.compression.punctuation import Punctuation
from streamer.compression.safety.claims import find_supports
from streamer.compression.safety.coordination import find_fixed_lists
from streamer.compression.safety.names_and_numbers import (
    find_names,
    find_titles,
    find_unsplittable_spans,
)
from streamer.compression.safety.qualifiers import (
    find_reversers,
    find_scopes,
    is_negative,
    qualifies_a_number,
    takes_a_qualifier,
)
from streamer.compression.safety.seams import Seams
from streamer.compression.style import Style
from streamer.text.hedges import HEDGES
from streamer.text.negations_and_numbers import is_number, negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.parsed import FINITE, SUBJECTS, Sentence, TreeNode
from streamer.text.tokens import Phrase


class MeaningGuard:
    def __init__(
        self, sentence: Sentence, marks: Punctuation, style: Style, keep: Iterable[Phrase] = ()
    ) -> None:
        self._sentence, self._marks = sentence, marks
        self.names = find_names(sentence)
        kept = list(sentence.find(keep))
        self._kept = {at for span in kept for at in span}
        unsplittable = [*kept, *find_unsplittable_spans(sentence, self.names, style)]
        self._joints = {at for span in unsplittable for at in span[1:]}
        self._seams = Seams(sentence, marks, self.names)
        self._reversers = list(find_reversers(sentence, style))
        self._needed_by: dict[int, set[int]] = defaultdict(set)
        for word, other in (
            *find_scopes(sentence, self.names, style),
            *find_supports(sentence),
            *find_titles(sentence, self.names),
            *find_fixed_lists(sentence),
            *((node, node.head) for node in sentence.words if self.is_restriction(node)),
        ):
            self._needed_by[word.at].add(other.at)

    def allows_cut(self, option: EditOption) -> bool:
        """Whether a cut is safe: a negation or a hedge may go only with what it qualifies."""
        sentence, span, removed = self._sentence, option.span, set(option.removed)
        before, after = sentence.words_around(span)
        copied = [at for at in option.output() if isinstance(at, int)]
        line = [*range(before + 1, span.start), *copied, *range(span.stop, after)]
        return (
            self._can_go(option, removed)
            and self._parts_nothing(option)
            and not takes_a_qualifier([n for n in sentence[span] if n.is_word and n.at in removed])
            and (option.rule == ELLIPSIS or all(self._needed_by[at] <= removed for at in removed))
            and self._seams.allows(line, before, after)
        )

    def allows_output(self, tokens: Sequence[int | None]) -> bool:
        """Whether a whole output keeps a verb, and reads on where its cuts meet.

        `tokens` holds the index of each copied token, and None for each new word. The check is
        needed because cuts that are each safe may still fail together.
        """
        verbs = {node.at for node in self._sentence.nodes if node.tag in FINITE}
        has_a_verb = not verbs or None in tokens or not verbs.isdisjoint(tokens)
        return has_a_verb and self._seams.allows(tokens)

    def allows_paraphrase(self, option: EditOption) -> bool:
        removed = set(option.removed)
        before = tuple(self._sentence.forms[at] for at in sorted(removed))
        after = tuple(word.form for word in option.added)
        is_respelt = is_abbreviation(self._sentence, option)
        return (
            self._can_go(option, removed)
            and (is_respelt or self._parts_nothing(option))
            and (is_respelt or removed.isdisjoint(self.names))
            and not reversals(before, after)
            and not self._takes_a_direction(option)
            and negations_and_numbers(before, strict=True)
            == negations_and_numbers(after, strict=True)
            and (not _hedges(before) or _hedges(after))
            and not any(form in '()[]{}"' for form in after)
            and not (option.reorders and any(map(is_negative, self._sentence[option.span])))
        )

    def is_restriction(self, node: TreeNode) -> bool:
        """Whether the sentence would claim more without this phrase.

        "It did not cut deaths by half" does not entail "It did not cut deaths".
        """
        if qualifies_a_number(self._sentence, node):
            return True
        for each in (node, *node.ancestors()):
            if self._marks.sets_off(each) or _stands_alone(each):
                return False
            if any(each.head is head and word.at < node.at for word, head in self._reversers):
                return True
            subjects = [noun for noun in each.head.dependents(*SUBJECTS) if noun.form != "who"]
            if each.head.relation in ("ccomp", "relcl") and subjects:
                return False  # deep in a clause of its own
        return False

    def _can_go(self, option: EditOption, removed: set[int]) -> bool:
        moved = option.gaps if option.reorders else []
        is_balanced = all(map(self._marks.is_balanced, (removed, *moved)))
        return is_balanced and removed.isdisjoint(self._kept)

    def _takes_a_direction(self, option: EditOption) -> bool:
        """Whether the option rewrites an "up" or "down" before a number, as in "close down 2%"."""
        last, following = (self._sentence.form(option.span.stop + step) for step in (-1, 0))
        return last in ("up", "down") and is_number(following)

    def _parts_nothing(self, option: EditOption) -> bool:
        return not any(
            right in self._joints or (isinstance(left, int) and left + 1 in self._joints)
            for left, right in _new_neighbours(option)
        )


def is_abbreviation(sentence: Sentence, option: EditOption) -> bool:
    """Whether an option only spells a name or a unit shorter, as "WHO", "Jan." and "%" do."""
    removed = [sentence.nodes[at] for at in option.removed]
    added = [word.text.replace(".", "") for word in option.added if word.form != "."]
    initials = "".join(node.text[0] for node in removed if node.text[0].isupper())
    old, new = "".join(node.text for node in removed), "".join(added)
    return (
        (len(initials) > 1 and initials in added)
        or (len(removed) == 1 and len(new) > 2 and old.istitle() and old.startswith(new))
        or {old, new} <= {"percent", "%"}
    )


def _new_neighbours(option: EditOption) -> Iterator[tuple[int | NewWord, int | NewWord]]:
    """The neighbours in the output that were not neighbours in the source."""
    line = [option.span.start - 1, *option.output(), option.span.stop]
    return ((a, b) for a, b in pairwise(line) if not (isinstance(a, int) and b == a + 1))


def _stands_alone(node: TreeNode) -> bool:
    if node.relation == "cc":
        return True
    if node.relation == "conj":
        first = next(each for each in node.ancestors() if each.relation != "conj")
        is_a_clause = node.is_finite or bool(node.dependents(*SUBJECTS))
        return is_a_clause and first.relation not in ("advcl", "relcl")  # "if A and B"
    openers = {each.form for each in node.dependents("mark")}
    return node.form in ("after", "despite", "following") or bool(openers & lexicon.FACTUAL_OPENERS)


def _hedges(forms: Collection[str]) -> bool:
    return not HEDGES.isdisjoint(" ".join(forms).replace("as possible", "").split())
