"""Decides whether a file is one that was counted before, and which of its lines were."""

from array import array
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from storage.times import SECOND
from streamer.errors import InputError
from streamer.ingest.bookmarks import places
from streamer.ingest.bookmarks.fingerprints import (
    Mask,
    Prints,
    among,
    common_start,
    fingerprints,
    likeness,
    overlap,
    shared_in_order,
)
from streamer.ingest.bookmarks.format_1 import OldMarks, was_counted_as_lines
from streamer.ingest.bookmarks.notes import (
    ANCHOR_REACH,
    PLACE,
    VERSION,
    Bookmark,
    Notes,
    anchor_key,
    digest,
)
from streamer.ingest.reading.inputs import InputFile
from streamer.ingest.reading.passages import Passage
from streamer.ingest.reading.records import RecordReader
from streamer.settings import Overlap

# These are shares of a file's lines. Under another name it takes more to raise the question of a
# copy than at the same path, since pages and reports share their boilerplate.
_BANNER, _ALIKE_IN_ORDER, _ALIKE, _EDITED, _COPIED = 0.1, 0.25, 0.5, 0.8, 0.9
_FEWEST_COPIED, _FEWEST_SLID = 10, 3
_HOUR = 3_600 * SECOND


class _Verdict(StrEnum):
    SAME = "is a file that was counted"
    OTHER = "is new"
    GROWN = "begins with the whole text of a file that was counted before"
    COPIED = "is nearly the same as a file that was counted before"
    REWRITTEN = "shares some lines with the file that was last counted at its path"
    OLD_EDIT = "may be an edit of a file that an earlier version counted"


@dataclass
class Match:
    """Says which of a file's first lines are counted. Without a bookmark, the file is new."""

    bookmark: Bookmark | None = None
    known: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))
    fragment: tuple[int, int] | None = None
    """The position of a line that was counted when it was half written, and its length then."""
    prints: Prints | None = None
    """The fingerprints of the lines that `known` covers, if any of them is new."""
    is_all_known: bool = False
    """Whether every line is counted, even beyond those that `known` covers."""


class Survey:
    """Looks through a file's passages before any is counted, for as long as that can matter."""

    def __init__(self, file: InputFile, reader: RecordReader, notes: Notes, first: Passage) -> None:
        self._file, self._notes = file, notes
        settings = reader.settings
        self.fresh = Bookmark(
            place=places.place_of(file),
            start=places.start_of(file),
            opening=digest(first.parts[0]),
            stamp_fields=digest([settings.time_path, settings.source_path, settings.time_format]),
            stamp=digest([settings.time, settings.source])
            if settings.time or settings.source
            else "",
        )
        """The bookmark that the file gets if it is new."""
        self.here = Bookmark.under([PLACE + self.fresh.place], notes)
        """The bookmarks of what was last read at the file's path."""
        self._candidates = {each.id: each for each in self.here}
        self._old = OldMarks(notes, first, paragraphs=settings.paragraphs)
        self._prints = array("Q")
        self._timed = 0  # This many lines have a time so exact that no other would repeat it.
        self._finished: set[str] = set()  # These bookmarks' last lines have since grown.

    @property
    def has_old_marks(self) -> bool:
        return self._old.reach > 0

    def wants_more(self, *, is_paused: bool) -> bool:
        """Whether more passages could show the file to be one that was counted."""
        if is_paused:  # At a known line, a pipe may be in the middle of repeating itself.
            lists = (each.prints(self._notes) for each in self._candidates.values())
            is_known = any(self._prints[-1] in each for each in lists)
            return is_known or self._old.texts < self._old.reach
        longest = max([self._old.reach, *(each.lines for each in self._candidates.values())])
        if longest and not self._file.is_pipe:
            return True
        return len(self._prints) < ANCHOR_REACH + 2 * longest

    def follow(self, passage: Passage) -> None:
        start = len(self._prints)
        self._prints.extend(fingerprints(passage.parts, passage.time, passage.source))
        self._timed += len(passage.parts) if (passage.time or 0) % _HOUR else 0
        if start < ANCHOR_REACH:
            anchors = map(anchor_key, self._prints[start:ANCHOR_REACH])
            self._candidates |= {each.id: each for each in Bookmark.under(anchors, self._notes)}
        for each in self._candidates.values():
            if (cut := each.fragment) and start <= cut.position < len(self._prints):
                part = passage.parts[cut.position - start]
                [begun] = fingerprints([part[: cut.length]], passage.time, passage.source)
                # A row's time and source may come after its text, and change its fingerprint.
                is_begun = begun == cut.fingerprint or places.has_grown(self._file, cut.file_end)
                if is_begun and self._prints[cut.position] != cut.fingerprint:
                    self._finished.add(each.id)
        if self._old.reach:
            self._old.follow(passage)

    def match(self, choice: Overlap) -> Match:
        """Returns what is counted of the lines so far. Raises if only the user can tell."""
        prints, doubt = np.array(self._prints, np.uint64), None
        copies = Bookmark.under([VERSION + digest(prints.tobytes())], self._notes)
        if copy := next(filter(self._may_be, copies), None):
            return Match(copy, np.ones(len(prints), np.bool_))
        for bookmark in filter(self._may_be, self._candidates.values()):
            counted, new, fragment = bookmark.prints(self._notes), prints, None
            if bookmark.id in self._finished and (cut := bookmark.fragment):
                new, fragment = prints.copy(), (cut.position, cut.length)
                new[cut.position] = cut.fingerprint
            old = counted[bookmark.removed :]
            if (verdict := self._compare(bookmark, counted, new)) is not _Verdict.OTHER:
                # What follows the old end is new, even where it repeats a line that slid out.
                slid = overlap(old, new)
                is_slid = _FEWEST_SLID <= slid < len(old)
                known = np.arange(len(new)) < slid if is_slid else among(new, counted)
                match = Match(bookmark, known, fragment, None if known.all() else prints)
                if verdict is _Verdict.SAME:
                    return match
                doubt = doubt or (verdict, match)
        if not doubt and was_counted_as_lines(self._file, self._notes):
            return Match(is_all_known=True)
        if not doubt and self._old.reach:
            verdict, match = self._match_old_marks()
            if verdict is _Verdict.SAME:
                return match
            doubt = None if verdict is _Verdict.OTHER else (verdict, match)
        if doubt and choice is Overlap.ASK:
            raise InputError(
                f"{self._file.path} {doubt[0]}. If it is that file, use --overlap skip to count "
                "only what is new. If it is another, use --overlap count."
            )
        return doubt[1] if doubt and choice is Overlap.SKIP else Match()

    def _may_be(self, bookmark: Bookmark) -> bool:
        """Whether the user has not set the two files apart, by giving each a time or a source."""
        stamps = {bookmark.stamp, self.fresh.stamp}
        is_here = bookmark in self.here and self.fresh.place != places.STREAM
        return is_here or len(stamps) == 1 or "" in stamps

    def _compare(self, bookmark: Bookmark, counted: Prints, new: Prints) -> _Verdict:
        old = counted[bookmark.removed :]
        share, size = likeness(old, new), min(len(old), len(new))
        is_grown = common_start(old, new) == len(old)
        is_copied = share * size >= _FEWEST_COPIED and share >= _COPIED
        if self.fresh.place == bookmark.place == places.STREAM:
            is_same = is_grown or is_copied or overlap(old, new) >= _FEWEST_SLID
        elif bookmark in self.here or places.was_rotated(bookmark, self._file):
            added = int((~among(new, counted)).sum())
            if (verdict := self._compare_versions(old, new, share, added)) is not _Verdict.OTHER:
                return verdict
            is_same = False
        else:
            is_same = is_copied and bool(among(new, old).all())
        if is_same:
            return _Verdict.SAME
        is_restamped = bookmark.stamp_fields != self.fresh.stamp_fields
        if is_restamped and bookmark.opening == self.fresh.opening and bookmark in self.here:
            raise InputError(
                f"{self._file.path} was counted with its times or sources read otherwise. "
                "Use --replace to count it anew, or --again to count it twice."
            )
        return _Verdict.GROWN if is_grown else _Verdict.COPIED if is_copied else _Verdict.OTHER

    def _compare_versions(self, old: Prints, new: Prints, share: float, added: int) -> _Verdict:
        """Tells an edit from a new file at the same path, where the lines leave no doubt."""
        kept = int(among(old, new).sum())
        is_timed = 2 * self._timed > len(new)
        if overlap(old, new) >= _FEWEST_SLID or (is_timed and kept >= _FEWEST_SLID):
            return _Verdict.SAME
        if share < _ALIKE:
            fewest = max(_FEWEST_COPIED, _ALIKE_IN_ORDER * min(len(old), len(new)))
            return _Verdict.REWRITTEN if shared_in_order(old, new) >= fewest else _Verdict.OTHER
        if is_timed or not added or kept >= _EDITED * len(old) or len(old) - kept == added == 1:
            return _Verdict.SAME
        is_a_banner = kept < min(_FEWEST_COPIED, _BANNER * len(old))
        return _Verdict.OTHER if is_a_banner else _Verdict.REWRITTEN

    def _match_old_marks(self) -> tuple[_Verdict, Match]:
        """The marks cannot follow an edit, but a file of about the same length may be one."""
        old, positions = self._old, np.arange(len(self._prints))
        fragment = (old.counted, old.fragment) if old.fragment else None
        reached = old.counted + bool(fragment)
        if reached < old.reach and abs(old.texts - old.reach) <= 1 + old.reach // 10:
            return _Verdict.OLD_EDIT, Match(None, positions < old.reach)
        verdict = _Verdict.SAME if reached else _Verdict.OTHER
        return verdict, Match(None, positions < reached, fragment)
