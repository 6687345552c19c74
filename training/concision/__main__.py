"""Writes the concision rules that editors use and the scorer accepts. Run it after the judge."""

import gzip
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from math import log
from pathlib import Path

from streamer.models.toolkit import Toolkit
from streamer.rules.grammar.grammar import Grammar
from streamer.rules.grammar.packed import PackedGrammar
from streamer.rules.grammar.paraphrase import Origin
from streamer.rules.rule import ANY, Rule, side_text
from streamer.rules.scorer import score_rules
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence
from training.command import read_command
from training.concision.mining import rules_of
from training.concision.patterns import written_rules
from training.concision.usage import Tightening, Usage, count_usage
from training.judge.edit_labels import is_for_calibration, read_edits
from training.judge.sources import source_sentences

# The bars are low because each use of a rule is judged again, in its sentence.
LEAST_SCORE, LEAST_SHARE, ENOUGH_USES = 0.2, 0.05, 3


def choose_rules(tightenings: Sequence[Tightening], path: Path) -> None:
    mined = {rule for each, marks in tightenings for mark in marks for rule in rules_of(each, mark)}
    proposed = {_line(rule): rule for rule in (*written_rules(), *mined)}
    _write(path, dict.fromkeys(proposed, Usage()))
    usage = count_usage(Grammar((PackedGrammar(path, Origin.CONCISION),)), tightenings)
    used = {
        line: rule
        for line, rule in proposed.items()
        if len(rule.target) < len(rule.source) and usage[line].share >= LEAST_SHARE
    }
    scores = score_rules(list(used.values()), Evidence(), [Model.BLEND])
    kept = {
        line: usage[line]
        for line, scored in zip(used, scores, strict=True)
        if scored.scores.blend >= LEAST_SCORE or usage[line].taken >= ENOUGH_USES
    }
    _write(path, kept)
    print(f"Kept {len(kept):,} of {len(proposed):,} rules.")


def _line(rule: Rule) -> str:
    return f"[{ANY}] ||| {side_text(rule.source)} ||| {side_text(rule.target)}"


def _write(path: Path, rules: dict[str, Usage]) -> None:
    lines = sorted(f"{line} ||| p(e|f)={-log(each.share):.2f}\n" for line, each in rules.items())
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def read_tightenings(texts: Iterable[str]) -> list[Tightening]:
    found = [each for each in read_edits("tightenings", texts) if not is_for_calibration(each.text)]
    docs = Toolkit().parser.parse([each.text for each in found])
    return [
        Tightening(Sentence(text, doc), list(labels))
        for (text, labels), doc in zip(found, docs, strict=True)
    ]


def main() -> None:
    job = read_command("concision", ArgumentParser(description=__doc__))
    tightenings = read_tightenings(text for _, text in source_sentences(job.input))
    choose_rules(tightenings, job.output("concision.ppdb.gz"))


if __name__ == "__main__":
    main()
