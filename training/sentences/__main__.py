"""Trains the model that finds where sentences start."""

import json
from argparse import ArgumentParser
from itertools import islice
from pathlib import Path

from streamer.text.boundaries import BoundaryModel
from streamer.text.files import read_lines
from training.command import TrainingJob, read_command
from training.sentences.fitting import fit_weights, read_gaps
from training.sentences.lexicon import learn_lexicon
from training.sentences.paragraphs import Paragraph, make_paragraphs, sort_sentences

WRITTEN = Path(__file__).with_name("written.txt")
# The step between the lines that are read of each corpus.
STEPS = {"wikipedia-2015-part1": 1, "sotu-1946-2026": 1, "ungdc-1994-2024": 4}
SHARES = {
    "plain": 22,
    "noun first": 12,
    "hard": 33,
    "ends short": 7,
    "digit first": 9,
    "news": 10,
    "written": 18,
}
MADE_PARAGRAPHS = 40_000
MADE_EMPHASIS, WEB_EMPHASIS = 0.4, 1.5


def read_corpora(job: TrainingJob) -> list[str]:
    return [
        line.strip()
        for name, step in STEPS.items()
        for line in islice(read_lines(job.input(f"corpus/{name}.txt.xz")), 0, None, step)
    ]


def read_news(job: TrainingJob) -> list[str]:
    lines = read_lines(job.input("compression/google.train.jsonl.xz"))
    return [json.loads(line)["source"] for line in lines]


def read_web(job: TrainingJob) -> list[Paragraph]:
    """Reads the odd lines. The even ones are kept for the benchmark."""
    lines = islice(read_lines(job.input("genres/english-web.jsonl.xz")), 0, None, 2)
    return [[f"{each} " for each in json.loads(line)["sentences"]] for line in lines]


def main() -> None:
    job = read_command("sentences", ArgumentParser(description=__doc__))
    corpora, news = read_corpora(job), read_news(job)
    written = [line.strip() for line in read_lines(WRITTEN)]
    lexicon = learn_lexicon(corpora + news, written)
    pools = sort_sentences(corpora, lexicon) | {"written": written}
    pools["news"] = [line for kind in sort_sentences(news, lexicon).values() for line in kind]
    made = make_paragraphs(
        [pools[name] for name in SHARES], list(SHARES.values()), lexicon, MADE_PARAGRAPHS
    )
    weights = fit_weights(
        [
            (read_gaps(made, lexicon), MADE_EMPHASIS),
            (read_gaps(read_web(job), lexicon), WEB_EMPHASIS),
        ]
    )
    BoundaryModel(lexicon, weights).save(job.output("sentences.npz"))


if __name__ == "__main__":
    main()
