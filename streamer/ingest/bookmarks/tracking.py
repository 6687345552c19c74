"""Follows one reading of a file: leaves out the counted lines, and bookmarks the others."""

import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate, compress, repeat

from storage.times import now
from streamer.ingest.bookmarks import places
from streamer.ingest.bookmarks.fingerprints import fingerprints, fingerprints_of
from streamer.ingest.bookmarks.matching import Match
from streamer.ingest.bookmarks.notes import PLACE, VERSION, Bookmark, Fragment, Notes, digest
from streamer.ingest.reading.inputs import InputFile
from streamer.ingest.reading.passages import Passage
from streamer.ingest.reading.records import RecordReader
from streamer.ingest.texts import TextColumns, Texts


class Tracker:
    def __init__(
        self,
        file: InputFile,
        reader: RecordReader,
        match: Match,
        fresh: Bookmark,
        notes: Notes,
        retract: Callable[[Texts], None] | None,
    ) -> None:
        """`retract` takes back a counted text, if the destination can."""
        self.skipped = 0
        self._file, self._reader, self._notes, self._retract = file, reader, notes, retract
        self._match, self._bookmark, self._place = match, match.bookmark or fresh, fresh.place
        self._position, self._version = 0, sha256()
        self._known_end = sys.maxsize if match.is_all_known else len(match.known)
        self._extent = self._bookmark.extent
        self._unsaved: list[int] = []  # These fingerprints were read since the last save.
        self._added: list[int] = []
        self._last: tuple[Passage, int, str | None] | None = None
        # Each file has a moment of its own, by which `--replace` tells it from others.
        self._moment: int | None = None

    def unread(self, passages: Sequence[Passage]) -> Iterator[Texts | TextColumns]:
        """Yields what is new in the next passages. The caller must add it all before any `save`."""
        if len(passages) > 1 and self._position >= self._known_end:
            self._moment = self._moment or now()
            # The last passage goes alone, since it may be half written.
            most, source = passages[:-1], self._file.source
            if columns := self._reader.finish_at_once(most, repeat(self._moment), source):
                self._unsaved += (prints := fingerprints_of(most))
                self._added += prints
                self._position += len(prints)
                self._extent.include(columns)
                yield columns
                passages = passages[-1:]
        yield from filter(None, map(self._unread_in, passages))

    def _unread_in(self, passage: Passage) -> Texts | None:
        prints = fingerprints(passage.parts, passage.time, passage.source)
        self._unsaved += prints
        start = self._position
        self._position += len(prints)
        if start >= self._known_end:
            left, ends_new = passage, True
            self._added += prints
        else:
            left, is_new = self._without_known(passage, start)
            ends_new = is_new[-1]
            # A new bookmark also takes in the lines that the marks of format 1 covered.
            self._added += compress(prints, is_new) if self._match.bookmark else prints
        self._last = None
        if not left.parts:
            return None
        self._moment = self._moment or now()
        texts = self._reader.finish_or_name(left, self._moment, self._file.source)
        self._extent.include(texts)
        if ends_new:
            is_alone = left.parts[-1] == passage.parts[-1] and not passage.is_wrapped
            self._last = passage, prints[-1], texts.source if is_alone else None
        return texts

    def save(self) -> None:
        """Puts the lines so far into the next commit."""
        if self._added:
            self._bookmark.save(self._added, self._notes)
        if self._notes.recall(PLACE + self._place) != self._bookmark.id:
            self._notes.remember(PLACE + self._place, self._bookmark.id)
        self._version.update(array("Q", self._unsaved))
        self._unsaved, self._added, self._moment = [], [], None

    def finish(self) -> None:
        bookmark = self._bookmark
        if self._file.is_cut_short and self._last:
            passage, fingerprint, source = self._last
            bookmark.fragment = Fragment(
                position=self._position - 1,
                length=len(passage.parts[-1]),
                fingerprint=fingerprint,
                source=digest(source),
                time=passage.time,
                file_end=places.end_of(self._file),
            )
        self.save()
        bookmark.save([], self._notes)
        if (current := self._match.prints) is not None and len(current) == self._position:
            bookmark.reorder(current, self._notes)
        bookmark.list_under(VERSION + self._version.hexdigest()[:32], self._notes)

    def _without_known(self, passage: Passage, start: int) -> tuple[Passage, list[bool]]:
        """Returns what is left of a passage that may be counted, and which of its parts are new."""
        parts, match = list(passage.parts), self._match
        if match.is_all_known:
            self.skipped += len(parts)
            return replace(passage, parts=[]), [True] * len(parts)
        known = match.known[start : self._position]
        is_new = (~known).tolist() + [True] * (len(parts) - len(known))
        if (cut := match.fragment) and start <= cut[0] < self._position:
            at = cut[0] - start
            is_new[at], parts[at] = True, self._complete(passage, parts[at], cut[1])
        self.skipped += is_new.count(False)
        return replace(passage, parts=parts).keeping(is_new), is_new

    def _complete(self, passage: Passage, line: str, counted: int) -> str:
        """Returns what to count of a line whose start was counted: all, if that can be undone."""
        fragment = self._bookmark.fragment
        self._bookmark.drop_fragment(self._notes)
        names = [self._file.source, *(each.name for each in places.former_paths(self._file))]
        own = passage.source or ""  # A row may have been cut within its source, or before it.
        begun = replace(passage, parts=[line[:counted]], source=None)
        candidates = [
            *(self._reader.finish_or_name(begun, None, name) for name in names),
            *(
                self._reader.finish_or_name(replace(begun, source=each), None, "")
                for each in accumulate(own)
            ),
        ]
        for texts in candidates:
            if self._retract and fragment and digest(texts.source) == fragment.source:
                self._retract(replace(texts, time=fragment.time))
                self._extent.texts -= 1
                return line
        is_between_words = not line[counted : counted + 1].strip()
        return line[counted if is_between_words else line.rfind(" ", 0, counted) + 1 :].lstrip()
