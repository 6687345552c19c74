"""Puts replacements into a sentence, if they leave its facts as the majority has them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from streamer.repair.content_words import content_counts
from streamer.repair.facts import is_faithful, is_stated
from streamer.repair.meaning import mixes_claims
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
    restores_a_fact: bool = False


def accept(
    draft: Draft, proposed: Sequence[Replacement], settled: Sequence[Replacement] = ()
) -> list[Replacement]:
    """Accepts each proposed replacement unless it touches an accepted one or changes a fact.

    The `settled` ones are accepted unchecked. Facts that each have a majority can still add up to a
    claim that no translation makes. In that case, only the replacements that keep to some
    translation's claim are accepted.
    """
    sentence = draft.own.sentence
    voters = draft.translated_forms
    sources = [forms_after(sentence, settled), *voters]

    def is_one_claim(forms: Phrase) -> bool:
        return is_stated(forms, sources) and not mixes_claims(sources[0], forms, voters)

    def take(*, strictly: bool) -> list[Replacement]:
        taken, current = list(settled), sources[0]
        for replacement in proposed:
            if any(replacement.span.touches(each.span) for each in taken):
                continue
            changed = forms_after(sentence, [*taken, replacement])
            if (
                is_faithful(current, changed, voters)
                and not _repeats_a_word(changed, sources)
                and (not strictly or is_one_claim(changed))
            ):
                taken.append(replacement)
                current = changed
        return taken

    taken = take(strictly=False)
    return taken if is_one_claim(forms_after(sentence, taken)) else take(strictly=True)


def _repeats_a_word(forms: Phrase, sources: Sequence[Phrase]) -> bool:
    """Whether a sentence says a content word more often than any source, and more than once."""
    repeated = ((stem, count) for stem, count in content_counts(forms).items() if count > 1)
    return any(all(content_counts(each)[stem] < n for each in sources) for stem, n in repeated)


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
    """Lists the distinct wordings for the result, sorted by score and then by support."""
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
