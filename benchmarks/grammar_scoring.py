"""The rate of `score-rules` with the n-gram model, beside only reading and splitting the lines."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import typer

from consumers.cli.score_rules import score_rules
from consumers.cli.target import StoreSettings
from streamer.settings import Model
from streamer.text.files import read_lines


def main(store: Path, grammars: list[Path]):
    with TemporaryDirectory() as folder:
        output, warm_up = Path(folder, "scored.txt"), Path(folder, "warm-up.txt")
        warm_up.write_text("warm-up ||| start\n")
        score_rules(warm_up, StoreSettings(store=store), output, [Model.NGRAM])
        for grammar in grammars:
            started = process_time()
            for line in read_lines(grammar):
                line.split()
            reading = process_time() - started

            started = process_time()
            score_rules(grammar, StoreSettings(store=store), output, [Model.NGRAM])
            seconds = process_time() - started
            known = ["sim_ngram_missing=" not in line for line in read_lines(output)]
            print(
                f"{grammar.name}: {len(known):,} rules, {sum(known) / len(known):.0%} scored,"
                f" {len(known) / seconds:,.0f} a CPU second, {seconds / reading:.0f} times reading"
            )


if __name__ == "__main__":
    typer.run(main)
