"""Reads the pairs that the user has rejected."""

from collections.abc import Iterable
from pathlib import Path

from streamer.models.toolkit import Toolkit
from streamer.rules.discovery.formats import TEXT_MARK
from streamer.rules.discovery.pairs import Pair
from streamer.rules.files import read_rules
from streamer.rules.rule import Side
from streamer.text.differences import differing_words


class Rejections:
    """A rejected pair is left out both ways, whatever its capitals.

    So are those that follow from it, which `discover` does not list: "labour force" from "labour".
    """

    def __init__(self, path: Path | None) -> None:
        rules = read_rules(path) if path else ()
        self._keys = {_key(rule.source, rule.target) for rule in rules}

    def allowed(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [each for each in pairs if not self._has(each)]

    def _has(self, pair: Pair) -> bool:
        sides = pair.first.phrase, pair.second.phrase
        return _key(*sides) in self._keys or _key(*differing_words(sides)) in self._keys


def rejections_of(toolkit: Toolkit) -> Rejections:
    return Rejections(toolkit.settings.reject)


def _key(*sides: Side) -> frozenset[str]:
    return frozenset(" ".join(map(str, side)).lstrip(f"{TEXT_MARK} ") for side in sides)
