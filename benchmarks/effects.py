"""What retention forgets, and how closely a cluster's `ppmi` follows a single store's.

python -m benchmarks.effects DATA WORK    (after benchmarks.ingest)
"""

import random
import sys
from contextlib import ExitStack
from itertools import islice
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
from streamer.similarity.answers import neighbors
from streamer.similarity.candidates import Candidates
from streamer.similarity.evidence import Evidence
from streamer.similarity.request import NeighborsRequest
from streamer.text.tokens import tokenize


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


def retention(stack, data, whole):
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


def cluster(stack, data, single):
    shards = [learn(stack, islice(standard_lines(data), part, None, 3)) for part in range(3)]
    joined, whole = Evidence(Corpus.of(*shards)), single.evidence()
    rated = frequent_pairs(
        read_rated_pairs(data / "similarity/pavlick2015-ppdb-sample.tsv"), whole, 5
    )
    pairs = [(pair.first, pair.second) for pair in rated[:3_000]]
    both = list(zip(joined.scores(pairs), whole.scores(pairs), strict=True))
    say("three stores: equal ngram scores", f"{np.mean([a.ngram == b.ngram for a, b in both]):.0%}")
    gaps = [abs(a.ppmi - b.ppmi) for a, b in both if a.ppmi is not None and b.ppmi is not None]
    say("  ppmi differs by", f"mean {np.mean(gaps):.3f}, p99 {np.percentile(gaps, 99):.3f}")
    candidates = Candidates.for_index(joined.corpus)
    shared = []
    for phrase in random.Random(0).sample(candidates.phrases[:20_000], 200):
        request = NeighborsRequest(phrase=" ".join(phrase))
        answers = neighbors(request, joined, Toolkit()), single.neighbors(request.phrase)
        shared.append(
            len(set.intersection(*({n.phrase for n in each.neighbors} for each in answers)))
        )
    say("  of ten neighbours, the same", f"{np.mean(shared):.1f}")


def main(data, work):
    with ExitStack() as stack, Store(work / "store") as single:
        retention(stack, data, single.evidence())
        cluster(stack, data, single)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
