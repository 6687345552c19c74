"""Forgets the version of a file that a store holds, so that a new one can take its place."""

from storage.state import State
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.selection import Selection
from streamer.errors import InputError
from streamer.ingest.bookmarks import places
from streamer.ingest.bookmarks.matching import Survey
from streamer.ingest.bookmarks.notes import BOOKMARK, LINES, PLACE, Bookmark
from streamer.ingest.learner import Learner
from streamer.ingest.reading.inputs import InputFile

_BY_HAND = "Remove its text with `streamer forget`, and ingest it with --again."


def forget_old_version(learner: Learner, file: InputFile, survey: Survey | None) -> int | None:
    """Has the next commit remove the file's texts, and returns how many, or None if it is new.

    They are found by their sources and times, so it refuses if other texts have those too.
    A file that now has no text has no survey.
    """
    name, place = file.path, places.place_of(file)
    if place == places.STREAM:
        raise InputError("--replace needs a file, since a pipe has no earlier version.")
    if not (here := Bookmark.under([PLACE + place], learner)):
        if survey and survey.has_old_marks:
            raise InputError(f"{name} was counted before texts had sources, so it must stay.")
        return None
    bookmark, extent = here[0], here[0].extent
    if bookmark.place != place:
        raise InputError(f"{name} was counted under another name. {_BY_HAND}")
    learner.commit()
    selection = Selection(
        since=extent.since, until=extent.until, sources=extent.sources, phrase=None
    )
    found = lookups.selected(Corpus.of(learner.writer), selection).texts
    if found > extent.texts or (found and _may_be_another_files(learner.writer, bookmark)):
        raise InputError(f"Other texts may have the same source and times as {name}. {_BY_HAND}")
    if found:
        learner.forget(selection)
    for block in range(bookmark.blocks):
        learner.remember(f"{LINES}{bookmark.id}:{block}", None)
    learner.remember(BOOKMARK + bookmark.id, None)
    return found


def _may_be_another_files(state: State, bookmark: Bookmark) -> bool:
    """Once a store has lost text, another file's texts can make up the number that this one had."""
    if not (state.manifest.forgets or state.manifest.has_expired_text):
        return False
    others = (Bookmark.model_validate_json(note) for _, note in state.all_notes(BOOKMARK))
    return any(
        each.place != bookmark.place and each.extent.overlaps(bookmark.extent) for each in others
    )
