"""Gathers the deletions, called cuts, that leave a sentence grammatical and true."""

from collections.abc import Container, Iterator

from streamer.compression import lexicon
from streamer.compression.deletion.ellipsis import ellipses
from streamer.compression.deletion.learned import learned_cuts
from streamer.compression.deletion.lists import shorter_lists
from streamer.compression.deletion.model import Survival
from streamer.compression.deletion.modifiers import optional_modifiers
from streamer.compression.options import EditOption, cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.safety.guard import MeaningGuard
from streamer.compression.style import Style
from streamer.text.parsed import SUBJECTS, Sentence


def find_cuts(
    sentence: Sentence,
    marks: Punctuation,
    guard: MeaningGuard,
    survival: Survival,
    style: Style,
    rule_starts: Container[int],
) -> list[EditOption]:
    """Lists the safe cuts that the parse or the deletion model proposes.

    The headline style uses only the model's, because it reads news better than the parser does.
    """

    def words(option: EditOption) -> tuple[int, ...]:
        return tuple(at for at in option.removed if sentence.nodes[at].is_spoken)

    parsed = _parsed_cuts(sentence, marks, guard, survival) if style is Style.CONCISE else ()
    named: dict[object, EditOption] = {}
    for option in filter(guard.allows_cut, parsed):
        named.setdefault((option.span, option.target), option)
    # A cut's name is a feature, so the model's copy of a parsed cut would avoid that weight.
    known = {words(each) for each in named.values() if not each.features.get("last_resort")}
    learned = learned_cuts(sentence, marks, survival, style, rule_starts)
    return [*named.values(), *(o for o in learned if words(o) not in known and guard.allows_cut(o))]


def _parsed_cuts(
    sentence: Sentence, marks: Punctuation, guard: MeaningGuard, survival: Survival
) -> Iterator[EditOption]:
    yield from _parentheses(sentence, marks)
    yield from ellipses(sentence)
    yield from optional_modifiers(sentence, marks, guard, survival)
    yield from shorter_lists(sentence, marks, guard)
    yield from _second_clause(sentence)


def _parentheses(sentence: Sentence, marks: Punctuation) -> Iterator[EditOption]:
    for opener, closer in marks.pairs.items():
        is_aside = sentence.forms[opener] == "(" and sentence.space_before(opener)
        if is_aside and sentence.top_down[0].at not in range(opener, closer):
            yield cut(range(opener, closer + 1), "parenthesis")


def _second_clause(sentence: Sentence) -> Iterator[EditOption]:
    """Proposes to cut a second main clause that follows a semicolon or a bare comma.

    The parser makes that clause the root, and the first clause its dependent.
    """
    root = sentence.top_down[0]
    reports = root.lemma in lexicon.REPORTING_VERBS | lexicon.HEDGING_VERBS
    is_spliced = not reports and root.dependents(*SUBJECTS) and root.dependents("dobj", "prep")
    for first in root.dependents("ccomp"):
        stop = first.extent.stop
        is_whole = first.extent.start == 0 and first.dependents(*SUBJECTS) and first.is_finite
        is_parted = sentence.form(stop) == ";" or (sentence.form(stop) == "," and is_spliced)
        if is_whole and is_parted and not first.dependents("mark"):
            yield cut(range(stop, root.extent.stop), "second clause")
