"""Does ahead of time the work that a store's first requests would otherwise wait for."""

from functools import partial

from storage.state import State
from streamer.corpus.corpus import Corpus
from streamer.models.encoder import load_encoder
from streamer.similarity.cache import IndexCache
from streamer.similarity.evidence import Evidence


def prepare_for_requests(state: State, *, index: bool = False) -> None:
    """Saves a fresh `ppmi` basis beside the store and, if asked, the neighbour index."""
    corpus, cache = Corpus.of(state), IndexCache(state.folder)
    if index:
        Evidence(corpus, cache, encoder=partial(load_encoder, fetch=False)).save_index(exact=True)
    else:
        cache.save_basis(corpus)
