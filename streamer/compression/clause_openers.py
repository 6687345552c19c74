"""Tells when a clause needs the "that", "who" or "which" that opens it."""

from streamer.compression.options import EditOption
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode
from streamer.text.tokens import is_word
from streamer.text.word_classes import WordClass, classes_of

_LINKING = (WordClass.FUNCTION, WordClass.PARTICLE, WordClass.ADVERB)


def needed_opener(sentence: Sentence, option: EditOption) -> TreeNode | None:
    """Finds an opener that the option removes, and without which its clause reads differently."""
    for node in (sentence.nodes[at] for at in option.removed):
        if node.form == "that" and (node.relation == "mark" or node.tag == "IN"):
            is_led_into = _is_led_into(sentence, option, node)
            if is_led_into and _opens_before_its_subject(sentence, option, node):
                return node
        elif _reduces_its_clause(option, node) and (
            _has_a_second_verb(option, node.head) or _would_describe_the_subject(sentence, node)
        ):
            return node
    return None


def _opens_before_its_subject(sentence: Sentence, option: EditOption, that: TreeNode) -> bool:
    """Such an opening would join the verb before it: "said [that] during the talks he lied"."""
    subject = {at for each in that.head.dependents(*SUBJECTS) for at in each.extent}
    if subject and subject.issubset(option.removed):
        return False
    kept = (each.at for each in sentence.words if each.at not in option.removed)
    opening = next((at for at in kept if at > that.at), None)
    return opening is not None and opening not in subject


def _is_led_into(sentence: Sentence, option: EditOption, that: TreeNode) -> bool:
    """Whether another clause would run on into this one, as none does after "and" or "if"."""
    if option.added:
        form = option.added[-1].form
        return is_word(form) and classes_of(form)[0] not in _LINKING
    kept = [each for each in sentence.nodes[: that.at] if each.at not in option.removed]
    return bool(kept) and kept[-1].is_word and kept[-1].tag != "CC"


def _reduces_its_clause(option: EditOption, node: TreeNode) -> bool:
    """Whether the option leaves only a participle of this pronoun's clause: "[who was] born"."""
    verb = node.head
    return (
        node.tag in ("WP", "WDT")
        and node.relation in SUBJECTS
        and verb.relation == "relcl"
        and not option.added
        and verb.at not in option.removed
        and verb.head.at not in option.removed
        and any(each.at in option.removed for each in verb.dependents("aux", "auxpass"))
    )


def _has_a_second_verb(option: EditOption, verb: TreeNode) -> bool:
    """That verb would lose its subject, as in "[who was] born in Ohio but grew up in Peru"."""
    later = (each for each in verb.dependents("conj") if each.at not in option.removed)
    return any(each.is_finite and not each.dependents(*SUBJECTS) for each in later)


def _would_describe_the_subject(sentence: Sentence, pronoun: TreeNode) -> bool:
    """After a comma a participle does so, as in "Ann met Bea, [who was] dressed in red"."""
    person = pronoun.head.head
    is_subject = any(each.relation in SUBJECTS for each in (person, *person.ancestors()))
    return pronoun.form == "who" and sentence.form(pronoun.at - 1) == "," and not is_subject
