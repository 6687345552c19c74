"""What no edit may do: change polarity, certainty, a number or a name, or split a pair."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from streamer.compression import lexicon
from streamer.compression.choices import Style
from streamer.compression.options import Option
from streamer.compression.punctuation import Punctuation
from streamer.compression.sentence import SUBJECTS, Node, Sentence
from streamer.language_model.common_words import common_words
from streamer.text.tokens import Phrase

_QUANTITIES = {"CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "DATE", "TIME"}
_RATES = {"of", "per", "to", "from", "out", "more", "less"}
_NOUN_MODIFIERS = {"amod", "compound", "nmod"}
_DENYING_FORMS = lexicon.NEGATIONS | {
    form + ending for form in lexicon.NEGATIVE_PREDICATES for ending in ("", "s", "d", "ed", "ing")
}


def is_negative(node: Node) -> bool:
    return node.form in lexicon.NEGATIONS or node.lemma in lexicon.NEGATIVE_PREDICATES


def is_hedge(node: Node) -> bool:
    if node.is_verb and node.lemma in lexicon.HEDGING_VERBS:
        return True
    if node.is_noun:
        return node.lemma in lexicon.HEDGING_NOUNS and node.head.form in ("in", "under", "on")
    return node.form in lexicon.HEDGES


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
        wholes = [*kept, *sentence.written_words, *self._bound_pairs()]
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
        if self._qualifies_a_number(node):
            return True
        for each in (node, *node.ancestors()):
            if self._marks.sets_off(each) or _stands_alone(each):
                return False
            if any(each.head is scope and at < node.at for at, scope in self._reversers):
                return True
            if each.head.relation in ("ccomp", "relcl") and each.head.dependents(*SUBJECTS):
                return False  # deep in a clause of its own
        return False

    def _qualifies_a_number(self, node: Node) -> bool:
        """As do "about" before one, "per day" and "a day" after it, and "from 5" beside "to 9"."""
        sentence, head = self._sentence, node.head
        if head.tag in ("CD", "$") or head.form in ("%", "percent"):
            return node.at < head.at or node.form in _RATES or node.relation == "npadvmod"
        if node.relation == "advmod" and node.at < head.at:
            return node.extent.stop in self.numbers
        if node.relation == "npadvmod":
            return sentence.form(node.at - 1) in ("a", "an", "each", "every")
        ends = {each.form for each in head.dependents("prep") if self.numbers & set(each.extent)}
        return node.form == "per" or (node.form in ("from", "to") and {"from", "to"} <= ends)

    def _qualifies(self, node: Node) -> bool:
        if node.at in self.names and node.entity:
            return False
        if self._is_strict and node.form in lexicon.LIMITS:
            return True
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

    def _bound_pairs(self) -> Iterator[range]:
        for left, right in pairwise(self._sentence.nodes):
            if self._belong_together(left, right):
                yield range(left.at, right.at + 1)

    def _belong_together(self, left: Node, right: Node) -> bool:
        if left.form in lexicon.NEGATIONS and right.tag[:2] in ("RB", "DT", "PD"):
            return True  # "not only", "no longer", "not all"
        if left.form == "the":
            return False
        if right.entity and not right.begins_entity:
            return self._is_strict or right.entity not in ("DATE", "TIME") or right.tag == "CD"
        if left.at in self.names and right.at in self.names:
            # A headline may part a title from a person, and a name from another.
            is_another = right.entity in ("PERSON", "DATE") or bool(left.entity and right.entity)
            is_title = left.form in common_words() and not left.entity and bool(right.entity)
            return self._is_strict or not (
                is_another or is_title or left.entity in ("DATE", "NORP", "GPE")
            )
        if left.at in self.numbers:
            return right.at in self.numbers or left.head is right
        return right.at in self.numbers and right.head is left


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
    if node.relation == "advmod" and not node.head.is_verb and node.form not in lexicon.NEGATIONS:
        return node.head.at
    if (node.is_noun and not is_hedge(node)) or (
        node.is_verb and node.tag != "MD" and node.relation != "prep"
    ):
        return node.at
    return (node.head if node.relation in ("aux", "neg") else _predicate(node)).at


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
