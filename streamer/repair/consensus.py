"""Decides how far to trust each translation, and which has the best version of a sentence.

Nothing here depends on the translations' names or order.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean, median

from streamer.repair.documents import Document, Witness
from streamer.repair.facts import dissent
from streamer.repair.fluency import Fluency
from streamer.repair.ngrams import Bag, bag, f_measure
from streamer.repair.versions import Draft, Standing, Version
from streamer.repair.weights import Features, weigh
from streamer.text.parsed import Sentence
from streamer.text.tokens import EDGE, Phrase

# A translation's weight in a vote is its predicted BLEU to this power.
_TRUST_POWER = 3
# A sentence or two say little about a translation, so in short documents votes are more equal.
_PRIOR_SENTENCES = 2


class Consensus:
    def __init__(self, documents: Sequence[Document], fluency: Fluency) -> None:
        self._documents = documents
        rivals = (each for d in documents if len(d.names) > 1 for each in d.sentences())
        self._fluency = fluency.of(map(_padded, rivals))
        self._standings = [self._rate(document) for document in documents]

    def versions(self, document: int, row: int) -> list[Version]:
        """Lists every translation's version of one sentence, the most trusted first."""
        standings = self._standings[document]
        found = [
            Version(Witness(document, name), sentence, standings[name])
            for name, sentence in self._documents[document].rows[row].items()
        ]
        return sorted(found, key=lambda each: (-round(each.trust, 9), each.sentence.text))

    def draft(self, document: int, row: int, base: str | None = None) -> Draft:
        """Sets a sentence up for repair, from the base translation's version or else the best."""
        versions = self.versions(document, row)
        own = next((each for each in versions if each.witness.translation == base), None)
        own = own or self._best(versions)
        return Draft(own, [each for each in versions if each is not own], [])

    def translation_features(self, document: Document, name: str) -> Features:
        rows = [row for row in document.rows if name in row]
        lengths = [len(row[name].forms) for row in rows]
        fluency = [self._fluency[_padded(row[name])] for row in rows]
        pairs = [(row[name], other) for row in rows for key, other in row.items() if key != name]
        return {
            "agreement": fmean([agreement(one.forms, other.forms) for one, other in pairs] or [0]),
            **{key: fmean([each[key] for each in fluency], lengths) for key in fluency[0]},
        }

    def sentence_features(self, version: Version, versions: Sequence[Version]) -> Features:
        forms = version.sentence.forms
        agreements = [agreement(forms, each.sentence.forms) for each in versions]
        stretch = math.log(len(forms) / median(len(each.sentence.forms) for each in versions))
        return {
            "agreement": fmean(agreements),
            "trusted_agreement": fmean(agreements, [each.trust for each in versions]),
            "quality": math.log(version.trust) / _TRUST_POWER,
            "longer": max(stretch, 0),
            "shorter": max(-stretch, 0),
            **self._fluency[_padded(version.sentence)],
        }

    def _rate(self, document: Document) -> dict[str, Standing]:
        """Rates each translation of a document with two linear models that predict log BLEU.

        The model for trust also sees agreement with the others. That for merit sees only fluency.
        """
        if len(document.names) < 2:
            return dict.fromkeys(document.names, Standing())
        features = {name: self.translation_features(document, name) for name in document.names}
        size = len(document.rows)
        power = _TRUST_POWER * size / (size + _PRIOR_SENTENCES)
        votes = {name: math.exp(power * weigh("translation", f)) for name, f in features.items()}
        return {
            name: Standing(votes[name] / sum(votes.values()), weigh("merit", own), size)
            for name, own in features.items()
        }

    def _best(self, versions: Sequence[Version]) -> Version:
        """Chooses the best version among those closest to the majority's negations and numbers.

        A translation that reads clearly better than another is preferred, even if no other agrees
        with it.
        """
        if len(versions) == 1:
            return versions[0]
        voters = [each.sentence.forms for each in versions]
        return min(
            versions,
            key=lambda each: (
                dissent(each.sentence.forms, voters),
                any(other.standing.outclasses(each.standing) for other in versions),
                -weigh("sentence", self.sentence_features(each, versions)),
            ),
        )


def agreement(one: Phrase, other: Phrase) -> float:
    """Returns the mean F-measure of two sentences' words, bigrams and trigrams."""
    return sum(map(f_measure, _bags(one), _bags(other))) / 3


@lru_cache(maxsize=4096)
def _bags(forms: Phrase) -> list[Bag]:
    return [
        bag((EDGE,) * (order > 1) + forms + (EDGE,) * (order > 1), order) for order in (1, 2, 3)
    ]


def _padded(sentence: Sentence) -> Phrase:
    return EDGE, *sentence.forms, EDGE
