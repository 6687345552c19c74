"""Checks each accumulator against the segments. Reading either also checks its checksums."""

from storage.errors import DamagedStoreError
from storage.phrases import Phrases, decode_phrase
from storage.state import State
from streamer.records import Record
from streamer.signatures.recipe import Recipe
from streamer.signatures.sums import Projector


class Verification(Record):
    ok: bool = True
    segments: int
    accumulators: int
    recomputed: int
    """This many were checked in full. The others count text that is no longer in any segment."""


def verify(state: State) -> Verification:
    recipe = Recipe.of(state)
    accumulators = recomputed = 0
    for model in recipe.lsh_models:
        corpus, found = state.manifest.corpora[model], 0
        expired = corpus.retained_tokens < corpus.tokens
        for texts, stored in state.all_accumulators(model, recipe.bits):
            phrases = Phrases.of(list(map(decode_phrase, texts)))
            fresh = Projector(model, recipe).total(state.segments(model), phrases)
            whole = stored.counts == fresh.counts
            agree = (whole & (stored.sums == fresh.sums).all(axis=1)) | (
                expired & (stored.counts > fresh.counts)
            )
            if not agree.all():
                phrase = texts[agree.argmin()].decode()
                raise _damaged(state, f"the {model} accumulator of {phrase!r} is not its text's")
            found, recomputed = found + len(texts), recomputed + int(whole.sum())
        if found != corpus.accumulators:
            raise _damaged(state, f"it has {found} of {corpus.accumulators} {model} accumulators")
        accumulators += found
    for _ in state.all_notes():  # Reading the notes tests their checksums.
        pass
    segments = len(state.manifest.segment_entries())
    return Verification(segments=segments, accumulators=accumulators, recomputed=recomputed)


def _damaged(state: State, cause: str) -> DamagedStoreError:
    return DamagedStoreError(f"The store in {state.folder} is damaged: {cause}.")
