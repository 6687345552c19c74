"""Cuts a sentence down to one bare clause, which another report can confirm or deny as a whole."""

from collections.abc import Iterator

from streamer.text.inflections import base_forms
from streamer.text.negations_and_numbers import NEGATIONS
from streamer.text.parsed import SUBJECTS, Sentence, Span, TreeNode
from streamer.text.word_classes import WordClass, classes_of
from streamer.text.word_lists import word_set

_OBJECTS = word_set("dobj attr acomp oprd xcomp ccomp")
_NEEDED = (
    SUBJECTS
    | _OBJECTS
    | word_set("aux auxpass neg prt dative agent pobj pcomp det nummod quantmod case mark")
)
_FORMS_OF_BE = word_set("am is are was were")
_DOES = {"VBD": "did", "VBN": "did", "VBZ": "does"}
_SAYING = word_set(
    "say says said told tells announced announces reported reports according confirmed added "
    "showed shows show found ruled concluded wrote stated"
)


def main_clause(sentence: Sentence) -> list[TreeNode]:
    """Returns who did what, without the details, and without the "police said" around it."""
    verb = sentence.top_down[0]
    while verb.form in _SAYING and (said := list(filter(_is_clause, verb.dependents("ccomp")))):
        verb = said[0]
    return _bare(verb, set(), with_conjuncts=True)


def clause_around(sentence: Sentence, span: Span) -> list[TreeNode]:
    """Returns the smallest bare clause that holds a span."""
    last = sentence.nodes[span.end - 1]
    path = [last, *last.ancestors()]
    verb = next((each for each in path[1:] if _is_clause(each)), path[-1])
    kept = {*sentence[range(*span)], *path[: path.index(verb)]}
    return _bare(verb, kept, with_conjuncts=False)


def spell(sentence: Sentence, words: list[TreeNode], swap: tuple[Span, str] | None = None) -> str:
    """Writes a clause as a sentence, with other words in place of a span if `swap` gives them."""
    span, replacement = swap or (Span(-1, -1), "")
    text, previous = "", -2
    for word in words:
        if word.at not in span.indices[1:]:
            text += sentence.space_before(word.at) if word.at == previous + 1 else " "
            text += replacement if word.at == span.start else word.text
        previous = word.at
    text = text.strip()
    return f"{text[:1].upper()}{text[1:]}."


def spell_denial(sentence: Sentence, words: list[TreeNode]) -> str:
    """Writes the opposite of a clause, by taking out its negation or by putting one in."""
    verb = next((word for word in words if word.is_root or word.head not in words), None)
    if verb is None:
        return spell(sentence, words)
    if negations := verb.dependents("neg"):
        return spell(sentence, [word for word in words if word not in negations])
    first = next(iter(verb.dependents("aux", "auxpass")), verb)
    takes_not = first is not verb or verb.form in _FORMS_OF_BE
    denied = f"{first.text} not" if takes_not else f"{_DOES.get(verb.tag, 'do')} not {_base(verb)}"
    return spell(sentence, words, (Span(first.at, first.at + 1), denied))


def _base(verb: TreeNode) -> str:
    bases = [] if verb.tag in ("VB", "VBP") else base_forms(verb.form)[1:]
    return next((each for each in bases if WordClass.VERB in classes_of(each)), verb.form)


def _is_clause(verb: TreeNode) -> bool:
    return verb.is_verb and verb.relation != "relcl" and bool(verb.dependents(*SUBJECTS))


def _bare(verb: TreeNode, kept: set[TreeNode], *, with_conjuncts: bool) -> list[TreeNode]:
    def is_needed(word: TreeNode) -> bool:
        head = word.head
        if word in kept or word.form in NEGATIONS or word.form in ("-", "$"):
            return word.form != "-" or head.relation == "compound" or head in kept
        if word.relation in ("conj", "cc"):
            has_kept = not kept.isdisjoint(head.children)
            return has_kept or (with_conjuncts and head is verb)
        if word.relation in ("prep", "advmod"):
            completes = head.is_verb and not head.dependents(*_OBJECTS)
            return word.form == "of" or (completes and word is head.first_after)
        if word.relation in ("compound", "amod", "poss", "nmod"):
            # A title or a long description is seldom in the other report.
            is_title = head.entity == "PERSON" and word.entity != "PERSON"
            return not is_title and (word.relation != "amod" or word.at == head.at - 1)
        return word.relation in _NEEDED and not (word.relation == "mark" and head is verb)

    def subtree(word: TreeNode) -> Iterator[TreeNode]:
        waiting = [word]
        while waiting:
            yield (word := waiting.pop())
            waiting += filter(is_needed, word.children)

    return sorted(subtree(verb), key=lambda word: word.at)
