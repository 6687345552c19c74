"""Compiles the kernels and loads the models, so that no user's request waits for them."""

import logging
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from streamer.errors import UnavailableError
from streamer.models.encoder import load_encoder
from streamer.models.entailment import DEBERTA
from streamer.records import View
from streamer.settings import EngineSettings, IngestSettings
from streamer.store import Store

log = logging.getLogger(__name__)

_TEXT = "The stream's words are counted, and then the stream's words are compared."
_RETRY_SECONDS = 60


def warm_up(*, shipped_models: bool = True) -> None:
    """Runs each kernel once. A process that answers no request can leave out the models."""
    with (
        TemporaryDirectory(prefix="streamer-") as folder,
        Store(Path(folder), ingest=IngestSettings(threshold=4)) as store,
    ):
        for _ in range(5):
            store.add([_TEXT] * 2)
        store.add([_TEXT * 1_000])
        store.add([{"text": _TEXT, "source": name} for name in "ab"])
        store.similarity("counted", "compared", model="ppmi", view=View(source="a"))
        store.phrase("counted")
        store.similarity("counted", "are compared", model="ppmi")
        store.neighbors("counted", model="ppmi")
        store.phrase("the stream's words are counted")
        store.drift("counted", view=View(since="1970"), against=View())
        if shipped_models:
            store.similarity("counted", "compared")  # two known words need no encoder
            store.rule("counted -> compared")


def keep_fetching_models(settings: EngineSettings, tried: Event, stopping: Event) -> None:
    """Loads the encoder, sets `tried`, and then fetches the larger model that `summarize` needs.

    While the hub is out of reach, it goes on trying.
    """
    for attempt in count():
        try:
            load_encoder(settings.encoder).vectors([_TEXT])
            tried.set()
            DEBERTA.locate(settings.entailment)
            return
        except UnavailableError as error:
            if not attempt:
                log.warning("%s Until it is here, the requests that need it are refused.", error)
        finally:
            tried.set()
        if stopping.wait(_RETRY_SECONDS):
            return
