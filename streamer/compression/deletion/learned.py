"""Cuts from one word to a later one that the model would join, whatever the parse says."""

from collections.abc import Container, Iterator
from itertools import takewhile

import numpy as np

from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.regularity import broken_links
from streamer.compression.options import Option, cut
from streamer.compression.punctuation import STOPS, Punctuation
from streamer.compression.safety.qualifiers import has_a_condition
from streamer.compression.sentence import Node, Sentence

LEARNED = "words that editors drop"

_LEAST_SEAM = 0.001
# The chance that an output of the wanted length has this very cut.
_OVERRULES_THE_PARSE = 0.01
# The links that the parser gets wrong in news, in titles and datelines above all.
_OFTEN_MISREAD = {
    *("nsubj", "nsubjpass", "dobj", "ccomp", "prep", "advmod"),
    *("acl", "relcl", "amod", "compound", "det", "nmod", "npadvmod", "nummod"),
}
_SEAMS_A_WORD = 8


def learned_cuts(
    sentence: Sentence,
    marks: Punctuation,
    survival: Survival,
    rule_starts: Container[int],
) -> Iterator[Option]:
    """Each holds on to the word after it, unless a paraphrase may start there.

    Two that touched would join words that neither was judged on.
    """
    may_overrule = not has_a_condition(sentence)  # whose parts the guard knows by the parse alone
    for left, chance in [(-1, 1.0), *((n.at, survival.chance[n.at]) for n in sentence.words)]:
        seams = np.exp(survival.next_word[left])
        for right in np.argsort(-seams)[:_SEAMS_A_WORD].tolist():
            between = range(left + 1, right)
            words = sum(node.is_spoken for node in sentence[between])
            if not 0 < words < len(sentence.words) or seams[right] < _LEAST_SEAM:
                continue
            broken = list(broken_links(sentence, left, right))
            is_likely = may_overrule and chance * seams[right] > _OVERRULES_THE_PARSE
            if not broken or (is_likely and all(map(_is_often_misread, broken))):
                option = cut_between(sentence, marks, left, right, holds=right not in rule_starts)
                option.features["irregular"] = float(bool(broken))
                yield option


def _is_often_misread(node: Node) -> bool:
    completes_be = node.head.lemma == "be" and node is node.head.first_after
    return node.relation in _OFTEN_MISREAD and not completes_be


def cut_between(
    sentence: Sentence, marks: Punctuation, left: int, right: int, *, holds: bool
) -> Option:
    held = [right] if holds and right < len(sentence) else []
    kept = _marks_that_stay(sentence, marks, range(left + 1, right))
    return cut(range(left + 1, right + len(held)), LEARNED, *kept, *held)


def _marks_that_stay(sentence: Sentence, marks: Punctuation, between: range) -> list[int]:
    """Of the separators, rendering later drops those that have nothing left to separate."""

    def is_sign(at: int) -> bool:
        is_mark = marks.is_separator(at) or at in partners or sentence.forms[at] in STOPS
        return not (is_mark or sentence.nodes[at].is_spoken or sentence.forms[at] in "-/")

    partners = marks.pairs | marks.closers
    endings = takewhile(lambda at: is_sign(at) and not sentence.space_before(at), between)
    openings = takewhile(
        lambda at: is_sign(at) and not sentence.space_before(at + 1), between[::-1]
    )
    attached = {*endings, *openings}
    stops = [at for at in between if at > sentence.words[-1].at and sentence.forms[at] in STOPS]
    return [
        at
        for at in between
        if at in attached
        or at in stops[-1:]
        or (at in marks.unpaired and not sentence.nodes[at].is_spoken)
        or (partners.get(at, at) not in between and sentence.forms[at] in "\"'")
        or any(owner not in between for owner in marks.owners.get(at, ()))
    ]
