"""Adds the texts of files to a store or a topic, skipping those that it has already counted."""

import pickle
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Protocol

from streamer.ingest.bookmarks.matching import Match, Survey
from streamer.ingest.bookmarks.notes import Notes
from streamer.ingest.bookmarks.replacing import forget_old_version
from streamer.ingest.bookmarks.tracking import Tracker
from streamer.ingest.learner import Learner
from streamer.ingest.reading.inputs import InputFile, Watch, open_inputs
from streamer.ingest.reading.passages import Passage
from streamer.ingest.reading.problems import Problems
from streamer.ingest.reading.records import GROUP_CHARACTERS, RecordReader
from streamer.ingest.texts import TextColumns, Texts
from streamer.settings import Overlap, ReadingSettings

_MAX_BATCH_SECONDS = 10.0  # A pipe may trickle for ever, and never pause.
_GROUP_SECONDS = 1.0
_SPOOLED_BYTES = 32 << 20


class Destination(Notes, Protocol):
    """Takes texts and notes, and commits them together. A `Learner` is one."""

    @property
    def full(self) -> bool: ...

    def add(self, texts: Texts | TextColumns, /) -> None: ...

    def commit(self) -> object: ...


@dataclass
class Outcome:
    problems: Problems
    skipped: int = 0
    """How many lines or records were counted before."""
    replaced: int = 0
    """How many texts of the files' old versions were forgotten."""


def ingest_files(
    destination: Destination,
    paths: Sequence[Path],
    settings: ReadingSettings,
    *,
    again: bool = False,
    replace: bool = False,
    overlap: Overlap = Overlap.ASK,
    watch: Watch = lambda path, descriptor: None,
) -> Outcome:
    """Commits the files' texts. With `again`, that includes those that were counted before.

    With `replace`, which only a store can do, each file's earlier version is forgotten.
    """
    reader = RecordReader(settings)
    outcome = Outcome(reader.problems)
    learner = destination if isinstance(destination, Learner) else None
    due = time.monotonic() + _MAX_BATCH_SECONDS
    for file in (file for path in paths for file in open_inputs(path, reader, watch)):
        with _surveyed(file, reader, destination, is_needed=not again) as (survey, passages):
            gone = forget_old_version(learner, file, survey) if learner and replace else None
            outcome.replaced += gone or 0
            if survey is None:
                continue
            match = Match() if again or gone is not None else survey.match(overlap)
            if match.fragment:
                destination.commit()  # Only what is committed can be taken back.
            retract = learner.retract if learner else None
            tracker = Tracker(file, reader, match, survey.fresh, destination, retract)
            most = min(learner.limit if learner else GROUP_CHARACTERS, GROUP_CHARACTERS)
            for group, is_paused in _groups(passages, most):
                for texts in tracker.unread(group):
                    destination.add(texts)
                if is_paused or destination.full or (file.is_pipe and time.monotonic() > due):
                    tracker.save()
                    destination.commit()
                    due = time.monotonic() + _MAX_BATCH_SECONDS
            tracker.finish()
            outcome.skipped += tracker.skipped
    destination.commit()
    return outcome


def _groups(
    passages: Iterator[Passage | None], characters: int
) -> Iterator[tuple[list[Passage], bool]]:
    """Yields records in groups, which are quicker to handle, and whether a pause followed each."""
    group, size, due = [], 0, time.monotonic() + _GROUP_SECONDS
    for passage in passages:
        if passage:
            group.append(passage)
            size += len(passage.parts[0]) if len(passage.parts) == 1 else characters
        if passage is None or size >= characters or time.monotonic() > due:
            yield group, passage is None
            group, size, due = [], 0, time.monotonic() + _GROUP_SECONDS
    yield group, False


@contextmanager
def _surveyed(
    file: InputFile, reader: RecordReader, notes: Notes, *, is_needed: bool
) -> Iterator[tuple[Survey | None, Iterator[Passage | None]]]:
    """Gives a survey of the file, unless it is empty, and then all its passages from the first.

    A file is read twice. A pipe cannot be, so what the survey reads of it is spooled.
    """
    # The problems of a first reading are not reported, since the second meets them again.
    passages = file.passages(
        reader if file.is_pipe else RecordReader(reader.settings, reader.registry)
    )
    survey, count = None, 0
    with SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
        for passage in passages:
            if file.is_pipe:
                pickle.dump(passage, spool)
                count += 1
            if passage:
                survey = survey or Survey(file, reader, notes, passage)
                survey.follow(passage)
            if survey and not (is_needed and survey.wants_more(is_paused=passage is None)):
                break
        if file.is_pipe:
            spool.seek(0)
            yield survey, chain((pickle.load(spool) for _ in range(count)), passages)
        elif survey:
            passages.close()
            yield survey, file.passages(reader)
        else:
            deque(file.passages(reader))  # This notes why nothing could be read.
            yield None, iter(())
