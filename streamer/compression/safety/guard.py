"""Judges each option on its own, in a way that makes any combination of them safe."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from streamer.compression import lexicon
from streamer.compression.choices import Style
from streamer.compression.options import NewWord, Option
from streamer.compression.punctuation import Punctuation
from streamer.compression.safety.qualifiers import (
    find_reversers,
    find_scopes,
    is_negative,
    qualifies_a_number,
)
from streamer.compression.safety.wholes import find_names, find_wholes
from streamer.compression.sentence import SUBJECTS, Node, Sentence
from streamer.text.tokens import Phrase

_BEFORE_NOUNS = {"amod", "compound", "nmod"}
_DENYING_FORMS = lexicon.NEGATIONS | {
    form + ending for form in lexicon.NEGATIVE_PREDICATES for ending in ("", "s", "d", "ed", "ing")
}


class Guard:
    def __init__(
        self, sentence: Sentence, marks: Punctuation, style: Style, keep: Iterable[Phrase] = ()
    ) -> None:
        self._sentence, self._marks = sentence, marks
        self.names = find_names(sentence)
        self._numbers = {node.at for node in sentence.nodes if lexicon.is_number(node.form)}
        kept = list(sentence.find(keep))
        self._kept = {at for span in kept for at in span}
        wholes = [*kept, *find_wholes(sentence, self.names, style)]
        self._joints = {at for span in wholes for at in span[1:]}
        self._scopes = list(find_scopes(sentence, self.names, style))
        self._reversers = list(find_reversers(sentence, style))

    def allows_cut(self, option: Option) -> bool:
        """A negation or a hedge goes only together with what it qualifies."""
        removed = set(option.removed)
        opening = next((node.form for node in self._sentence[option.span] if node.is_word), "")
        return (
            self._respects_wholes(option, removed)
            and (bool(option.target) or opening not in ("if", "unless", "without"))
            and not any(self._run_together(*seam) for seam in _seams(option))
            and all(scope.at in removed for word, scope in self._scopes if word.at in removed)
        )

    def allows_paraphrase(self, option: Option) -> bool:
        removed = set(option.removed)
        before = [self._sentence.forms[at] for at in sorted(removed)]
        after = [word.form for word in option.added]
        return (
            self._respects_wholes(option, removed)
            and (removed.isdisjoint(self.names) or self._abbreviates(option))
            and _numbers(before) == _numbers(after)
            and _denials(before) == _denials(after)
            and (not _hedges(before) or _hedges(after))
            and not any(form in '()[]{}"' for form in after)
            and not (option.reorders and any(map(is_negative, self._sentence[option.span])))
        )

    def is_restriction(self, node: Node) -> bool:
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
            if each.head.relation in ("ccomp", "relcl") and each.head.dependents(*SUBJECTS):
                return False  # deep in a clause of its own
        return False

    def _respects_wholes(self, option: Option, removed: set[int]) -> bool:
        moved = option.gaps if option.reorders else []
        if removed & self._kept or not all(map(self._marks.is_balanced, (removed, *moved))):
            return False
        return not any(
            right in self._joints or (isinstance(left, int) and left + 1 in self._joints)
            for left, right in _seams(option)
        )

    def _run_together(self, left: int | NewWord, right: int | NewWord) -> bool:
        """Two names, or two numbers, would read as one, now or after further cuts."""
        if isinstance(left, int) and right in self.names:
            nodes = self._sentence.nodes
            while left > 0 and left not in self.names and nodes[left].relation in _BEFORE_NOUNS:
                left -= 1
        return any({left, right} <= kind for kind in (self.names, self._numbers))

    def _abbreviates(self, option: Option) -> bool:
        initials = [self._sentence.forms[at][0] for at in option.removed if at in self.names]
        added = [word.text.replace(".", "") for word in option.added]
        return len(initials) > 1 and "".join(initials).upper() in added


def _seams(option: Option) -> Iterator[tuple[int | NewWord, int | NewWord]]:
    """The neighbours in the output that were not neighbours in the source."""
    line = [option.span.start - 1, *option.output(), option.span.stop]
    return ((a, b) for a, b in pairwise(line) if not (isinstance(a, int) and b == a + 1))


def _stands_alone(node: Node) -> bool:
    if node.relation == "conj":
        return bool(node.dependents(*SUBJECTS))
    openers = {each.form for each in node.dependents("mark")}
    return node.form in ("after", "following") or bool(openers & lexicon.FACTUAL_OPENERS)


def _numbers(forms: Collection[str]) -> Counter[str]:
    plain = " ".join(forms).replace("per cent", "%").replace("percent", "%").split()
    return Counter(filter(lexicon.is_number, plain))


def _hedges(forms: Collection[str]) -> bool:
    return not lexicon.HEDGES.isdisjoint(" ".join(forms).replace("as possible", "").split())


def _denials(forms: Collection[str]) -> int:
    return sum(form in _DENYING_FORMS for form in forms)
