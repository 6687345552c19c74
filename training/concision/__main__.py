"""Writes the concision rules that the rule scorer accepts. Run it after the judge."""

import gzip
from argparse import ArgumentParser

from streamer.rules.rule import ANY, side_text
from streamer.rules.scorer import score_rules
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from training.command import read_command
from training.concision.patterns import written_rules

# The bar is low because each use of a rule is judged again, in its sentence.
LEAST_SCORE = 0.2


def main() -> None:
    job = read_command("concision", ArgumentParser(description=__doc__))
    written = {(rule.source, rule.target): rule for rule in written_rules()}
    rules = [rule for rule in written.values() if len(rule.target) < len(rule.source)]
    scores = (each.scores.blend or 0 for each in score_rules(rules, Evidence(), [Model.BLEND]))
    lines = [
        f"[{ANY}] ||| {side_text(rule.source)} ||| {side_text(rule.target)} ||| Judge={score:.2f}\n"
        for rule, score in zip(rules, scores, strict=True)
        if score >= LEAST_SCORE
    ]
    job.output("concision.ppdb.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    print(f"Kept {len(lines):,} of {len(rules):,} rules.")


if __name__ == "__main__":
    main()
