"""Defines the files that a grammar is extracted from, and the settings that prune it."""

from dataclasses import dataclass
from pathlib import Path

from streamer.settings import Settings, setting


@dataclass(frozen=True)
class Bitext:
    """Names the files of a parallel corpus. Each has one line for each sentence pair."""

    english: Path
    foreign: Path
    alignment: Path | None = None


@dataclass(frozen=True, kw_only=True)
class PruningSettings(Settings):
    """These settings choose which of the extracted rules are kept."""

    min_probability: float = setting(
        0.001, "Drop paraphrases less probable than this in either direction.", min=0, max=1
    )
    min_occurrences: int = setting(
        2, "Pivot only translation rules that were seen this often.", min=1
    )
    min_pivots: int = setting(1, "Foreign phrases that the two sides must share.", min=1)
    min_score: float = setting(
        0, "Drop rules that the judge gives a lower probability than this.", min=0, max=1
    )
    shorter: bool = setting(False, "Keep only rules whose target has fewer words or characters.")
    only: Path | None = setting(
        None, "Keep only the rules that this file lists. One without a label stands for any label."
    )
