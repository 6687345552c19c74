"""Trains the background language model, and lists the words that are not names."""

from argparse import ArgumentParser
from collections.abc import Iterator

from streamer.text.files import read_lines
from streamer.text.tokens import tokenize
from training.command import read_command
from training.language_model.common_words import save_common_words
from training.language_model.kneser_ney import train_language_model

CORPORA = ("wikipedia-2015-part1", "bbc-news-2004-2005", "reuters21578", "sotu-1946-2026")


def main() -> None:
    job = read_command("language_model", ArgumentParser(description=__doc__))
    corpora = [job.input(f"corpus/{name}.txt.xz") for name in CORPORA]

    def sentences() -> Iterator[str]:
        return (line.strip() for path in corpora for line in read_lines(path))

    model = train_language_model(filter(None, map(tokenize, sentences())))
    model.save(job.output("background.npz"))
    save_common_words(sentences(), job.output("common-words.txt.gz"))


if __name__ == "__main__":
    main()
