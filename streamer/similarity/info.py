"""Answers the `info` request."""

import numpy as np

from storage.manifest import FORMAT
from storage.scope import EVERYTHING
from storage.times import moment_of
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.request import Holdings, InfoRequest, InfoResult, SourceInfo
from streamer.corpus.tallies import Tally
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence

_MOST_SOURCES = 1_000


def info(request: InfoRequest, evidence: Evidence, _: Toolkit) -> InfoResult:
    corpus = evidence.corpus
    stores, sources = list(lookups.stores(corpus.whole)), lookups.sources(corpus)
    totals = {name: sum(getattr(store, name) for store in stores) for name in Holdings.model_fields}
    if corpus.scope != EVERYTHING:
        totals.update(
            sentences=corpus.sentences, tokens=corpus.tokens, retained_tokens=corpus.tokens
        )
    return InfoResult(
        **totals,
        earliest=moment_of(int(sources.earliest.min())) if corpus.tokens else None,
        latest=moment_of(int(sources.latest.max())) if corpus.tokens else None,
        source_count=len(sources.keys),
        sources=_largest(sources, corpus),
        format=FORMAT,
        recipe=corpus.recipe,
        models=evidence.models,
        stores=stores,
    )


def _largest(sources: Tally, corpus: Corpus) -> list[SourceInfo]:
    rows = np.argsort(-sources.tokens, kind="stable")[:_MOST_SOURCES]
    names = lookups.source_names(corpus, sources.keys[rows].view(np.uint64))
    return [
        SourceInfo(
            name=name or None,
            sentences=int(sources.counts[row]),
            tokens=int(sources.tokens[row]),
            earliest=moment_of(int(sources.earliest[row])),
            latest=moment_of(int(sources.latest[row])),
        )
        for row, name in zip(rows, names, strict=True)
    ]
