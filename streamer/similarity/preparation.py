"""Does ahead of time the work that a store's first requests would otherwise wait for."""

from storage.state import State
from streamer.corpus.corpus import Corpus
from streamer.similarity.cache import IndexCache
from streamer.similarity.evidence import Evidence
from streamer.similarity.index import ALL_ROWS


def prepare_for_requests(state: State, *, index: bool = False) -> None:
    """Saves a fresh `ppmi` basis beside the store and, if asked, the neighbour index."""
    corpus, cache = Corpus.of(state), IndexCache(state.folder)
    if index:
        evidence = Evidence(corpus, cache)
        evidence.index(ALL_ROWS)
        evidence.save_vectors()
    else:
        cache.save_basis(corpus)
