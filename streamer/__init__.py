"""Learns what phrases mean from a stream of text."""

from typing import TYPE_CHECKING

from streamer.errors import StreamerError
from streamer.settings import EngineSettings, IngestSettings, Model

if TYPE_CHECKING:
    from streamer.store import Store

__all__ = ["EngineSettings", "IngestSettings", "Model", "Store", "StreamerError"]


def __getattr__(name: str) -> object:
    """`Store` brings numba with it, which the command line's help should not wait for."""
    if name != "Store":
        raise AttributeError(name)
    from streamer.store import Store

    return Store
