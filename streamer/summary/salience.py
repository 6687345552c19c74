"""Scores sentences by how many of a human summary's words and bigrams they are expected to add."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from storage.arrays import Floats
from streamer.repair.content_words import is_content, stem
from streamer.repair.ngrams import ngrams
from streamer.summary.statements import Reports, Statement
from streamer.summary.weights import probabilities
from streamer.text.tokens import Phrase, is_word

_LENGTH_PRIOR = 12
_OPENING = 8  # This many sentences of each report say what the event is.
_WORTH_OF_A_WORD = 0.35  # A bigram is worth 1.


class Salience:
    def __init__(self, reports: Reports) -> None:
        self._terms = {each: terms_of(each) for each in reports.statements}
        self._values: dict[Phrase, float] = {}
        self._said: set[Phrase] = set()
        for model, worth, order in [("word", _WORTH_OF_A_WORD, 1), ("bigram", 1, 2)]:
            terms, signals = term_signals(reports, order)
            self._values.update(zip(terms, worth * probabilities(model, signals), strict=True))

    def of(self, statement: Statement) -> float:
        gain = math.fsum(self._values[term] for term in self._terms[statement] - self._said)
        return gain / (len(statement.sentence.written_words) + _LENGTH_PRIOR)

    def novelty(self, statement: Statement) -> float:
        """Returns the share of a sentence's words and bigrams that are not in the summary yet."""
        terms = self._terms[statement]
        return len(terms - self._said) / (len(terms) or 1)

    def remember(self, said: Sequence[Statement]) -> None:
        """Sets the sentences of the summary so far, whose terms add nothing from now on."""
        self._said = set().union(*(self._terms[each] for each in said))


def terms_of(statement: Statement) -> set[Phrase]:
    return terms_in(statement.sentence.forms)


def terms_in(forms: Phrase) -> set[Phrase]:
    """Returns the content words and all the bigrams, as stems. A function word stays whole."""
    words = [stem(form) if is_content(form) else f"({form})" for form in forms if is_word(form)]
    return {*ngrams(words, 2), *((word,) for word in words if word[0] != "(")}


def term_signals(reports: Reports, order: int) -> tuple[list[Phrase], dict[str, Floats]]:
    """Describes each term of one length by the reports and the sentences that use it."""
    statements = reports.statements
    uses = defaultdict(list)
    for at, statement in enumerate(statements):
        for term in sorted(terms_of(statement)):
            if len(term) == order:
                uses[term].append(at)
    terms = list(uses)
    counts = np.array([len(each) for each in uses.values()], np.int64)
    users = np.array([at for each in uses.values() for at in each], np.int64)
    starts = np.cumsum(counts) - counts

    def most(values: Floats | list[float]) -> Floats:
        return np.maximum.reduceat(np.asarray(values, np.float32)[users], starts)

    spread = np.array([len({statements[at].document for at in each}) for each in uses.values()])
    vectors = np.array([each.vector for each in statements])
    centre = sum(report[:_OPENING].mean(axis=0) for report in reports.vectors.values())
    centrality = vectors @ centre / max(np.linalg.norm(centre), 1e-9)
    content = np.array([sum(word[0] != "(" for word in term) for term in terms])
    frequencies = Counter(word for each in statements for word in each.stems)
    signals = {
        "reports": np.log(spread),
        "share of reports": spread / len(reports.by_document),
        "sentences": np.log(counts),
        "repeated": counts > 1,
        "rarest word": np.log([min(frequencies.get(w, 20) for w in term) for term in terms]),
        "content words": content,
        "no content": content == 0,
        "earliness": most([-math.log(1 + each.row) for each in statements]),
        "centrality": most(centrality),
        "closeness": most(centrality - centrality.max()),
        "sentence length": most([math.log(len(each.sentence)) for each in statements]),
        "report length": most([math.log(len(each.report)) for each in statements]),
        "unquoted": most(['"' not in each.sentence.forms for each in statements]),
        "whole": most([each.sentence.forms[-1] in '."' for each in statements]),
        "input length": np.full(len(terms), math.log(len(statements))),
    }
    return terms, {name: np.asarray(values, np.float32) for name, values in signals.items()}
