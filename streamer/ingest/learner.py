"""Gathers texts into a batch, and commits the batch to a store."""

import math
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from storage.manifest import Batch
from storage.rows import TextRows
from storage.segment import Segment
from storage.times import now
from storage.writer import Change, Writer
from streamer.corpus.selection import Selection
from streamer.errors import InputError
from streamer.ingest.accumulation import Accumulation
from streamer.ingest.encoder import Encoder
from streamer.ingest.maintenance import Maintenance
from streamer.ingest.origins import Origins
from streamer.ingest.parsing import ParserPool
from streamer.ingest.removal import Erasure, Removal, Retraction
from streamer.ingest.texts import TextColumns, Texts
from streamer.settings import IngestSettings, Model
from streamer.signatures.recipe import Recipe
from streamer.signatures.sums import Projector

# A batch holds its changed accumulators in memory, and a low threshold makes many.
_TOKENS_PER_THRESHOLD = 1 << 18


class Learner:
    """A learner is a store's one writer. It makes the store if there is none yet."""

    def __init__(self, folder: Path, settings: IngestSettings, pipeline: str | None = None) -> None:
        self.limit = min(settings.batch_tokens, settings.threshold * _TOKENS_PER_THRESHOLD)
        """A batch is full at about this many tokens."""
        self._encoder, self._origins = Encoder(self.limit), Origins()
        self._parsers: ParserPool | None = None
        self.added_sentences = self.added_tokens = 0
        self._notes: dict[str, str | None] = {}
        self._selections: list[Erasure | None] = []
        self._retractions: list[Retraction] = []
        with ExitStack() as opened:
            wanted: dict[str, object] = {**settings.fixed}
            if share := settings.fixed.get("syntax_share"):
                wanted["parser"] = self._start_parsers(opened, pipeline, share, settings.parsers)
            self.writer = opened.enter_context(
                Writer(folder, lambda: Recipe.model_validate(wanted).first_manifest())
            )
            self.recipe = recipe = Recipe.of(self.writer)
            if recipe.from_counts:
                raise InputError(f"The store {folder} was made from counts, and takes no text.")
            if recipe.parser and not self._parsers:
                share = recipe.syntax_share
                wanted["parser"] = self._start_parsers(opened, pipeline, share, settings.parsers)
            recipe.require(folder, **wanted)
            self._accumulations = {
                model: Accumulation(self.writer, Projector(model, recipe), settings.threshold)
                for model in recipe.lsh_models
            }
            self.maintenance = Maintenance(self.writer, self._accumulations, settings)
            opened.callback(self.maintenance.close)
            self._opened = opened.pop_all()

    @property
    def full(self) -> bool:
        """Whether the batch is large enough that it should be committed now."""
        return self._encoder.full or (self._parsers is not None and self._parsers.full)

    def add(self, texts: Texts | TextColumns | str) -> None:
        """Adds texts to the batch. A bare string has no source, and the time of the commit."""
        texts = Texts([texts]) if not isinstance(texts, Texts | TextColumns) else texts
        if isinstance(texts, Texts):
            self._origins.begin(len(self._encoder), texts.time, texts.source)
        else:
            self._origins.begin_each(len(self._encoder), texts.times, texts.sources)
        self._encoder.add_all(texts.texts)
        if self._parsers:
            for text in texts.texts:
                self._parsers.add(text)

    def forget(self, selection: Selection | None, ordered: float = math.inf) -> None:
        """Has the next commit remove the selected texts of earlier commits, leaving no trace.

        With None it removes no text, but still outdates what a cluster has derived from its text.
        It spares the segments that are known to hold only text from after the Unix time `ordered`.
        """
        self._selections.append(Erasure(selection, ordered) if selection else None)

    def retract(self, texts: Texts) -> None:
        """Has the next commit take back one earlier copy of each text. Old files may keep it."""
        encoder = Encoder(limit=0)
        for text in texts.texts:
            encoder.add(text)
            rows = encoder.take()
            words = rows.lexicon.hashes[rows.tokens[:-1]]
            self._retractions.append(Retraction(words, texts.time, texts.source))

    def remember(self, key: str, value: str | None) -> None:
        """Sets a note, or with None deletes it. It is committed or lost with the current batch."""
        self._notes[key] = value

    def recall(self, key: str) -> str | None:
        """Returns a note from the current batch, or else from the store."""
        return self._notes[key] if key in self._notes else self.writer.note(key)

    def commit(self) -> Batch:
        batch = self.prepare()
        if batch.segments or batch.notes or self._selections or self._retractions:
            self.apply(batch)
        return batch

    def prepare(self) -> Batch:
        """Writes the gathered text to disk. It counts once the batch is applied."""
        is_local = not self.maintenance.follows_topics
        entries = {
            str(model): self.writer.write_segment(Segment.build(rows), is_local=is_local)
            for model, rows in self._take_rows().items()
        }
        notes, self._notes = self._notes, {}
        return Batch(segments=entries, notes=notes)

    def hold(self, batch: Batch | None) -> None:
        """Records a prepared batch as pending, or drops the pending one if given None.

        A pending batch survives a crash, so the caller can still apply or drop it after a restart.
        """
        change = self.writer.change()
        change.manifest.pending = batch
        self.writer.commit(change)

    def apply(self, batch: Batch) -> None:
        """Makes a prepared batch count: its segments, sums and notes are committed together."""
        change = self._begin_change()
        for name, entry in batch.segments.items():
            segment = self.writer.map_segment(entry)
            self._accumulations[Model(name)].absorb(change, segment)
            change.add_segment(name, entry, segment)
        change.put_notes(batch.notes)
        if change.manifest.pending == batch:
            change.manifest.pending = None
        self.writer.commit(change)
        if added := batch.segments.get(Model.NGRAM):
            self.added_sentences += added.sentences
            self.added_tokens += added.tokens
        self.maintenance.step()

    def discard(self) -> None:
        """Drops what was gathered since the last commit."""
        self._encoder.clear()
        self._origins = Origins()
        self._notes, self._selections, self._retractions = {}, [], []
        if self._parsers:
            self._parsers.clear()

    def finish(self) -> None:
        """Merges and compacts the store, for when no more text is coming."""
        self.maintenance.finish()
        self.writer.compact()

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def _begin_change(self) -> Change:
        """Starts a change with the removals that are due."""
        selections, retractions = self._selections, self._retractions
        if not (selections or retractions):
            return self.writer.change()
        self._selections, self._retractions = [], []
        self.maintenance.finish_merge()  # It would bring the text back.
        change = self.writer.change()
        removal = Removal(self.writer, self._accumulations, change)
        removal.remove([each for each in selections if each], retractions)
        change.manifest.forgets += len(selections)
        change.manifest.purge_due = bool(selections)
        return change

    def _take_rows(self) -> dict[Model, TextRows]:
        """Takes the gathered text for each model that has any, with its times and sources."""
        origins, self._origins, time = self._origins, Origins(), now()
        taken, rows = {}, self._encoder.take()
        if len(rows.tokens) > 1:
            taken[Model.NGRAM] = origins.stamp(rows, np.arange(len(rows)), time)
        if parses := self._parsers and self._parsers.take():
            taken[Model.SYNTAX] = origins.stamp(parses.rows, parses.texts, time)
        return taken

    def _start_parsers(
        self, opened: ExitStack, pipeline: str | None, share: float, workers: int
    ) -> str:
        """Starts the processes that parse, and returns the name of their parser."""
        self._parsers = ParserPool(pipeline, share, workers)
        opened.callback(self._parsers.close)
        return self._parsers.parser_name
