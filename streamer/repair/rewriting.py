"""Puts replacements into a sentence, if they leave its facts as the majority has them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from streamer.repair.consensus import agreement
from streamer.repair.facts import differ_only_in_facts, is_faithful, is_stated
from streamer.repair.phrases.options import PhraseOption
from streamer.repair.request import Alternative, RepairEdit
from streamer.repair.versions import Draft
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import Phrase, tokenize


@dataclass(frozen=True)
class Replacement:
    kind: Literal["noun_phrase", "person", "wording"]
    span: Span
    text: str
    alternatives: list[Alternative] = field(default_factory=list)


def accept(
    draft: Draft, proposed: Sequence[Replacement], settled: Sequence[Replacement] = ()
) -> list[Replacement]:
    """Takes each in turn, unless it touches one that was taken or changes a fact.

    The `settled` ones are taken as they are. Facts that each have a majority can still add up to
    a claim that no translation makes; then only the edits that keep to someone's claim are taken.
    """
    sentence = draft.own.sentence
    voters = draft.translated_forms
    sources = [forms_after(sentence, settled), *voters]

    def take(*, strictly: bool) -> list[Replacement]:
        taken, current = list(settled), sources[0]
        for replacement in proposed:
            if any(_collide(sentence, replacement, each) for each in taken):
                continue
            changed = forms_after(sentence, [*taken, replacement])
            if is_faithful(current, changed, voters) and (
                not strictly or is_stated(changed, sources)
            ):
                taken.append(replacement)
                current = changed
        return taken

    taken = take(strictly=False)
    return taken if is_stated(forms_after(sentence, taken), sources) else take(strictly=True)


def _collide(sentence: Sentence, one: Replacement, other: Replacement) -> bool:
    """Neighbours may not fit each other, unless both only put a number or a negation right."""
    if one.span.overlaps(other.span):
        return True
    return one.span.touches(other.span) and not all(
        differ_only_in_facts(sentence.forms_in(each.span), tokenize(each.text))
        for each in (one, other)
    )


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
) -> tuple[str, list[RepairEdit]]:
    text, copied, edits = "", 0, []
    for each in sorted(replacements, key=lambda each: each.span):
        text += sentence.text[copied : sentence.starts[each.span.start]]
        edits.append(
            RepairEdit(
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
    options: Iterable[PhraseOption], scores: Mapping[Phrase, float] | None = None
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
