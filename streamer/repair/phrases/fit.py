"""Checks that another source's noun phrase can stand in a sentence without breaking it."""

from collections import Counter

from streamer.repair.cleaning import capitalize
from streamer.repair.content_words import content_stems, is_content
from streamer.repair.phrases.options import PhraseOption
from streamer.text.parsed import FINITE, Sentence, Span

PAIRED_MARKS = set('"()[]{}【】「」')

_STRUCTURE = {*PAIRED_MARKS, *";:?!.|", "and", "or"}
_INSIDE_PHRASES = ("NN", "JJ", "HYPH", "POS", "CD", "$")
_OPENING_PHRASES = ("DT", "PRP$", "WP$")


def fits(own: PhraseOption, other: PhraseOption) -> bool:
    return (
        structure(own) == structure(other)
        and _same_extent(own, other)
        and _joins(own, other)
        and _agrees_with_verb(own, other)
        and not brings_headline_case(own, other)
    )


def as_written_in(own: PhraseOption, other: PhraseOption) -> str:
    """Returns the text of `other`, with its first letter in the case that `own`'s place needs."""
    here, there, text = own.version.sentence, other.version.sentence, other.text
    if here.is_capitalized(own.span.start) and _is_opening(here, own.span):
        return capitalize(text)
    is_common = there.tags[other.span.start][:3] != "NNP" and not text[1:2].isupper()
    if (
        _is_opening(there, other.span)
        and is_common
        and not any(
            entity.start == other.span.start and label in {"NORP", "LANGUAGE", "PERSON", "GPE"}
            for entity, label in there.entities.items()
        )
    ):
        return text[0].lower() + text[1:]
    return text


def _is_opening(sentence: Sentence, span: Span) -> bool:
    """Whether a span starts the sentence, a quotation, or another sentence run on inside it."""
    return sentence.opens_with(span) or sentence.form(span.start - 1) in set('".:?!')


def structure(option: PhraseOption) -> Counter[str]:
    """Counts a phrase's brackets, stops, conjunctions and finite verbs, which a swap must keep."""
    tags = option.version.sentence.tags[option.span.start : option.span.end]
    marks = Counter(word for word in option.words if word in _STRUCTURE)
    return marks + Counter("verb" for tag in tags if tag in FINITE)


def _same_extent(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether neither phrase has a word that the other sentence keeps outside its phrase.

    A swap would otherwise say that word twice, or not at all. A phrase that only adds or drops
    words may hide the same fault under a synonym, so it must have the same two neighbours.
    """
    (inside, outside), (other_inside, other_outside) = map(_content_in_and_out, (own, other))
    doubled = (other_inside - inside) & (outside - other_outside)
    lost = (inside - other_inside) & (other_outside - outside)
    if doubled or lost:
        return False
    return own.neighbors == other.neighbors or not (inside < other_inside or other_inside < inside)


def _content_in_and_out(option: PhraseOption) -> tuple[set[str], set[str]]:
    sentence, span = option.version.sentence, option.span
    before, after = Span(0, span.start), Span(span.end, len(sentence.forms))
    return option.content, content_stems(sentence, before) | content_stems(sentence, after)


def _joins(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether, at each end, the phrases have the same neighbour or both end a whole phrase."""
    here, there = own.version.sentence, other.version.sentence
    ends = [
        (own.span.start - 1, other.span.start - 1, _INSIDE_PHRASES + _OPENING_PHRASES),
        (own.span.end, other.span.end, _INSIDE_PHRASES),
    ]
    return all(
        here.form(index) == there.form(other_index)
        or not (here.tag(index).startswith(tags) or there.tag(other_index).startswith(tags))
        for index, other_index, tags in ends
    )


def _agrees_with_verb(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether the verb still agrees with its subject after the swap.

    A subject may change its number only if the other sentence uses it with the same verb.
    """
    here, there = own.version.sentence, other.version.sentence
    head, other_head = _head(own), _head(other)
    if not here.relations[head].startswith("nsubj") or _is_plural(own) == _is_plural(other):
        return True
    return _inflected_verbs(here, head) <= _inflected_verbs(there, other_head)


def _inflected_verbs(sentence: Sentence, subject: int) -> set[str]:
    verb = sentence.heads[subject]
    return {
        form
        for index, form in enumerate(sentence.forms)
        if verb in (index, sentence.heads[index])
        and (sentence.tags[index] in {"VBP", "VBZ"} or form in {"was", "were"})
    }


def _head(option: PhraseOption) -> int:
    heads, indices = option.version.sentence.heads, option.span.indices
    return next((i for i in indices if heads[i] not in indices or heads[i] == i), indices[-1])


def _is_plural(option: PhraseOption) -> bool:
    return option.version.sentence.tags[_head(option)] in {"NNS", "NNPS"}


def brings_headline_case(own: PhraseOption, other: PhraseOption) -> bool:
    return _is_headline(other.version.sentence) and not _is_headline(own.version.sentence)


def _is_headline(sentence: Sentence) -> bool:
    words = [i for i, form in enumerate(sentence.forms) if form.isalpha() and is_content(form)]
    return len(words) > 3 and all(map(sentence.is_capitalized, words))
