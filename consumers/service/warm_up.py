"""Compiles or loads the kernels and the tokeniser, so that no user's request waits for them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from streamer.settings import IngestSettings
from streamer.store import Store

_TEXT = "The stream's words are counted, and then the stream's words are compared."


def warm_up() -> None:
    with (
        TemporaryDirectory(prefix="streamer-") as folder,
        Store(Path(folder), ingest=IngestSettings(threshold=4)) as store,
    ):
        for _ in range(5):
            store.add([_TEXT] * 2)
        store.add([_TEXT * 1_000])
        store.phrase("counted")
        store.similarity("counted", "are compared", model="ppmi")
        store.neighbors("counted", model="ppmi")
        store.phrase("the stream's words are counted")
