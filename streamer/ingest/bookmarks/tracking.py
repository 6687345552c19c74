"""Follows one reading of a file: leaves out the counted lines, and bookmarks the others."""

from array import array
from dataclasses import replace
from hashlib import sha256
from itertools import compress

from streamer.ingest.bookmarks.fingerprints import fingerprints
from streamer.ingest.bookmarks.matching import Match
from streamer.ingest.bookmarks.notes import PLACE, VERSION, Bookmark, Fragment, Notes
from streamer.ingest.reading.records import Passage


class Tracker:
    def __init__(self, match: Match, fresh: Bookmark, notes: Notes) -> None:
        self.skipped = 0
        self.bookmark = match.bookmark or fresh
        self._match, self._place, self._notes = match, fresh.place, notes
        self._position, self._version = 0, sha256()
        self._added: list[int] = []
        self._last_counted: Fragment | None = None

    def unread(self, passage: Passage) -> Passage:
        """Returns what is new in the next passage. The caller must add it before any `save`."""
        parts, start = passage.parts, self._position
        prints = fingerprints(parts, passage.time, passage.source)
        self._version.update(array("Q", prints))
        self._position += len(parts)
        is_new = [True] * len(parts)
        if start < len(self._match.known):
            known = self._match.known[start : self._position]
            is_new[: len(known)] = (~known).tolist()
            parts = list(parts)
            if (cut := self._match.fragment) and start <= cut[0] < self._position:
                at = cut[0] - start
                is_new[at], parts[at] = True, _rest(parts[at], cut[1])
                self.bookmark.drop_fragment(self._notes)
            self.skipped += is_new.count(False)
            passage_left = replace(passage, parts=list(compress(parts, is_new)))
        else:
            passage_left = passage
        # A new bookmark also takes in the lines that the marks of format 1 covered.
        self._added += compress(prints, is_new) if self._match.bookmark else prints
        last = self._position - 1, len(passage.parts[-1]), prints[-1]
        self._last_counted = Fragment(*last) if is_new[-1] else None
        return passage_left

    def save(self) -> None:
        """Puts the lines so far into the next commit."""
        if self._added:
            self.bookmark.save(self._added, self._notes)
            self._added = []
        if self._notes.recall(PLACE + self._place) != self.bookmark.id:
            self._notes.remember(PLACE + self._place, self.bookmark.id)

    def finish(self, *, is_cut_short: bool) -> None:
        if is_cut_short and self._last_counted:
            self.bookmark.fragment = self._last_counted
        self.bookmark.save(self._added, self._notes)
        self._added = []
        if (current := self._match.prints) is not None and len(current) == self._position:
            self.bookmark.reorder(current, self._notes)
        self.save()
        self.bookmark.list_under(VERSION + self._version.hexdigest()[:32], self._notes)


def _rest(line: str, counted: int) -> str:
    """Returns the end of a line whose start was counted, with all of any word that was cut."""
    return (
        line[counted:].lstrip()
        if line[counted].isspace()
        else line[line.rfind(" ", 0, counted) + 1 :]
    )
