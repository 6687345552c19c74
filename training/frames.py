"""Counts the word orders in which news introduces people, for repair and summarize."""

from argparse import ArgumentParser

from training.command import read_command, run_streamer

CORPORA = ("reuters21578", "bbc-news-2004-2005")


def main() -> None:
    job = read_command("frames", ArgumentParser(description=__doc__))
    corpora = [job.input(f"corpus/{name}.txt.xz") for name in CORPORA]
    run_streamer("frames", "learn", *corpora, "--min-count=2", "--output", job.output("frames.tsv"))


if __name__ == "__main__":
    main()
