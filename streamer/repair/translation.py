"""Repairs one translation of a document from the others."""

from streamer.errors import InputError
from streamer.repair.phrases.options import PhraseOption
from streamer.repair.redundancy import Redundancy
from streamer.repair.request import RepairEdit, RepairResult, Selector
from streamer.repair.rewriting import Replacement, accept, alternatives, rewrite
from streamer.repair.versions import Draft
from streamer.text.parsed import Span


def repair(redundancy: Redundancy, base: str | None, selector: Selector) -> RepairResult:
    [document] = redundancy.documents
    if base is not None and base not in document.names:
        raise InputError(" ".join([f"The base, {base}, cannot be repaired.", *document.warnings]))

    # A sentence that no translation has in English stays as it came.
    names = [base] if base is not None else document.names
    sentences = [max(each) for each in zip(*(document.texts[name] for name in names), strict=True)]
    sources: list[str | None] = [None] * len(sentences)
    edits: list[RepairEdit] = []
    for row in (row for row, versions in enumerate(document.rows) if versions):
        draft, replacements = _mend(redundancy, row, base, selector)
        text, made = rewrite(draft.own.sentence, replacements, row)
        sources[row] = draft.own.witness.translation
        edits += (
            made if base in (None, sources[row]) else [_filled(draft, row, sentences[row], text)]
        )
        sentences[row] = text
    return RepairResult(
        text="\n".join(sentences),
        sentences=sentences,
        sources=sources,
        edits=edits,
        people=[profile.person for profile in redundancy.profiles],
        warnings=redundancy.warnings,
    )


def _mend(
    redundancy: Redundancy, row: int, base: str | None, selector: Selector
) -> tuple[Draft, list[Replacement]]:
    """Chooses the version of a sentence to start from, and the replacements to make in it.

    A version that cannot take the majority's facts without mixing claims gives way to one that can.
    """

    def attempt(draft: Draft) -> tuple[list[Replacement], bool]:
        swaps = redundancy.propose(draft, selector)
        accepted = accept(draft, [*redundancy.references.mend(draft, row), *swaps])
        wrong = (each.span for each in swaps if each.restores_a_fact)
        return accepted, all(any(span.overlaps(each.span) for each in accepted) for span in wrong)

    draft = redundancy.consensus.draft(0, row, base)
    accepted, is_right = attempt(draft)
    if not is_right:
        other = redundancy.consensus.draft(0, row, outvoted=draft.own)
        others, is_right = attempt(other)
        if is_right:
            return other, others
    return draft, accepted


def _filled(draft: Draft, row: int, before: str, after: str) -> RepairEdit:
    options = [PhraseOption(each, Span(0, len(each.sentence.forms))) for each in draft.translations]
    return RepairEdit(
        kind="sentence",
        sentence=row,
        start=0,
        end=len(after),
        before=before,
        after=after,
        alternatives=alternatives(options),
    )
