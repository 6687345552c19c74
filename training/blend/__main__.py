"""Makes blend's word vectors, and fits its weights. It needs the `train` extra."""

import json
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from streamer import Store
from streamer.evaluation.rated_pairs import read_rated_pairs
from streamer.evaluation.repair_sets import read_articles
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.evidence import Evidence
from training.blend.thesaurus import Thesaurus
from training.blend.weights import fit_weights, sentence_pairs
from training.blend.word_vectors import write_word_vectors
from training.command import TrainingJob, read_command, run_streamer
from training.manifest import STANDARD_CORPUS

RATED_SETS = ["simlex999", "wordsim353-sim", "men3000", "pavlick2015-ppdb-sample"]
LABELLED = Path(__file__).with_name("phrases.tsv")


def write_weights(job: TrainingJob, evidence: Evidence) -> None:
    """Fits blend's weights to the rated sets' odd lines, keeping the even ones for testing."""
    rated = [read_rated_pairs(job.input(f"similarity/{name}.tsv"))[::2] for name in RATED_SETS]
    evidence.blend.known = WordVectors(job.output("word-vectors.npz"))
    translated = read_articles(job.input("multi-mt/wmt09.de-en.jsonl.xz"))
    labelled = read_rated_pairs(LABELLED) + sentence_pairs(translated)
    weights = fit_weights(rated, labelled, evidence)
    job.output("weights.json").write_text(json.dumps(weights, indent=2) + "\n")


def main() -> None:
    job = read_command("blend", ArgumentParser(description=__doc__))
    write_word_vectors(Thesaurus.read(job.input), job.output("word-vectors.npz"))
    with TemporaryDirectory() as folder:
        run_streamer("ingest", *map(job.input, STANDARD_CORPUS), "--store", folder)
        with Store(Path(folder)) as store:
            write_weights(job, store.evidence())


if __name__ == "__main__":
    main()
