"""Pivots paraphrases from Europarl, and keeps the approved ones as the default grammar."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from training.command import read_command, run_streamer

APPROVED_RULES = Path(__file__).with_name("approved.txt")
YEARS = ("2010-2011", "2007-2009")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        metavar="FOLDER",
        help="Keep finished stages here, so that a run after a change to the list skips them.",
    )
    job = read_command("grammar", parser)
    bitexts = [
        f"--{side}={job.input(f'bitext/europarl-fr-en.{years}.{language}.xz')}"
        for years in YEARS
        for side, language in (("english", "en"), ("foreign", "fr"))
    ]
    with TemporaryDirectory() as scratch:
        run_streamer(
            "grammar",
            "extract",
            *bitexts,
            f"--only={APPROVED_RULES}",
            f"--work={job.arguments.work or scratch}",
            f"--output={job.output('default.ppdb.gz')}",
        )


if __name__ == "__main__":
    main()
