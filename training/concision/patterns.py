"""Expands the model-written patterns into rules. rules.prompt.md explains their notation."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from lemminflect import getInflection

from streamer.rules.rule import Rule
from streamer.text.files import read_lines
from training.judge.labels import rule_of

PATTERNS = Path(__file__).with_name("rules")

_GROUP = re.compile(r"\(([^()]*)\)")
_VERB = re.compile(r"([\w-]+)\*")
# Each inflection, with the form of "be" that has it.
INFLECTIONS = [
    ("VB", "be"),
    ("VBP", "are"),
    ("VBP", "am"),
    ("VBZ", "is"),
    ("VBD", "was"),
    ("VBD", "were"),
    ("VBN", "been"),
    ("VBG", "being"),
]


def written_rules() -> Iterator[Rule]:
    for path in sorted(PATTERNS.glob("*.txt")):
        for line in filter(str.strip, read_lines(path)):
            for sides in _alternatives(*line.split("->")):
                yield from (rule_of(*each) for each in _inflections(*sides))


def _alternatives(source: str, target: str) -> Iterator[tuple[str, str]]:
    groups, answers = ([g.split("|") for g in _GROUP.findall(side)] for side in (source, target))
    for choice in product(*map(enumerate, groups)):
        last = choice[len(choice) - len(answers) :]
        chosen = [words[at] for words, (at, _) in zip(answers, last, strict=True)]
        yield _filled(source, [word for _, word in choice]), _filled(target, chosen)


def _filled(side: str, words: list[str]) -> str:
    return _GROUP.sub("{}", side).format(*words)


def _inflections(source: str, target: str) -> Iterator[tuple[str, str]]:
    for tag, be in INFLECTIONS if "*" in source else INFLECTIONS[:1]:
        yield _inflected(source, tag, be), _inflected(target, tag, be)


def _inflected(side: str, tag: str, be: str) -> str:
    return _VERB.sub(lambda verb: be if verb[1] == "be" else getInflection(verb[1], tag)[0], side)
