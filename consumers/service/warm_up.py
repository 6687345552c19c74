"""Compiles the kernels and loads the models, so that no user's request waits for them."""

import logging
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from streamer.errors import UnavailableError
from streamer.ingest.learner import Learner
from streamer.ingest.texts import Texts
from streamer.models.encoder import load_encoder
from streamer.models.entailment import DEBERTA
from streamer.records import View
from streamer.settings import EngineSettings, IngestSettings
from streamer.store import Store

log = logging.getLogger(__name__)

_TEXT = "The stream's words are counted, and then the stream's words are compared."
_RETRY_SECONDS = 60


def warm_up_writer() -> None:
    """Runs each kernel that counts text once."""
    with TemporaryDirectory(prefix="streamer-") as folder:
        _write_sample(Path(folder))


def warm_up() -> None:
    """Runs each kernel that answers requests once, and loads the shipped models."""
    with TemporaryDirectory(prefix="streamer-") as folder, Store(folder) as store:
        _write_sample(Path(folder))
        store.similarity("counted", "compared", model="ppmi", view=View(source="a"))
        store.phrase("counted")
        store.similarity("counted", "are compared", model="ppmi")
        store.neighbors("counted", model="ppmi")
        store.phrase("the stream's words are counted")
        store.drift("counted", view=View(since="1970"), against=View())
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


def _write_sample(folder: Path) -> None:
    repeated, stamped = [Texts([_TEXT] * 2)], [Texts([_TEXT], 2, "a"), Texts([_TEXT], 1, "b")]
    with Learner(folder, IngestSettings(threshold=4)) as learner:
        for batch in [*[repeated] * 5, [Texts([_TEXT * 1_000])], stamped]:
            for texts in batch:
                learner.add(texts)
            learner.commit()
        learner.finish()
