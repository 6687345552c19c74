"""Mends the text outside noun phrases, where other translations agree word for word.

A replacement is proposed when two or more of them have the same other text between two words that
they share with the sentence.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from streamer.repair.content_words import LINKING_TAGS, stems_of
from streamer.repair.facts import restores_a_fact
from streamer.repair.phrases.fit import PAIRED_MARKS, as_written_in, brings_headline_case, structure
from streamer.repair.phrases.options import PhraseOption
from streamer.repair.rewriting import Replacement, alternatives, forms_after, gain
from streamer.repair.versions import Draft, Version, is_lone_slip
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import Phrase, is_word

_MARGIN = 0.005
_LONGEST = 10
_MOST_GAPS = 3
_MOST_WORDS_LOST = 1


def propose_wordings(draft: Draft) -> list[Replacement]:
    """Proposes the wordings that other translations agree on, the best first."""
    sentence = draft.own.sentence
    found: dict[tuple[Span, Phrase], list[PhraseOption]] = {}
    for version in draft.parallel:
        for span, other in _differences(sentence, version.sentence):
            option = PhraseOption(version, other)
            found.setdefault((span, option.words), []).append(option)
    proposals = []
    for (span, _), backers in found.items():
        own = PhraseOption(draft.own, span)
        minority = 2 * len(backers) <= len(draft.translations)
        if len(backers) < 2 or (minority and _reshapes(own, backers[0])):
            continue
        if not (fitting := next((each for each in backers if _fits(own, each)), None)):
            continue
        rivals = [
            PhraseOption(each, at) for each in draft.translations if (at := _same_text(own, each))
        ]
        text = as_written_in(own, fitting)
        proposal = Replacement("wording", span, text, alternatives([*backers, *rivals]))
        margin = gain(draft, proposal)
        wins = margin > _MARGIN and _trust(backers) > _trust(rivals)
        after = forms_after(sentence, [proposal])
        lone = is_lone_slip(after, draft.parallel)
        wins &= draft.own.can_learn_from((each.version for each in backers), clear_case=lone)
        if wins or restores_a_fact(sentence.forms, after, draft.translated_forms):
            proposals.append((margin, proposal))
    return [proposal for _, proposal in sorted(proposals, key=lambda each: -each[0])]


def _differences(one: Sentence, other: Sentence) -> Iterator[tuple[Span, Span]]:
    """Yields the pairs of spans in which two sentences differ, neither of them empty.

    Each gap between shared words comes alone, and also joined with the next few gaps.
    """
    gaps, a, b = [], 0, 0
    for block in LCSseq.editops(one.forms, other.forms).as_matching_blocks():
        if (a, b) != (block.a, block.b):
            gaps.append((a, block.a, b, block.b))
        a, b = block.a + block.size, block.b + block.size
    for index, (start, _, other_start, _) in enumerate(gaps):
        for _, end, _, other_end in gaps[index : index + _MOST_GAPS]:
            mine, theirs = Span(start, end), Span(other_start, other_end)
            # An empty span cannot be swapped, so both spans take in a shared word.
            if not (mine.indices and theirs.indices):
                left, right = (1, 0) if start else (0, 1)
                mine, theirs = (Span(s.start - left, s.end + right) for s in (mine, theirs))
            if max(len(mine.indices), len(theirs.indices)) <= _LONGEST:
                yield mine, theirs


def _same_text(own: PhraseOption, version: Version) -> Span | None:
    """Finds the span, if any, where a version has the option's words and the same neighbours."""
    there, words = version.sentence, own.words
    for start in range(len(there.forms)):
        end = start + len(words)
        if there.forms[start:end] == words and there.neighbors(Span(start, end)) == own.neighbors:
            return Span(start, end)
    return None


def _trust(options: list[PhraseOption]) -> float:
    return sum(each.version.trust for each in options)


def _fits(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether a wording can replace another without losing or doubling a word, bracket or space."""
    (inside, outside), (other_inside, other_outside) = map(_stems_in_and_out, (own, other))
    marks, other_marks = ([w for w in each.words if w in PAIRED_MARKS] for each in (own, other))
    return (
        all(outside[stem] <= other_outside[stem] for stem in other_inside - inside)
        and all(other_outside[stem] <= outside[stem] for stem in inside - other_inside)
        and marks == other_marks
        and _spacing(own) == _spacing(other) is not None
        and len(own.content) - len(other.content) <= _MOST_WORDS_LOST
        and not brings_headline_case(own, other)
    )


def _reshapes(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether a replacement does more than reword, by changing content, a clause or a comma."""
    mine, theirs = own.content, other.content
    if mine < theirs or theirs < mine or own.words.count(",") != other.words.count(","):
        return True
    return structure(own) != structure(other)


def _stems_in_and_out(option: PhraseOption) -> tuple[Counter[str], Counter[str]]:
    stems, (start, end) = _bound_stems(option.version.sentence), option.span
    inside, outside = stems[start:end], stems[:start] + stems[end:]
    return Counter(filter(None, inside)), Counter(filter(None, outside))


@lru_cache(maxsize=64)
def _bound_stems(sentence: Sentence) -> list[str]:
    """Returns each token's stem, or an empty string for punctuation, articles and prepositions."""
    pairs = zip(stems_of(sentence), sentence.tags, strict=True)
    return [stem if is_word(stem) and tag not in LINKING_TAGS else "" for stem, tag in pairs]


def _spacing(option: PhraseOption) -> tuple[bool, bool] | None:
    """Whether a space comes before the option and after it, or None if it splits a word."""
    sentence, (start, end) = option.version.sentence, option.span
    before, after = sentence.text[: sentence.starts[start]], sentence.text[sentence.ends[end - 1] :]
    if re.search(r"\w\0[\w'’]", f"{before[-1:]}\0{option.text}\0{after[:1]}"):
        return None
    return before.endswith(" "), after.startswith(" ")
