"""Finds the noun phrases of a sentence that repair may swap."""

from functools import lru_cache

from spacy.lang.lex_attrs import is_punct

from streamer.text.parsed import Sentence, Span

_PRONOUN_TAGS = {"PRP", "WP", "WDT", "DT", "EX"}


@lru_cache(maxsize=256)
def noun_phrases(sentence: Sentence) -> tuple[Span, ...]:
    """Finds the base noun phrases other than pronouns, with each "NP of NP" joined into one."""
    phrases: list[Span] = []
    for (start, end), head in sentence.noun_chunks.items():
        while start < end and is_punct(sentence.written(Span(start, start + 1))):
            start += 1
        if start == end or sentence.tags[head] in _PRONOUN_TAGS:
            continue
        if phrases and phrases[-1].end == start - 1 and sentence.forms[start - 1] == "of":
            start = phrases.pop().start
        phrases.append(Span(start, end))
    return tuple(phrases)
