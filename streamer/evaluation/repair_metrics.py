"""Computes the paper's n-gram measures of a generated phrase against human phrases ("models")."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU

from streamer.repair.ngrams import ngrams
from streamer.text.tokens import Phrase

Floats = NDArray[np.float64]

ORDERS = range(1, 5)
# These index the rows of a phrase's table of statistics, which has a column for each n-gram order.
# The tables of several phrases can be added up.
CASES, PRECISION, RECALL, F, MATCHED, PROPOSED, INFORMATION, LENGTHS = range(8)
_NIST_BETA = math.log(0.5) / math.log(1.5) ** 2


def information(models: Iterable[Phrase]) -> dict[Phrase, float]:
    """Computes NIST's weights: the bits in each n-gram's last word, given the words before it."""
    counts: Counter[Phrase] = Counter()
    for model in models:
        counts[()] += len(model)
        counts.update(ngram for order in ORDERS for ngram in ngrams(model, order))
    return {ngram: math.log2(counts[ngram[:-1]] / n) for ngram, n in counts.items() if ngram}


def statistics(phrase: Phrase, models: Sequence[Phrase], weights: dict[Phrase, float]) -> Floats:
    """Tabulates a phrase's n-gram matches with the human phrases, for each n-gram order.

    Precision, recall and F are filled in only at orders at which a human phrase has an n-gram.
    Recall follows the paper's example: it divides the matches by the number of n-grams in all the
    human phrases, and an n-gram matches once for each human phrase that holds it.
    """
    table = np.zeros((LENGTHS + 1, len(ORDERS)))
    for column, order in enumerate(ORDERS):
        own = Counter(ngrams(phrase, order))
        others = [Counter(ngrams(model, order)) for model in models]
        matched = Counter(
            {gram: min(n, max(each[gram] for each in others)) for gram, n in own.items()}
        )
        table[MATCHED, column], table[PROPOSED, column] = matched.total(), own.total()
        table[INFORMATION, column] = sum(n * weights.get(gram, 0) for gram, n in matched.items())
        if wanted := sum(each.total() for each in others):
            precision = matched.total() / (own.total() or 1)
            recall = sum((own & each).total() for each in others) / wanted
            f = 2 * precision * recall / (precision + recall or 1)
            table[[CASES, PRECISION, RECALL, F], column] = 1, precision, recall, f
    table[LENGTHS, :2] = len(phrase), sum(map(len, models)) / len(models)
    return table


def average(totals: Floats, row: int, order: int) -> float:
    return float(totals[row, order - 1] / (totals[CASES, order - 1] or 1))


def bleu(totals: Floats) -> float:
    length, model_length = totals[LENGTHS, :2]
    matched, proposed = totals[[MATCHED, PROPOSED]].astype(int).tolist()
    return float(
        BLEU.compute_bleu(matched, proposed, int(length), round(model_length), "exp").score
    )


def nist(totals: Floats) -> float:
    length, model_length = totals[LENGTHS, :2]
    if not length:
        return 0.0
    penalty = math.exp(_NIST_BETA * math.log(min(length / model_length, 1)) ** 2)
    return float((totals[INFORMATION] / totals[PROPOSED].clip(min=1)).sum() * penalty)


def sentence_statistics(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Floats:
    """Tabulates what `bleu` needs for a document, with sacreBLEU's tokeniser and with case kept."""
    score = BLEU(force=True).corpus_score(outputs, references)
    table = np.zeros((LENGTHS + 1, len(ORDERS)))
    table[MATCHED], table[PROPOSED] = score.counts, score.totals
    table[LENGTHS, :2] = score.sys_len, score.ref_len
    return table
