"""Reads the model-labelled rules. prompts/ has the instructions that they were written to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

from streamer.models.judge import JudgeLabel
from streamer.rules.lines import parse_line
from streamer.rules.rule import Rule
from streamer.text.files import read_lines
from streamer.text.tokens import Phrase, tokenize

LABELS = Path(__file__).with_name("labels")
WRONG_SENSE = "sense"

_GAP = re.compile(r"\b(NP|NX|NNP|NNS|NN|JJ|ADJP|RB|VBD|VBG|VBN|VB|VP|PP|S|CD)(\d)\b")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|s|e|y)$")
_MARKED = re.compile(r"(.*)\[(.+)\](.*)")


@dataclass(frozen=True)
class LabelledRule:
    rule: Rule
    label: str
    kind: str = ""
    left: Phrase = ()
    right: Phrase = ()
    context: str | None = None

    @property
    def relation(self) -> JudgeLabel:
        return JudgeLabel.DIFFERENT if self.label == WRONG_SENSE else JudgeLabel(self.label)


def rule_of(source: str, target: str) -> Rule:
    """The labels number gaps within each kind, so NP1 and VP1 are two gaps."""
    gaps = _GAP.findall(f"{source} {target}")
    sides = (
        _GAP.sub(lambda gap: f" [{gap[1]},{gaps.index(gap.groups())}] ", side)
        for side in (source, target)
    )
    return parse_line("[X] ||| {} ||| {}".format(*sides))


def stems(rule: Rule) -> set[str]:
    """The rule's content words, without their inflections."""
    words = (word for word in rule.source + rule.target if isinstance(word, str))
    return {_ENDING.sub("", word) for word in words if word.isalpha() and word not in STOP_WORDS}


def training_rules() -> Iterator[LabelledRule]:
    for path in sorted(LABELS.glob("*.txt")):
        for line in read_lines(path):
            sentence, *groups = line.strip().split(" | ")
            marked = _MARKED.fullmatch(sentence)
            left, source, right = marked.groups() if marked else ("", sentence, "")
            for label, targets in (group.split(": ", 1) for group in groups):
                for target in targets.split("; "):
                    rule = rule_of(source, target)
                    yield LabelledRule(rule, label, path.stem, tokenize(left), tokenize(right))


def rule_table(name: str) -> list[LabelledRule]:
    """The rules of `calibration` or of `test`. No training rule shares a word with `test`."""
    rows = (line.rstrip("\n").split("\t") for line in read_lines(LABELS / f"{name}.tsv"))
    return [
        LabelledRule(rule_of(source, target), label, kind, context=context or None)
        for label, kind, source, target, context in rows
    ]
