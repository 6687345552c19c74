"""Brings the manifest of an earlier format up to today's.

A reader does this in memory and changes no file. A writer commits the result, which is atomic.
"""

from typing import Any

from storage.times import SECOND


def migrate(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format"] == 1:
        _date_segments(manifest)
    return manifest


def _date_segments(manifest: dict[str, Any]) -> None:
    """Dates the text of each format 1 segment by when the last of it was counted.

    The files stay as they are, since those of format 2 only add columns at the end.
    """
    entries = [entry for corpus in manifest["corpora"].values() for entry in corpus["segments"]]
    if pending := manifest["pending"]:
        entries += pending["segments"].values()
    for entry in entries:
        entry["first_time"] = entry["last_time"] = round(entry["newest"] * SECOND)
    manifest["format"] = 2
