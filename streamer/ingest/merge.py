"""Merges one store into another, in one commit."""

import heapq
from itertools import groupby

from storage.blocks import blocks
from storage.copying import copy_segments
from storage.errors import StoreError
from storage.phrases import decode_phrase
from storage.writer import Change, Writer
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.ingest import coverage
from streamer.ingest.bookmarks import notes
from streamer.ingest.coverage import Coverage
from streamer.ingest.orders import Obeyed
from streamer.settings import Model
from streamer.signatures.recipe import Recipe


def merge_stores(source: Writer, target: Writer, *, again: bool = False) -> None:
    """Adds the source's text to the target. With `again`, a file that both hold counts twice.

    The target records the source's id, so that its next start retires the source in Kafka's ledger.
    """
    recipe = Recipe.of(target)
    Recipe.of(source).require(source.folder, **dict(recipe))
    theirs = Coverage.of(source) | Coverage(absorbed=[source.manifest.id])
    ours = Coverage.of(target)
    if {target.manifest.id, *ours.absorbed} & set(theirs.absorbed):
        raise StoreError(f"{target.folder} already holds the text of {source.folder}.")
    if ours.overlaps(theirs):
        raise StoreError(
            f"{source.folder} and {target.folder} have counted some of the same Kafka offsets."
        )
    if theirs.spans and ours.spans and Obeyed.all_in(source).keys() != Obeyed.all_in(target).keys():
        raise StoreError(
            f"{source.folder} and {target.folder} have not forgotten the same text. "
            "Serve each with the brokers until it is ready, and then merge them."
        )
    change = target.change()
    change.manifest.forgets += source.manifest.forgets
    change.manifest.pending = None  # If that batch counts, it is read again from Kafka.
    _add_notes(change, source, target, again=again)
    for model in recipe.lsh_models:
        _add_corpus(change, model, source, target)
    change.put_notes({coverage.NOTE: (theirs | ours).model_dump_json()})
    target.commit(change)


def _add_corpus(change: Change, model: Model, source: Writer, target: Writer) -> None:
    """Copies a model's segments, and sums each phrase that has an accumulator in either store."""
    corpus, added = change.manifest.corpora[model], source.manifest.corpora[model]
    corpus.segments += copy_segments(source, model, target)
    corpus.segments.sort(key=lambda entry: entry.newest)
    corpus.tokens += added.tokens
    corpus.sentences += added.sentences
    corpus.accumulators = 0
    both = Corpus.of(source, target)
    merged = heapq.merge(source.accumulated_phrases(model), target.accumulated_phrases(model))
    for texts in blocks(text for text, _ in groupby(merged)):
        phrases = list(map(decode_phrase, texts))
        change.put_accumulators(model, texts, lookups.accumulators(both, model, phrases))
        corpus.accumulators += len(texts)


def _add_notes(change: Change, source: Writer, target: Writer, *, again: bool) -> None:
    for key, value in source.all_notes():
        if (own := target.note(key)) is None:
            change.put_notes({key: value})
        elif key.startswith((notes.VERSION, notes.MARK)) and not again:
            raise StoreError(
                f"{source.folder} and {target.folder} have ingested some of the same file. "
                "To count it twice, merge with --again."
            )
        else:
            change.put_notes({key: notes.merged_note(key, own, value)})
