"""Proposes cuts between two words that the deletion model would join, even against the parse."""

from collections.abc import Container, Iterator
from itertools import takewhile

import numpy as np

from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.regularity import broken_links
from streamer.compression.options import EditOption, cut
from streamer.compression.punctuation import STOPS, Punctuation
from streamer.compression.style import Style
from streamer.text.parsed import Sentence, TreeNode

LEARNED = "words that editors drop"

_LEAST_SEAM = 0.001
_SEAMS_A_WORD = 8
# A cut is proposed if an output of the wanted length has it with the first chance below. With the
# second it overrules the parse, which is often wrong in news, above all in titles and datelines.
_LEAST_CHANCE = {Style.CONCISE: 0.02, Style.HEADLINE: 0.0}
_OVERRULING_CHANCE = {Style.CONCISE: 0.3, Style.HEADLINE: 0.01}


def learned_cuts(
    sentence: Sentence,
    marks: Punctuation,
    survival: Survival,
    style: Style,
    rule_starts: Container[int],
) -> Iterator[EditOption]:
    """Yields the cuts that the deletion model finds likely.

    Each cut's span includes the word after it, unless a paraphrase may start there. That keeps two
    cuts from touching, which would join two words that the model never judged together.
    """
    for left, stays in [(-1, 1.0), *((n.at, survival.chance[n.at]) for n in sentence.words)]:
        seams = np.exp(survival.next_word[left])
        for right in np.argsort(-seams)[:_SEAMS_A_WORD].tolist():
            chance = stays * seams[right]
            if seams[right] < _LEAST_SEAM or chance < _LEAST_CHANCE[style]:
                break
            words = sum(node.is_spoken for node in sentence.nodes[left + 1 : right])
            if not 0 < words < len(sentence.words):
                continue
            broken = list(broken_links(sentence, left, right))
            overrules = chance > _OVERRULING_CHANCE[style]
            is_last = right == len(sentence)
            if not broken or (overrules and not any(_strands(n, left, is_last) for n in broken)):
                option = cut_between(sentence, marks, left, right, holds=right not in rule_starts)
                option.features["irregular"] = float(bool(broken))
                yield option


def _strands(node: TreeNode, left: int, is_last: bool) -> bool:
    """Whether deleting this phrase leaves the verb before the cut plainly unfinished."""
    verb = node.head
    follows_it = verb.at == left and verb.is_verb and node is verb.first_after
    return follows_it and (is_last or node.relation == "dobj" or verb.lemma == "be")


def cut_between(
    sentence: Sentence, marks: Punctuation, left: int, right: int, *, holds: bool
) -> EditOption:
    held = [right] if holds and right < len(sentence) else []
    kept = _marks_that_stay(sentence, marks, range(left + 1, right))
    return cut(range(left + 1, right + len(held)), LEARNED, *kept, *held)


def _marks_that_stay(sentence: Sentence, marks: Punctuation, between: range) -> list[int]:
    """Lists the punctuation inside a cut that the remaining text may need.

    Rendering later drops the commas and dashes that have nothing left to separate.
    """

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
