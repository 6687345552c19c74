"""Learns what phrases mean from a stream of text."""

from typing import TYPE_CHECKING

from streamer.errors import StreamerError
from streamer.settings import EngineSettings, IngestSettings, Model

if TYPE_CHECKING:
    from streamer.store import Store

__all__ = ["EngineSettings", "IngestSettings", "Model", "Store", "StreamerError"]


def __getattr__(name: str) -> object:
    """Imports `Store` on first use, so that the command line's help does not wait for numba."""
    if name != "Store":
        raise AttributeError(name)
    from streamer.store import Store

    return Store
