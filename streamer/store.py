"""Embeds a store in a Python program."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Unpack
from warnings import warn

from streamer.batches import uncollected
from streamer.corpus.request import ForgetRequest, ForgetResult
from streamer.engine import Engine
from streamer.errors import InputError, StreamerError
from streamer.forgetting import result_of, selection_of
from streamer.ingest.reading.objects import ReadingOptions, records_of, settings_of
from streamer.operations import OPERATIONS, Lane, Streamer
from streamer.records import Reply, Request
from streamer.settings import EngineSettings, IngestSettings
from streamer.similarity.evidence import Evidence
from streamer.similarity.preparation import prepare_for_requests

# The code that writes is imported on first use, so that a command that only asks starts sooner.
if TYPE_CHECKING:
    from streamer.ingest.learner import Learner


class Store(Streamer):
    """Opens a store in this process. Any number of processes may read it, but only one may write.

    This object is the writer from its first `add` until `close`. Without a folder it is empty,
    which is enough for `similarity`, `rule`, `compress`, `repair` and `summarize`.
    """

    def __init__(
        self,
        folder: Path | str | None = None,
        *,
        ingest: IngestSettings | None = None,
        engine: EngineSettings | None = None,
    ) -> None:
        self._folder = None if folder is None else Path(folder)
        self._ingest_settings = ingest or IngestSettings()
        self._engine_settings = engine or EngineSettings()
        self._learner: Learner | None = None
        self._lock = Lock()

    def add(self, texts: Iterable[Any], **options: Unpack[ReadingOptions]) -> None:
        """Counts strings, records or a data frame's rows, and warns of any that it left out.

        It commits a batch at a time. If this raises, earlier batches stay counted.
        """
        from streamer.ingest.reading.records import GROUP_CHARACTERS, RecordReader

        reader = RecordReader(settings_of(options))
        with self._lock, self._writing() as learner:
            most = min(learner.limit, GROUP_CHARACTERS)
            for batch in reader.read_all(records_of(texts), characters=most):
                learner.add(batch)
                if learner.full:
                    learner.commit()
            learner.commit()
        for line in reader.problems.describe():
            warn(line, stacklevel=2)

    def reply(self, request: Request) -> Reply:
        with self._lock:
            if not isinstance(request, ForgetRequest) or request.dry_run:
                return self._engine.reply(request)
            try:
                return Reply(id=request.id, result=self._forget(request))
            except StreamerError as error:
                return Reply.refusing(request.id, error)

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """Answers requests in order, all from one committed state. A bad one fails alone."""
        are_quick = all(OPERATIONS[request.op].lane is Lane.QUICK for request in requests)
        with self._lock, uncollected() if are_quick else nullcontext():
            return self._engine.replies(requests)

    def evidence(self) -> Evidence:
        """Returns the latest committed state, for many lookups. It lasts until the next call."""
        return self._engine.evidence()

    def close(self) -> None:
        """Releases the store. After an `add`, it first finishes merging and saves its caches."""
        if engine := self.__dict__.pop("_engine", None):
            engine.close()
        if learner := self._learner:
            self._learner = None
            with learner:
                learner.finish()
                prepare_for_requests(learner.writer)

    def _forget(self, request: ForgetRequest) -> ForgetResult:
        from streamer.ingest.orders import forget_here

        selection = selection_of(request, self.evidence().corpus)
        with self._writing() as learner:
            amount = forget_here(learner, selection)
        return result_of(amount, self.evidence().corpus, dry_run=False)

    @contextmanager
    def _writing(self) -> Iterator["Learner"]:
        from streamer.ingest.learner import Learner

        if self._folder is None:
            raise InputError("A store needs a folder to keep text in.")
        learner = self._learner = self._learner or Learner(
            self._folder, self._ingest_settings, self._engine_settings.pipeline
        )
        try:
            yield learner
        except BaseException:  # Even after Ctrl-C, only the disk knows how far a commit got.
            self._learner = None
            learner.close()
            raise

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._folder, self._engine_settings)
