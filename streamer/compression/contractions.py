"""Proposes contractions, which save a word and lose nothing.

They are written as code because the parliamentary records that the default grammar comes from hold
too few of them.
"""

from collections.abc import Iterator
from itertools import pairwise

from streamer.compression.options import EditOption, NewWord
from streamer.compression.request import EditKind
from streamer.text.parsed import SUBJECTS, Sentence, TreeNode
from streamer.text.word_lists import word_set

CONTRACTION = "contraction"

_TAKING_NOT = word_set("do does did is are was were has have had will would could should")
_SINGULARS, _PLURALS = ("it", "he", "she"), ("we", "you", "they")
_ENDINGS = {
    ("i", "am"): "'m",
    **{(pronoun, "is"): "'s" for pronoun in (*_SINGULARS, "that", "there")},
    **{(pronoun, "are"): "'re" for pronoun in _PLURALS},
    **{(pronoun, "have"): "'ve" for pronoun in ("i", *_PLURALS)},
    **{(pronoun, "has"): "'s" for pronoun in _SINGULARS},
    **{(pronoun, "will"): "'ll" for pronoun in ("i", *_SINGULARS, *_PLURALS)},
    **{(pronoun, "would"): "'d" for pronoun in ("i", "he", "she", *_PLURALS)},
}


def contractions(sentence: Sentence) -> Iterator[EditOption]:
    for first, second in pairwise(sentence.nodes[:-1]):
        ending = _negation(first, second) or _verb_ending(first, second)
        if ending and second.text == second.form and sentence.nodes[second.at + 1].is_word:
            stem = NewWord("wo", "wo", is_attached=False) if first.form == "will" else first.at
            target = stem, NewWord(ending, ending, is_attached=True)
            span = range(first.at, second.at + 1)
            # A "not" that is spelt out is harder to miss.
            features = {CONTRACTION: 1.0, "last_resort": float(ending == "n't")}
            yield EditOption(EditKind.PARAPHRASE, span, target, CONTRACTION, features)


def _negation(verb: TreeNode, word: TreeNode) -> str | None:
    """Returns the ending "n't", if the word is a "not" that can join the verb before it.

    It cannot in "the aim is not to win", where "not" may go with what follows.
    """
    is_auxiliary = verb.relation in ("aux", "auxpass") or verb.lemma == "be"
    denies_it = word.form == "not" and word.head in (verb, verb.head) and word.relation == "neg"
    return "n't" if verb.form in _TAKING_NOT and is_auxiliary and denies_it else None


def _verb_ending(pronoun: TreeNode, verb: TreeNode) -> str | None:
    """Returns the short form of a verb after its pronoun, such as "'s", if it may be used here.

    It may not in "how good it is now", where nothing after the verb completes it.
    """
    later = [each for each in verb.dependents("attr", "acomp") if each.at > verb.at]
    leads_on = verb.relation in ("aux", "auxpass") or (verb.lemma == "be" and later)
    is_denied = verb.lemma != "be" and verb.head.dependents("neg")  # "we'll not"
    # "He's sent" would read as "he is sent".
    is_unclear = verb.form == "has" and not verb.head.dependents("dobj", "auxpass", "attr", "acomp")
    is_fit = leads_on and pronoun.relation in SUBJECTS and not (is_denied or is_unclear)
    return _ENDINGS.get((pronoun.form, verb.form)) if is_fit else None
