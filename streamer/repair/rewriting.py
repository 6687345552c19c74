"""Puts replacements into a sentence, if they leave its facts as the majority has them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from streamer.repair.consensus import agreement
from streamer.repair.facts import is_faithful
from streamer.repair.phrases.options import Draft, Option
from streamer.repair.request import Alternative, Edit
from streamer.repair.sentence import Sentence, Span
from streamer.text.tokens import Phrase, tokenize


@dataclass(frozen=True)
class Replacement:
    kind: Literal["noun_phrase", "person", "wording"]
    span: Span
    text: str
    alternatives: list[Alternative] = field(default_factory=list)


def accept(
    draft: Draft, proposed: Iterable[Replacement], settled: Iterable[Replacement] = ()
) -> list[Replacement]:
    """Takes each in turn, unless it touches one that was taken or changes a fact.

    The `settled` ones are taken as they are.
    """
    sentence = draft.own.sentence
    voters = [each.sentence.forms for each in draft.translations]
    taken = list(settled)
    current = forms_after(sentence, taken)
    for replacement in proposed:
        if not any(replacement.span.touches(each.span) for each in taken):
            changed = forms_after(sentence, [*taken, replacement])
            if is_faithful(current, changed, voters):
                taken.append(replacement)
                current = changed
    return taken


def gain(draft: Draft, replacement: Replacement) -> float:
    """In the whole sentence's agreement with all the translations, itself among them."""
    before = draft.own.sentence.forms
    after = forms_after(draft.own.sentence, [replacement])
    votes = [(each.trust, each.sentence.forms) for each in draft.translations]
    return sum(trust * (agreement(after, own) - agreement(before, own)) for trust, own in votes)


def forms_after(sentence: Sentence, replacements: Iterable[Replacement]) -> Phrase:
    forms = list(sentence.forms)
    for each in sorted(replacements, key=lambda each: each.span, reverse=True):
        forms[each.span.start : each.span.end] = tokenize(each.text)
    return tuple(forms)


def rewrite(
    sentence: Sentence, replacements: Iterable[Replacement], index: int = 0
) -> tuple[str, list[Edit]]:
    text, copied, edits = "", 0, []
    for each in sorted(replacements, key=lambda each: each.span):
        text += sentence.text[copied : sentence.starts[each.span.start]]
        edits.append(
            Edit(
                kind=each.kind,
                sentence=index,
                start=len(text),
                end=len(text) + len(each.text),
                before=sentence.written(each.span),
                after=each.text,
                alternatives=each.alternatives,
            )
        )
        text += each.text
        copied = sentence.ends[each.span.end - 1]
    return text + sentence.text[copied:], edits


def alternatives(
    options: Iterable[Option], scores: Mapping[Phrase, float] | None = None
) -> list[Alternative]:
    """The distinct wordings, by score or else by support."""
    by_words = defaultdict(list)
    for option in options:
        by_words[option.words].append(option)
    found = [
        Alternative(
            text=same[0].text,
            support=len(same),
            sources=sorted(each.version.witness.translation for each in same),
            score=round(scores[words], 4) if scores else None,
        )
        for words, same in by_words.items()
    ]
    return sorted(found, key=lambda each: (-(each.score or 0), -each.support, each.text))
