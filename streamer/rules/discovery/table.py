"""Remembers the score of each pair that was judged, in a cache file beside the store."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from storage.caches import is_writable
from storage.derived import replace_derived
from storage.scope import EVERYTHING
from streamer.rules.discovery.pairs import Pair, Proposal, Route
from streamer.similarity.evidence import Evidence
from streamer.text.tokens import Phrase

FILE = "derived-paraphrases-2.json"
"""Raise the number when the judge, the signals or their weights change."""

_STALE_GROWTH = 1.5  # A pair is judged again once a term's count has changed by this factor.

Finding = tuple[float, int, int]
"""A finding is a pair's score, and the counts that its two terms had when it was judged."""


@dataclass(frozen=True)
class Table:
    """Holds the refused pairs too, so that they are not judged again."""

    findings: Mapping[str, Finding] = field(default_factory=dict)
    pending: int = 0  # This many proposals have yet to be judged.
    forgets: int = 0  # The stream had forgotten text this many times.
    updated_at: float = 0.0
    size: int = 0  # The stream had this many pairs, with the abbreviations that it defines.

    @classmethod
    def of(cls, evidence: Evidence) -> "Table":
        """Returns the store's table. A view has none, and neither has a store that just forgot."""
        if not evidence.folder or evidence.corpus.scope != EVERYTHING:
            return cls()
        table = _read(evidence.folder / FILE, version_of(evidence.folder))
        return table if table.forgets >= evidence.corpus.totals.forgets else cls()

    @classmethod
    def decode(cls, content: bytes) -> Self:
        saved = json.loads(content)
        return cls(
            **saved | {"findings": {key: tuple(row) for key, row in saved["findings"].items()}}
        )

    def save(self, folder: Path) -> None:
        """Replaces the file, except in a read-only store such as a mounted backup."""
        if is_writable(folder):
            content = json.dumps(
                {each.name: getattr(self, each.name) for each in fields(self)}
            ).encode()
            replace_derived(folder / FILE, self.forgets, lambda file: file.write(content))

    def fresh_finding(self, proposal: Proposal, counts: Mapping[Phrase, int]) -> Finding | None:
        """Returns what was found of a pair, unless its evidence has changed much since."""
        if finding := self.findings.get(key_of(proposal)):
            _, *then = finding
            now = counts[proposal.first], counts[proposal.second]
            if all(max(both) <= _STALE_GROWTH * min(both) for both in zip(then, now, strict=True)):
                return finding
        return None

    @cached_property
    def accepted(self) -> dict[Proposal, float]:
        scores = {_proposal(key): score for key, (score, _, _) in self.findings.items() if score}
        return {each: score for each, score in scores.items() if score >= each.route.least_score}

    @cached_property
    def by_term(self) -> dict[Phrase, list[Proposal]]:
        by_term = defaultdict(list)
        for proposal in self.accepted:
            by_term[proposal.first].append(proposal)
            by_term[proposal.second].append(proposal)
        return dict(by_term)


def key_of(proposal: Proposal) -> str:
    return f"{proposal.route}\t{' '.join(proposal.first)}\t{' '.join(proposal.second)}"


def finding_of(pair: Pair) -> Finding:
    return pair.score, pair.first.count, pair.second.count


def version_of(folder: Path) -> int:
    """Returns a number that changes whenever the file is replaced, or 0 if there is none."""
    try:
        status = (folder / FILE).stat()
    except FileNotFoundError:
        return 0
    return status.st_mtime_ns ^ status.st_ino


def content_of(folder: Path, known_version: int) -> tuple[int, bytes | None]:
    """Returns the file's version, and its bytes unless the caller has that version."""
    try:
        version = version_of(folder)
        return version, None if version == known_version else (folder / FILE).read_bytes()
    except FileNotFoundError:
        return 0, None


def _proposal(key: str) -> Proposal:
    route, first, second = key.split("\t")
    return Proposal(Route(route), tuple(first.split(" ")), tuple(second.split(" ")))


@lru_cache(1)
def _read(path: Path, version: int) -> Table:
    try:
        return Table.decode(path.read_bytes())
    except (OSError, ValueError, TypeError, KeyError):  # A missing or damaged cache is made again.
        return Table()
