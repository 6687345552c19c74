"""Checks that another source's wording can stand in a sentence, and writes it for its new place."""

from collections import Counter

from streamer.repair.cleaning import capitalize
from streamer.repair.content_words import content_counts, is_content
from streamer.repair.phrases.differences import spacing
from streamer.repair.phrases.options import PhraseOption
from streamer.text.parsed import Sentence, Span

_PAIRED_MARKS = set('"“”„«»()[]{}【】「」')


def fits(own: PhraseOption, other: PhraseOption) -> bool:
    here, there = own.version.sentence, other.version.sentence
    return (
        _marks(own) == _marks(other)
        and _precedes_a_sentence(own) == _precedes_a_sentence(other)
        and _joins(own, other)
        and not _moves_a_word(own, other)
        and (_is_headline(here) or not _is_headline(there))
    )


def as_written_in(own: PhraseOption, other: PhraseOption) -> str:
    """Returns the text of `other`, with its first letter in the case that `own`'s place needs."""
    here, there, text = own.version.sentence, other.version.sentence, other.text
    opens_with_a_figure = here.opens_with(own.span) and own.text[0].isdigit()
    if opens_with_a_figure or (here.is_capitalized(own.span.start) and _is_opening(here, own.span)):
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


def _marks(option: PhraseOption) -> list[str]:
    return [mark for mark in option.text if mark in _PAIRED_MARKS]


def _precedes_a_sentence(option: PhraseOption) -> bool:
    """Whether a new sentence starts after the wording, so that the next word has a capital."""
    return option.words[-1] in ".?!" and option.span.end < len(option.version.sentence)


def _joins(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether both are runs of whole words, so that no word is left half replaced."""
    return all(spacing(each.version.sentence, each.span) for each in (own, other))


def _moves_a_word(own: PhraseOption, other: PhraseOption) -> bool:
    """Whether the other sentence merely has a word elsewhere, which a swap would double or lose."""
    here, there = (content_counts(each.version.sentence.forms) for each in (own, other))
    change = Counter(content_counts(other.words))
    change.subtract(content_counts(own.words))
    return any(by * (here[stem] + by - there[stem]) > 0 for stem, by in change.items())


def _is_headline(sentence: Sentence) -> bool:
    words = [i for i, form in enumerate(sentence.forms) if form.isalpha() and is_content(form)]
    return len(words) > 3 and all(map(sentence.is_capitalized, words))
