"""Mends what lies outside noun phrases, where other translations agree word for word.

Between two words that they share with the sentence, two or more of them have the same other text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from streamer.repair.facts import dissent
from streamer.repair.phrases.alignment import content
from streamer.repair.phrases.fit import as_written_in, is_headline, structure
from streamer.repair.phrases.options import Draft, Option, Version, is_lone_slip
from streamer.repair.rewriting import Replacement, alternatives, forms_after, gain
from streamer.repair.sentence import Sentence, Span
from streamer.text.tokens import is_word

_MARGIN = 0.005
_LONGEST = 10
_MOST_GAPS = 3
_MOST_WORDS_LOST = 1
_PAIRED = set('"()[]{}【】「」')
_FREE_TAGS = {"DT", "IN", "TO"}


def propose_wordings(draft: Draft) -> list[Replacement]:
    """Best first."""
    sentence = draft.own.sentence
    found: dict[tuple[Span, tuple[str, ...]], list[Option]] = {}
    for version in draft.parallel:
        for span, other in _differences(sentence, version.sentence):
            option = Option(version, other)
            found.setdefault((span, option.words), []).append(option)
    proposals = []
    for (span, _), backers in found.items():
        own = Option(draft.own, span)
        minority = 2 * len(backers) <= len(draft.translations)
        if len(backers) < 2 or (minority and _reshapes(own, backers[0])):
            continue
        if not (fitting := next((each for each in backers if _fits(own, each)), None)):
            continue
        rivals = [Option(each, at) for each in draft.translations if (at := _same_text(own, each))]
        text = as_written_in(own, fitting)
        proposal = Replacement("wording", span, text, alternatives([*backers, *rivals]))
        margin = gain(draft, proposal)
        wins = margin > _MARGIN and _trust(backers) > _trust(rivals)
        lone = is_lone_slip(forms_after(sentence, [proposal]), draft.parallel)
        wins &= draft.own.can_learn_from((each.version for each in backers), clear_case=lone)
        if wins or _restores_a_fact(draft, proposal):
            proposals.append((margin, proposal))
    return [proposal for _, proposal in sorted(proposals, key=lambda each: -each[0])]


def _differences(one: Sentence, other: Sentence) -> Iterator[tuple[Span, Span]]:
    """Each gap between shared words, alone and with the next few. None is empty on either side."""
    gaps, a, b = [], 0, 0
    for block in LCSseq.editops(one.forms, other.forms).as_matching_blocks():
        if (a, b) != (block.a, block.b):
            gaps.append((a, block.a, b, block.b))
        a, b = block.a + block.size, block.b + block.size
    for index, (start, _, other_start, _) in enumerate(gaps):
        for _, end, _, other_end in gaps[index : index + _MOST_GAPS]:
            mine, theirs = Span(start, end), Span(other_start, other_end)
            if not (mine.indices and theirs.indices):  # take in a shared word
                left, right = (1, 0) if start else (0, 1)
                mine, theirs = (Span(s.start - left, s.end + right) for s in (mine, theirs))
            if max(len(mine.indices), len(theirs.indices)) <= _LONGEST:
                yield mine, theirs


def _same_text(own: Option, version: Version) -> Span | None:
    """Where a version has the option's words, between the same neighbours."""
    here, there, size = own.version.sentence, version.sentence, len(own.words)
    neighbors = here.form(own.span.start - 1), here.form(own.span.end)
    for start in range(len(there.forms)):
        same = there.forms[start : start + size] == own.words
        if same and (there.form(start - 1), there.form(start + size)) == neighbors:
            return Span(start, start + size)
    return None


def _restores_a_fact(draft: Draft, proposal: Replacement) -> bool:
    """A negation or a number on which most translations agree needs no margin."""
    sentence, voters = draft.own.sentence, [each.sentence.forms for each in draft.translations]
    return dissent(forms_after(sentence, [proposal]), voters) < dissent(sentence.forms, voters)


def _trust(options: list[Option]) -> float:
    return sum(each.version.trust for each in options)


def _fits(own: Option, other: Option) -> bool:
    """No word is lost or doubled for having moved, no bracket is left open, no space is lost."""
    (inside, outside), (other_inside, other_outside) = _sides(own), _sides(other)
    marks, other_marks = ([w for w in each.words if w in _PAIRED] for each in (own, other))
    return (
        all(outside[stem] <= other_outside[stem] for stem in other_inside - inside)
        and all(other_outside[stem] <= outside[stem] for stem in inside - other_inside)
        and marks == other_marks
        and _spacing(own) == _spacing(other) is not None
        and len(_content(own)) - len(_content(other)) <= _MOST_WORDS_LOST
        and is_headline(other.version.sentence) <= is_headline(own.version.sentence)
    )


def _reshapes(own: Option, other: Option) -> bool:
    """Whether it does more than reword: adds or drops content, a clause or a comma."""
    mine, theirs = _content(own), _content(other)
    if mine < theirs or theirs < mine or own.words.count(",") != other.words.count(","):
        return True
    return structure(own) != structure(other)


def _content(option: Option) -> set[str]:
    return content(option.version.sentence, option.span)


def _sides(option: Option) -> tuple[Counter[str], Counter[str]]:
    stems, (start, end) = _bound_stems(option.version.sentence), option.span
    return Counter(filter(None, stems[start:end])), Counter(
        filter(None, stems[:start] + stems[end:])
    )


@lru_cache(maxsize=64)
def _bound_stems(sentence: Sentence) -> list[str]:
    """Blank for punctuation, articles and prepositions, which come and go with the wording."""
    pairs = zip(sentence.stems, sentence.tags, strict=True)
    return [stem if is_word(stem) and tag not in _FREE_TAGS else "" for stem, tag in pairs]


def _spacing(option: Option) -> tuple[bool, bool] | None:
    """Whether a space comes before it, and after it. None if it cuts a word, such as "don't"."""
    sentence, (start, end) = option.version.sentence, option.span
    before, after = sentence.text[: sentence.starts[start]], sentence.text[sentence.ends[end - 1] :]
    if re.search(r"\w\0[\w'’]", f"{before[-1:]}\0{option.text}\0{after[:1]}"):
        return None
    return before.endswith(" "), after.startswith(" ")
