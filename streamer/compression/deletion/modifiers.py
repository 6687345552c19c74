"""Proposes to cut the modifiers that their head words can do without."""

from collections.abc import Iterator
from math import log

from streamer.compression import lexicon
from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.regularity import is_regular
from streamer.compression.options import EditOption, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.safety.constructions import INVERTING
from streamer.compression.safety.guard import MeaningGuard
from streamer.models.language_model.model import shipped_language_model
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode

_NAMES = {
    "acl": "clause on a noun",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "agent": "agent",
    "amod": "adjective",
    "appos": "apposition",
    "compound": "noun modifier",
    "intj": "interjection",
    "nmod": "noun modifier",
    "npadvmod": "adverbial phrase",
    "parataxis": "aside",
    "poss": "possessor",
    "prep": "prepositional phrase",
    "relcl": "relative clause",
}
_BEFORE_NOUNS = {"amod", "compound", "nmod", "poss"}
_COMPLEMENTS = ("dobj", "attr", "acomp", "ccomp", "xcomp", "oprd")
# A modifier that seems needed may be cut, at a cost, if editors keep it less often than this.
_LAST_RESORT = 0.9
_LEAST_SEAM = log(0.02)
# A word that follows its head this often is required by it, as "on" is by "depend".
_SELECTION = log(0.25)
_SET_PHRASE = log(0.1)


def optional_modifiers(
    sentence: Sentence, marks: Punctuation, guard: MeaningGuard, survival: Survival
) -> Iterator[EditOption]:
    after_head = shipped_language_model().log_probs([(n.head.form, n.form) for n in sentence.nodes])
    attractions = after_head - shipped_language_model().log_probs(
        [(form,) for form in sentence.forms]
    )
    for node in sentence.nodes:
        if node.relation not in _NAMES or not node.extent:
            continue
        span = marks.enclose(node.extent)
        if not _is_subtree(sentence, node, span) or _is_needed_anywhere(sentence, node):
            continue
        is_doubtful = False
        if not marks.sets_off(node) or node.relation in _BEFORE_NOUNS:
            is_selected = node.at > node.head.at and after_head[node.at] > _SELECTION
            is_selected |= node.at == node.head.at - 1 and _is_a_set_phrase(node)
            is_doubtful = _is_needed(sentence, node)
            is_last_resort = survival.with_head[node.at] < _LAST_RESORT
            is_last_resort &= _leaves_a_noun_phrase(node) or _reads_on(sentence, survival, node)
            if is_selected or guard.is_restriction(node) or (is_doubtful and not is_last_resort):
                continue
        span = marks.with_separators(span)
        if node.relation in _BEFORE_NOUNS and _follows_a_sister(sentence, node, span):
            span = range(span.start - 1, span.stop)
        option = cut(span, _NAMES[node.relation])
        option.features["last_resort"] = float(is_doubtful)
        if node.at > node.head.at and not marks.sets_off(node):
            option.features["attraction"] = max(float(attractions[node.at]) - 1, 0)
            option.features["first_after_head"] = float(node is node.head.first_after)
        yield option


def _reads_on(sentence: Sentence, survival: Survival, node: TreeNode) -> bool:
    """Whether the parse and the model agree that a phrase after a noun or a verb can be cut."""
    if node.at < node.head.at or not (node.head.is_noun or node.head.dependents(*SUBJECTS)):
        return False
    if node.form in lexicon.NEEDED_MODIFIERS:
        return False
    left, right = sentence.words_around(node.extent)
    return survival.next_word[left, right] > _LEAST_SEAM and is_regular(sentence, left, right)


def _is_a_set_phrase(modifier: TreeNode) -> bool:
    """Whether a noun often comes with this modifier, as in "human being" or "nuclear weapons"."""
    noun = modifier.head.form
    first, then, alone = shipped_language_model().log_probs(
        [(modifier.form,), (modifier.form, noun), (noun,)]
    )
    return bool(modifier.head.is_noun and first + then - alone > _SET_PHRASE)


def _leaves_a_noun_phrase(node: TreeNode) -> bool:
    """Whether cutting the modifier leaves a whole noun phrase, even a vague one.

    For example, "the signing of the contract" leaves "the signing".
    """
    head = node.head
    is_complete = head.tag == "NNS" or (head.is_noun and bool(head.dependents("det", "poss")))
    return (
        is_complete
        and head.lemma not in lexicon.INCOMPLETE_NOUNS
        and node.relation in ("prep", "amod", "compound")
        and node.form not in {*lexicon.NEEDED_MODIFIERS, "than", "between"}
        and node.tag not in ("JJR", "JJS")
    )


def _is_subtree(sentence: Sentence, node: TreeNode, span: range) -> bool:
    words = (each for each in sentence[span] if each.is_word and each is not node)
    return node.head.at not in span and all(each.head.at in span for each in words)


def _follows_a_sister(sentence: Sentence, node: TreeNode, span: range) -> bool:
    """Whether another modifier and a comma come first, as before "red" in "a big, red car"."""
    return sentence.form(span.start - 1) == "," and node.head.extent.start < span.start - 1


def _is_needed_anywhere(sentence: Sentence, node: TreeNode) -> bool:
    """Whether a modifier must stay even when commas set it off."""
    if node.form in lexicon.PARTICLES and node.extent.stop == node.at + 1 > node.head.at:
        return True
    if sentence.form(node.extent.start - 1) == ":":
        return True
    if node.relation == "advcl" and node.at < node.head.at and node.tag == "VB":
        return not node.dependents("aux")  # "Should it rain", "Be it so"
    if node.is_verb and node.dependents("aux") and not node.dependents("mark"):
        opening = sentence.nodes[node.extent.start]
        if opening.form in INVERTING:
            return True
    if any(each.form in ("respectively", "between") for each in node.head.children):
        return node.relation == "appos"
    attributes = node.form == "according" or (
        node.relation in ("parataxis", "advcl") and node.lemma in lexicon.REPORTING_VERBS
    )
    if node.relation == "parataxis" and node.lemma not in lexicon.REPORTING_VERBS:
        return node.is_verb and not node.dependents("dobj", "attr", "acomp", "prep")
    return attributes


def _is_needed(sentence: Sentence, node: TreeNode) -> bool:
    head, relation = node.head, node.relation
    if head.relation in ("prep", "agent") and node.at > head.at:
        return not any(each.at < node.at for each in head.dependents("pobj", "pcomp"))
    if relation in _BEFORE_NOUNS:
        contrasts = sum(each.lemma == head.lemma for each in sentence.nodes) > 1
        return contrasts or _is_needed_before_noun(node)
    if relation == "advmod" and node.form in lexicon.NEEDED_MODIFIERS:
        return True
    if node.form == "than":
        return True
    if relation == "npadvmod" and head.tag[:2] in ("JJ", "RB", "IN"):
        return True  # "years" in "years ago"
    if node.at < head.at:
        return node.tag == "WRB" or _inverts(node) or _leads_a_clause(sentence, node)
    if head.is_verb:
        return _is_needed_after_verb(node)
    if head.tag.startswith(("JJ", "RB", "DT", "PRP", "W")):
        return True
    if node is not head.first_after:
        return False
    is_defined = any(each.form in ("the", "those") for each in head.children)
    is_defined &= not head.dependents("amod", "compound") and relation in ("relcl", "acl")
    return (
        head.lemma in lexicon.INCOMPLETE_NOUNS
        or node.form in ("of", "between")
        or is_defined
        or head.relation == "attr"
        or (head.relation in SUBJECTS and not head.dependents("det", "poss"))
    )


def _is_needed_before_noun(node: TreeNode) -> bool:
    head = node.head
    if not head.is_noun or node.at > head.at or node.relation == "poss":
        return True
    return (
        node.form in lexicon.NEEDED_MODIFIERS
        or node.tag in ("JJR", "JJS")
        or head.lemma in lexicon.INCOMPLETE_NOUNS
        or (head.relation == "attr" and not any(each.at > head.at for each in head.children))
    )


def _is_needed_after_verb(node: TreeNode) -> bool:
    verb = node.head
    has_complement = bool(verb.dependents(*_COMPLEMENTS))
    completes_verb = node is verb.first_after and not has_complement
    is_incomplete = verb.lemma in lexicon.INCOMPLETE_VERBS
    is_embedded = verb.relation in ("acl", "amod", "prep", "relcl")
    is_bare = not verb.dependents(*SUBJECTS, "aux")
    if completes_verb and (is_incomplete or is_embedded or is_bare or verb.dependents("prt")):
        return True
    if node is not next(
        (each for each in verb.dependents("prep", "agent") if each.at > verb.at), None
    ):
        return False
    if any(each.tag == "NN" and not (each.children or each.entity) for each in node.children):
        return True  # "under control", "in mind"
    if has_complement:
        return is_incomplete and node.form in ("as", "into", "to", "from", "with", "of", "on")
    return node.relation == "prep" and (is_incomplete or node.form not in lexicon.CIRCUMSTANCES)


def _inverts(node: TreeNode) -> bool:
    """Whether the phrase puts the verb before its subject, as in "Among them were two children"."""
    subjects = node.head.dependents(*SUBJECTS)
    verbs = [node.head, *node.head.dependents("aux", "auxpass")]
    return bool(subjects) and min(each.at for each in verbs) < subjects[0].at


def _leads_a_clause(sentence: Sentence, node: TreeNode) -> bool:
    """Whether the phrase holds the word that opens its clause, as "in which" does."""
    return node.relation != "advcl" and any(each.tag[0] == "W" for each in sentence[node.extent])
