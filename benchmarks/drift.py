"""Plants changes of use in the shuffled standard corpus, and asks `drift` and word2vec for them.

python -m benchmarks.drift DATA FOLDER [--seed N] [--no-peer]
"""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.linalg import orthogonal_procrustes

from benchmarks import word2vec
from benchmarks.measure import say, standard_lines
from storage.state import exists
from streamer import IngestSettings, Store
from streamer.ingest.learner import Learner
from streamer.ingest.texts import Texts
from streamer.similarity.preparation import prepare_for_requests
from streamer.trends.terms import is_content_word

TOP = 150
# Each row gives a word's count in each half, the share of its later uses that are new, and how
# many such words there are.
PLAN = [
    (50, 1 / 3, 10),
    (50, 2 / 3, 10),
    (100, 1 / 3, 20),
    (200, 1 / 6, 10),
    (200, 1 / 3, 20),
    (200, 2 / 3, 10),
    (1000, 1 / 6, 10),
    (1000, 1 / 3, 10),
]
LATER, NULL_TENTHS = {"since": "1971"}, (5, 5, 5, 2, 1)
YEAR = 366 * 86_400 * 10**6


@dataclass(frozen=True)
class Change:
    word: str
    count: int
    share: float


def plant(later, counts, chance):
    """Gives words some uses of a random commoner word, and drops as many of their own."""
    places = defaultdict(list)
    for sentence in later:
        for word in set(sentence):
            places[word].append(sentence)
    words = sorted(word for word in counts if word.isalpha() and is_content_word(word))
    taken, changes = set(), []

    def pick(least, most):
        fitting = [word for word in words if least <= counts[word] / 2 <= most]
        taken.add(word := chance.choice([word for word in fitting if word not in taken]))
        return word

    for count, share, number in PLAN:
        for _ in range(number):
            word = pick(0.9 * count, 1.1 * count)
            moved = round(share * len(places[word]))
            donor = pick(3 * moved, np.inf)
            for sentence in chance.sample(places[word], moved):
                sentence.clear()
            for sentence in chance.sample([each for each in places[donor] if each], moved):
                sentence[sentence.index(donor)] = word
            changes.append(Change(word, count, share))
    return changes


def ingest(folder, halves):
    """Dates the halves a year apart. Sources cut across both, so they differ only by chance."""
    with Learner(folder, IngestSettings()) as learner:
        for year, half in enumerate(halves):
            for start in range(0, len(half), 100):
                lines = [" ".join(sentence) for sentence in half[start : start + 100]]
                learner.add(Texts(lines, year * YEAR, str(start // 100 % 10)))
                if learner.full:
                    learner.commit()
        learner.commit()
        learner.finish()
        prepare_for_requests(learner.writer)


def by_word2vec(halves, floor):
    """Ranks the words that both halves have `floor` times, by their distance once aligned."""
    first, second = (word2vec.train(half, workers=1)[0] for half in halves)
    counts = [Counter(chain.from_iterable(half)) for half in halves]
    shared = [word for word in first.index_to_key if min(each[word] for each in counts) >= floor]
    before, after = (
        np.array([model.get_vector(word, norm=True) for word in shared])
        for model in (first, second)
    )
    rotation, _ = orthogonal_procrustes(before, after)
    return [shared[row] for row in np.argsort(np.vecdot(before @ rotation, after))], counts


def report(name, ranking, changes):
    top = set(ranking[:TOP])
    say(name, f"{sum(change.word in top for change in changes)} of {len(changes)} in the top {TOP}")
    for count, share, number in PLAN:
        found = sum(
            each.word in top for each in changes if (each.count, each.share) == (count, share)
        )
        say(f"  seen {count} times in each half, {share:.0%} new", f"{found} of {number}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, help="The planted store is kept here.")
    parser.add_argument("--seed", type=int, default=1, help="Seed 0 was used for tuning.")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    chance, sentences = (
        random.Random(options.seed),
        word2vec.tokenized(standard_lines(options.data)),
    )
    chance.shuffle(sentences)
    halves = sentences[::2], sentences[1::2]
    changes = plant(halves[1], Counter(chain.from_iterable(sentences)), chance)
    if not exists(folder := options.folder / f"planted-{options.seed}"):
        ingest(folder, halves)
    with Store(folder) as store:
        ranking = [each.phrase.lower() for each in store.drift(view=LATER, k=TOP).phrases]
        report("drift", ranking, changes)
        planted = {change.word for change in changes}
        say("  others reported", sum(each not in planted for each in ranking))
        for name, ask in {"drift": store.drift, "trending": store.trending}.items():
            views = [{"source": chance.sample("0123456789", size)} for size in NULL_TENTHS]
            found = [len(ask(view=view, k=TOP).phrases) for view in views]
            say(f"{name} with nothing planted, phrases reported", found)
    if not options.no_peer:
        ranking, counts = by_word2vec(halves, 10)
        # Rare words' vectors are noisy, so the peer also gets floors that suit what was planted.
        for floor in (10, 35, 75, 150):
            common = [word for word in ranking if min(each[word] for each in counts) >= floor]
            report(f"word2vec and Procrustes, words seen {floor} times", common, changes)


if __name__ == "__main__":
    main()
