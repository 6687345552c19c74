"""Measures the ROUGE of `summarize` against first sentences and LexRank, at equal length.

Usage: python -m benchmarks.summaries FILE [odd|even]

FILE holds a cluster on each line: `documents` and `summaries`. The summariser was tuned on the odd
lines, so the default is the even ones. It is given the human summary's length as its limit, and
each baseline is cut to the very number of words that it then wrote.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from spacy.lang.en.stop_words import STOP_WORDS

from streamer.compression.length import count_words
from streamer.evaluation.statistics import bootstrap
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from streamer.summary import answers
from streamer.summary.request import SummarizeRequest
from streamer.text.files import read_lines
from streamer.text.sentences import split_sentences
from streamer.text.tokens import is_word, tokenize

MEASURES = ["rouge1", "rouge2"]
DAMPING, THRESHOLD = 0.85, 0.1


def lexrank(sentences: list[str]) -> list[str]:
    """Ranks sentences by PageRank over links of similar tf-idf (Erkan and Radev 2004)."""
    words = [[w for w in tokenize(s) if is_word(w) and w not in STOP_WORDS] for s in sentences]
    columns = {word: at for at, word in enumerate(sorted(set().union(*words)))}
    counts = np.zeros((len(sentences), len(columns)))
    for row, own in enumerate(words):
        np.add.at(counts[row], [columns[word] for word in own], 1)
    vectors = counts * np.log(len(sentences) / (counts > 0).sum(axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    identity = np.eye(len(sentences))
    links = np.maximum(vectors @ vectors.T > THRESHOLD, identity)
    walk = links / links.sum(axis=1, keepdims=True)
    ranks = np.linalg.solve(identity - DAMPING * walk.T, np.ones(len(sentences)))
    return [sentences[index] for index in np.argsort(-ranks, kind="stable")]


def baselines(documents: list[str]) -> dict[str, list[str]]:
    """Maps each baseline to its sentences, best first, with no sentence twice."""
    split = [split_sentences(document) for document in documents]
    in_order = list(dict.fromkeys(sentence for each in split for sentence in each))
    in_turn = [sentence for rank in zip_longest(*split) for sentence in rank if sentence]
    return {
        "first sentences, in turn": list(dict.fromkeys(in_turn)),
        "first sentences, in order": in_order,
        "LexRank": lexrank(in_order),
    }


def cut(sentences: Iterable[str], words: int) -> str:
    kept = []
    for chunk in " ".join(sentences).split():
        if (words := words - count_words(chunk)) < 0:
            break
        kept.append(chunk)
    return " ".join(kept)


def compare(clusters: list[dict], toolkit: Toolkit) -> None:
    scorer = RougeScorer(MEASURES, use_stemmer=True)
    scores = defaultdict(list)
    for cluster in clusters:
        documents, human = cluster["documents"], cluster["summaries"][0]
        request = SummarizeRequest(documents=documents, max_words=count_words(human))
        ours = answers.summarize(request, Evidence(), toolkit)
        rivals = {name: cut(each, ours.words) for name, each in baselines(documents).items()}
        for name, text in {"summarize": ours.text, **rivals}.items():
            scores[name].append(
                [100 * each.fmeasure for each in scorer.score(human, text).values()]
            )
    print(f"{len(clusters)} clusters; F, and summarize's lead with its 95% interval")
    for name, rows in scores.items():
        leads = (np.array(scores["summarize"]) - rows).T
        cells = zip(MEASURES, np.mean(rows, axis=0), map(bootstrap, leads), strict=True)
        print(f"{name:26}", *(f"{key} {mean:.2f} {lead:+.2f}" for key, mean, lead in cells))


def main(file: str, lines: str = "even") -> None:
    clusters = [json.loads(line) for line in read_lines(Path(file)) if line.strip()]
    compare(clusters[["odd", "even"].index(lines) :: 2], Toolkit())


if __name__ == "__main__":
    main(*sys.argv[1:])
