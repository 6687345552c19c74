"""The rate of `score-rules` with the n-gram model, beside only reading and splitting the lines."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import typer

from streamer.grammar.scoring import score_grammar
from streamer.rules.files import read_rules, write_lines
from streamer.rules.lines import parse_line
from streamer.settings import Model
from streamer.store import Store
from streamer.text.files import read_lines


def main(store: Path, grammars: list[Path]):
    with Store(store) as opened, TemporaryDirectory() as folder:
        evidence = opened.evidence()
        list(score_grammar([parse_line("warm-up ||| start")], evidence, [Model.NGRAM]))
        for grammar in grammars:
            started = process_time()
            for line in read_lines(grammar):
                line.split()
            reading = process_time() - started

            started, rules, scored = process_time(), 0, 0
            with write_lines(Path(folder, "scored.txt")) as write:
                for line in score_grammar(read_rules(grammar), evidence, [Model.NGRAM]):
                    write(line)
                    rules += 1
                    scored += "sim_ngram=NA" not in line
            seconds = process_time() - started
            print(
                f"{grammar.name}: {rules:,} rules, {scored / rules:.0%} with evidence, "
                f"{rules / seconds:,.0f} a CPU second, {seconds / reading:.0f} times the reading"
            )


if __name__ == "__main__":
    typer.run(main)
