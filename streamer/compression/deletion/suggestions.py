"""For headlines: cuts that the rules of grammar would refuse, where the model expects them.

The parser misreads news often, and the model has learned how.
"""

from collections.abc import Iterator

from streamer.compression.deletion.model import Survival
from streamer.compression.options import Option, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.safety.guard import Guard
from streamer.compression.sentence import SUBJECTS, Node, Sentence

_LEAST_CHANCE = 0.15
_NEVER_ALONE = SUBJECTS | {
    *("acomp", "attr", "ccomp", "dobj", "oprd", "pcomp", "pobj", "xcomp"),
    *("aux", "auxpass", "case", "cc", "conj", "det", "neg", "nummod", "prt", "punct", "quantmod"),
}
_MOVABLE = {"prep", "advcl", "npadvmod", "agent"}


def suggested_cuts(
    sentence: Sentence, marks: Punctuation, guard: Guard, survival: Survival
) -> Iterator[Option]:
    for node in sentence.top_down[1:]:
        if not node.extent or 1 - survival.with_head[node.at] < _LEAST_CHANCE:
            continue
        span = marks.enclose(node.extent)
        if node.head.at in span or guard.is_restriction(node):
            continue
        if _is_removable(node):
            yield cut(marks.with_separators(span), "unusual cut")
        if node.relation in _MOVABLE and node.at > node.head.at:
            for inner in sentence[node.extent]:
                if _can_move_up(inner, node):
                    yield cut(range(span.start, inner.extent.start), "phrase before another")
    yield from _leading_modifiers(sentence)


def _is_removable(node: Node) -> bool:
    if node.relation in SUBJECTS:
        return len(node.head.dependents(*SUBJECTS)) > 1
    if node.relation == "mark":
        return node.form == "that" and node.head.relation == "ccomp"
    return node.relation not in _NEVER_ALONE


def _can_move_up(inner: Node, outer: Node) -> bool:
    """ "At home" in "spoke about the economy at home"."""
    is_last = inner.extent.stop == outer.extent.stop and inner.extent.start > outer.at + 1
    return is_last and inner.relation in _MOVABLE and inner.form != "of"


def _leading_modifiers(sentence: Sentence) -> Iterator[Option]:
    """Runs of words before a noun, whatever the parser made of them: "Big Bang Theory" star."""
    for noun in sentence.nodes:
        if not noun.is_noun or noun.relation in ("compound", "nmod"):
            continue
        determiners = [
            each for each in noun.dependents("det", "poss", "nummod") if each.at < noun.at
        ]
        start = max((each.extent.stop for each in determiners), default=noun.extent.start)
        for stop in range(start + 2, noun.at + 1):
            if sentence.nodes[stop].is_word and sentence.nodes[stop].tag[0] in "NJ":
                yield cut(range(start, stop), "words before a noun")
