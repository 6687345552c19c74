"""Learns what phrases mean from a stream of text."""

from importlib import import_module
from typing import TYPE_CHECKING

from streamer.errors import StreamerError
from streamer.settings import EngineSettings, IngestSettings, Model

if TYPE_CHECKING:
    from streamer.records import View
    from streamer.store import Store

__all__ = ["EngineSettings", "IngestSettings", "Model", "Store", "StreamerError", "View"]
_ON_FIRST_USE = {"Store": "streamer.store", "View": "streamer.records"}


def __getattr__(name: str) -> object:
    """Imports a class on first use, so that the command line's help does not wait for numba."""
    if name not in _ON_FIRST_USE:
        raise AttributeError(name)
    return getattr(import_module(_ON_FIRST_USE[name]), name)
