"""What no edit may do: change polarity, certainty, a number or a name, or split a pair."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from streamer.compression import lexicon
from streamer.compression.options import Option
from streamer.compression.punctuation import Punctuation
from streamer.compression.request import Style
from streamer.compression.sentence import SUBJECTS, Node, Sentence
from streamer.text.tokens import Phrase

_QUANTITIES = {"CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "DATE", "TIME"}
_NOUN_MODIFIERS = {"amod", "compound", "nmod"}
_DENYING_FORMS = lexicon.NEGATIONS | {
    form + ending for form in lexicon.NEGATIVE_PREDICATES for ending in ("", "s", "d", "ed", "ing")
}


def is_negative(node: Node) -> bool:
    return node.form in lexicon.NEGATIONS or node.lemma in lexicon.NEGATIVE_PREDICATES


def is_hedge(node: Node) -> bool:
    if node.is_verb and node.lemma in lexicon.HEDGING_VERBS:
        return True
    return node.form in lexicon.HEDGES and not node.is_noun


class Guard:
    def __init__(
        self, sentence: Sentence, marks: Punctuation, style: Style, keep: Iterable[Phrase] = ()
    ) -> None:
        self._sentence, self._marks = sentence, marks
        self._is_strict = style is Style.CONCISE
        kept = [span for phrase in keep for span in _occurrences(sentence.forms, phrase)]
        self.kept = {at for span in kept for at in span}
        self.names = {node.at for node in sentence.nodes if _is_name(node)}
        self.numbers = {node.at for node in sentence.nodes if lexicon.is_number(node.form)}
        wholes = [*kept, *sentence.written_words, *self._names_and_numbers()]
        self._joints = {at for span in wholes for at in span[1:]}
        self._scopes = {node.at: _scope(node) for node in sentence.nodes if self._qualifies(node)}
        self._reversers = list(self._find_reversers())

    def allows_cut(self, option: Option) -> bool:
        """A negation or a hedge goes only together with what it qualifies."""
        removed = set(option.removed)
        return self._respects_wholes(option, removed) and all(
            scope in removed for at, scope in self._scopes.items() if at in removed
        )

    def allows_paraphrase(self, option: Option) -> bool:
        removed = set(option.removed)
        before = [self._sentence.forms[at] for at in sorted(removed)]
        after = [word.form for word in option.added]
        hedges_before, hedges_after = (set(each) & lexicon.HEDGES for each in (before, after))
        abbreviates = self._abbreviates(option)
        return (
            self._respects_wholes(option, removed)
            and (abbreviates or removed.isdisjoint(self.names))
            and _numbers(before) == _numbers(after)
            and _denials(before) == _denials(after)
            and bool(hedges_before) <= bool(hedges_after)
            and not any(form in "()[]{}\"'" for form in after)
            and not (option.reorders and self._moves_a_qualifier(option))
        )

    def is_restriction(self, node: Node) -> bool:
        """Whether the sentence would claim more without this phrase.

        "It did not cut deaths by half" does not entail "It did not cut deaths".
        """
        for each in (node, *node.ancestors()):
            if self._marks.sets_off(each) or _stands_alone(each):
                return False
            if any(each.head is scope and at < node.at for at, scope in self._reversers):
                return True
        return False

    def _qualifies(self, node: Node) -> bool:
        if node.at in self.names and node.entity:
            return False
        return is_negative(node) or is_hedge(node) or node.form in lexicon.NEGATIVE_MODIFIERS

    def _find_reversers(self) -> Iterator[tuple[int, Node]]:
        """Words that reverse entailment, each with the head of the phrase where it does so."""
        for node in self._sentence.nodes:
            if node.form in lexicon.NEGATIONS and self._sentence.form(node.at + 1) != "only":
                is_head = node.relation == "prep" or node.form == "unable"
                yield node.at, node if is_head else _predicate(node)
            elif not self._is_strict:
                continue
            elif is_negative(node):
                yield node.at, node
            elif node.form in ("if", "unless", "only", "few"):
                yield node.at, node.head
            elif node.form in lexicon.RESTRICTORS or node.tag in ("JJS", "RBS"):
                yield node.at, next((each for each in node.ancestors() if each.is_noun), node)

    def _respects_wholes(self, option: Option, removed: set[int]) -> bool:
        if not (removed.isdisjoint(self.kept) and self._marks.is_balanced(removed)):
            return False
        if not all(map(self._marks.is_balanced, option.gaps if option.reorders else ())):
            return False
        line = [option.span.start - 1, *option.output(), option.span.stop]
        for left, right in pairwise(line):
            if isinstance(left, int) and right == left + 1:
                continue
            if right in self._joints or (isinstance(left, int) and left + 1 in self._joints):
                return False
        return True

    def _moves_a_qualifier(self, option: Option) -> bool:
        return any(is_negative(node) for node in self._sentence[option.span])

    def _abbreviates(self, option: Option) -> bool:
        initials = [self._sentence.forms[at][0] for at in option.removed if at in self.names]
        added = [word.text.replace(".", "") for word in option.added]
        return len(initials) > 1 and "".join(initials).upper() in added

    def _names_and_numbers(self) -> Iterator[range]:
        nodes, start = self._sentence.nodes, 0
        for left, right in pairwise(nodes):
            if right.begins_entity or not right.entity:
                start = right.at
            pair = range(left.at, right.at + 1)
            if right.at > start and (self._is_strict or right.entity not in ("DATE", "TIME")):
                yield pair
            elif left.at in self.names and right.at in self.names:
                begins_another = right.begins_entity and right.entity in ("PERSON", "DATE")
                ends_date = left.entity == "DATE" and right.entity != "DATE"
                if self._is_strict or not (begins_another or ends_date):
                    yield pair
            elif (left.at in self.numbers and (right.at in self.numbers or left.head is right)) or (
                right.at in self.numbers and right.head is left
            ):
                yield pair


def _is_name(node: Node) -> bool:
    if node.tag.startswith("NNP") or (node.entity and node.entity not in _QUANTITIES):
        return node.text != node.form or node.is_noun
    return node.at > 0 and node.is_word and node.text[0].isupper() and node.tag[:2] in ("NN", "JJ")


def _predicate(node: Node) -> Node:
    """The nearest verb above, or the root."""
    return next((each for each in node.ancestors() if each.is_verb or each.is_root), node)


def _scope(node: Node) -> int:
    """The word that a negation or a hedge qualifies."""
    if node.relation == "mark" and node.head.relation == "advcl":
        return node.head.head.at
    if node.relation in _NOUN_MODIFIERS or node.form in lexicon.CONDITIONS:
        return node.head.at
    if node.is_noun or (node.is_verb and node.tag != "MD" and node.relation != "prep"):
        return node.at
    return _predicate(node).at


def _stands_alone(node: Node) -> bool:
    if node.relation == "conj":
        return bool(node.dependents(*SUBJECTS))
    opening = node.dependents("mark")[0].form if node.dependents("mark") else node.form
    return opening in ("after", "because", "although", "though", "while", "as", "following")


def _occurrences(forms: Phrase, phrase: Phrase) -> Iterator[range]:
    for at in range(len(forms) if phrase else 0):
        if forms[at : at + len(phrase)] == phrase:
            yield range(at, at + len(phrase))


def _numbers(forms: Collection[str]) -> Counter[str]:
    plain = " ".join(forms).replace("per cent", "%").replace("percent", "%").split()
    return Counter(filter(lexicon.is_number, plain))


def _denials(forms: Collection[str]) -> int:
    return sum(form in _DENYING_FORMS for form in forms)
