"""Measures how added text and a cluster move `ppmi`, and what retention forgets.

python -m benchmarks.effects stability|cluster|retention DATA WORK

WORK/store holds the standard corpus.
"""

import random
import shutil
import sys
from contextlib import ExitStack
from itertools import combinations, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import say, standard_lines
from storage.reader import Reader
from streamer import IngestSettings, Model, Store
from streamer.corpus.corpus import Corpus
from streamer.evaluation.rated_pairs import read_rated_pairs
from streamer.evaluation.similarity import frequent_pairs
from streamer.ingest.learner import Learner
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from streamer.similarity.neighbors import neighbors
from streamer.similarity.request import NeighborsRequest
from streamer.text.files import read_lines
from streamer.text.tokens import is_word, tokenize

COMMON = 1_000  # A phrase that was seen this often is common.
ADDITIONS, SENTENCES = 20, 3


def learn(stack, lines, **settings):
    folder = Path(stack.enter_context(TemporaryDirectory()))
    with Learner(folder, IngestSettings(**settings)) as learner:
        for line in lines:
            learner.add(line)
            if learner.full:
                learner.commit()
        learner.commit()
        learner.maintenance.finish()
    return stack.enter_context(Reader(folder))


def say_moves(name, before, after, model=Model.PPMI):
    scores = np.array([[each.of(model) for each in side] for side in (before, after)], float)
    moves = np.abs(scores[0] - scores[1])
    moves = moves[~np.isnan(moves)]
    say(
        f"  {name}, {model} ({len(moves):,})",
        f"mean {moves.mean():.4f}, p99 {np.percentile(moves, 99):.4f}, largest {moves.max():.4f}",
    )


def stability(stack, data, work):
    """Adds a few sentences of news at a time, and scores all pairs of the common words in them."""
    folder = Path(stack.enter_context(TemporaryDirectory()), "store")
    store = stack.enter_context(Store(shutil.copytree(work / "store", folder)))
    news = list(read_lines(data / "corpus/bbc-news-2004-2005.txt.xz"))
    chance, models = random.Random(0), [Model.PPMI, Model.BLEND]
    all_pairs, before, after = [], [], []
    for _ in range(ADDITIONS):
        added, evidence = chance.sample(news, SENTENCES), store.evidence()
        words = sorted({(word,) for line in added for word in tokenize(line) if is_word(word)})
        counts = zip(words, evidence.corpus.counts(words), strict=True)
        pairs = list(combinations([word for word, count in counts if count >= COMMON], 2))
        all_pairs += pairs
        before += evidence.scores(pairs, models)
        store.add(added)
        after += store.evidence().scores(pairs, models)
    print(f"common pairs, after {SENTENCES} more sentences")
    for model in models:
        say_moves("the same basis", before, after, model)
    evidence = store.evidence()
    relearned = Evidence(evidence.corpus).scores(all_pairs, [Model.PPMI])
    say_moves("a basis learned anew", evidence.scores(all_pairs, [Model.PPMI]), relearned)


def retention(stack, data, work):
    whole = stack.enter_context(Store(work / "store")).evidence()
    kept = Evidence(Corpus.of(learn(stack, standard_lines(data), retain_gb=0.1)))
    say("tokens kept under --retain-gb 0.1", f"{kept.corpus.tokens / whole.corpus.tokens:.0%}")
    chance, lines = random.Random(0), map(tokenize, islice(standard_lines(data), 0, None, 20))
    starts = ((line, chance.randrange(len(line))) for line in lines if line)
    phrases = list({line[at : at + chance.randint(1, 4)] for line, at in starts})
    true, left = (each.lsh[Model.NGRAM].signatures(phrases).counts for each in (whole, kept))
    for low, high in [(1, 4), (5, 63), (64, 499), (500, 10**9)]:
        band = (low <= true) & (true <= high)
        shares = [np.mean(test[band]) for test in (left == true, left == 0, left / true.clip(1))]
        say(
            f"  seen {low} to {high:,} times",
            "exact {:.0%}, forgotten {:.0%}, count kept {:.0%}".format(*shares),
        )


def cluster(stack, data, work):
    single = stack.enter_context(Store(work / "store"))
    shards = [learn(stack, islice(standard_lines(data), part, None, 3)) for part in range(3)]
    joined, whole = Evidence(Corpus.of(*shards)), single.evidence()
    rated = read_rated_pairs(data / "similarity/pavlick2015-ppdb-sample.tsv")
    print("three stores against one")
    for min_count in (COMMON, 5):
        pairs = [(p.first, p.second) for p in frequent_pairs(rated, whole, min_count)[:2_000]]
        both = [each.scores(pairs, each.models) for each in (joined, whole)]
        for model in whole.models:
            say_moves(f"pairs seen {min_count:,} times", *both, model)
    index, shared = whole.index(), []
    for row in random.Random(0).sample(np.flatnonzero(index.are_terms[:20_000]).tolist(), 100):
        request = NeighborsRequest(phrase=" ".join(index.phrase(row)))
        answers = neighbors([request], joined, Toolkit())[0], single.neighbors(request.phrase)
        shared.append(
            len(set.intersection(*({n.phrase for n in each.neighbors} for each in answers)))
        )
    say("  of ten neighbours, the same", f"{np.mean(shared):.1f}")


if __name__ == "__main__":
    effect = {"stability": stability, "cluster": cluster, "retention": retention}[sys.argv[1]]
    with ExitStack() as opened:
        effect(opened, *map(Path, sys.argv[2:]))
