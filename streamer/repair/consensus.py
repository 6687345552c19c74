"""Chooses the version of each sentence that repair starts from."""

import math
from collections.abc import Sequence

from streamer.repair.ballot import ballot_of, fluency_score
from streamer.repair.documents import Document, Witness
from streamer.repair.facts import dissent, is_contradicted
from streamer.repair.fluency import Fluency
from streamer.repair.meaning import words_lacking
from streamer.repair.trust import trust_in
from streamer.repair.versions import Draft, Version
from streamer.text.tokens import EDGE

_TRUST_WEIGHT = 0.02
# Translations agree on what is easy, so the one with the most agreement tends to leave things out.
_LENGTH_WEIGHT = 0.05
# To the ballot "guilty" for "cleared" is one word like any other, so it is counted again.
_LACKING_WORD_COST = 1.0


class Consensus:
    def __init__(self, documents: Sequence[Document], fluency: Fluency) -> None:
        self._documents = documents
        self._trust = [trust_in(document, fluency) for document in documents]
        rivals = (each for d in documents if len(d.names) > 1 for each in d.sentences())
        self._readings = fluency.of((EDGE, *each.forms, EDGE) for each in rivals)

    def versions(self, document: int, row: int) -> list[Version]:
        """Lists every translation's version of one sentence, the most trusted first."""
        found = [
            Version(Witness(document, name), sentence, self._trust[document][name])
            for name, sentence in self._documents[document].rows[row].items()
        ]
        return sorted(found, key=lambda each: (-round(each.trust, 9), each.sentence.text))

    def draft(
        self, document: int, row: int, base: str | None = None, *, outvoted: Version | None = None
    ) -> Draft:
        """Sets a sentence up for repair, from the base translation's version or else the best."""
        versions = self.versions(document, row)
        own = next((each for each in versions if each.witness.translation == base), None)
        own = own or self._best(versions, outvoted)
        return Draft(own, [each for each in versions if each is not own], [])

    def _best(self, versions: Sequence[Version], outvoted: Version | None) -> Version:
        """Chooses the version with the best score among those closest to the majority's facts."""
        if len(versions) == 1:
            return versions[0]
        ballot = ballot_of(frozenset(versions))
        voters = sorted(each.sentence.forms for each in versions)

        def rank(version: Version) -> tuple[int, bool, float]:
            forms = version.sentence.forms
            score = ballot.agreement(forms) + fluency_score(self._readings[EDGE, *forms, EDGE])
            score += _TRUST_WEIGHT * ballot.length * math.log(version.trust)
            score += _LENGTH_WEIGHT * len(forms)
            score -= _LACKING_WORD_COST * words_lacking(forms, voters)
            return dissent(forms, voters), version == outvoted, -round(score, 9)

        ranked = sorted(versions, key=rank)
        upheld = (each for each in ranked if not is_contradicted(each.sentence.forms, voters))
        return next(upheld, ranked[0])
