"""Adds the stream's edits to a sentence's options, and drops those that break its terms."""

from collections.abc import Sequence
from dataclasses import replace

from streamer.compression.decoder import Problem
from streamer.compression.facts import Facts
from streamer.compression.proposals import is_editable
from streamer.compression.protection import Protection
from streamer.compression.stream.abbreviations import Abbreviator
from streamer.compression.stream.terms import StreamTerms
from streamer.compression.stream.wording import synonyms
from streamer.compression.style import Style
from streamer.rules.discovery.rejections import Rejections
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence


class StreamGuide:
    def __init__(
        self, sentences: Sequence[Sentence], evidence: Evidence, rejections: Rejections
    ) -> None:
        self._corpus = evidence.corpus
        self._terms = StreamTerms(sentences, evidence, rejections)
        self._abbreviator = Abbreviator(sentences, self._terms, evidence)

    def guided(self, problem: Problem, protection: Protection, style: Style) -> Problem:
        if not is_editable(sentence := problem.sentence):
            return problem
        found = synonyms(sentence, self._terms, self._corpus)
        if reworded := list(filter(protection.allows, found)):
            facts = Facts(sentence, problem.marks, style)
            reworded = [each for each in reworded if not facts.objection(each)]
        terms = self._terms.terms_in(sentence)
        options = [
            each
            for each in (*problem.options, *reworded)
            if each.is_own or each.leaves_whole(terms)
        ]
        abbreviations = filter(protection.allows, self._abbreviator.options(sentence))
        return replace(problem, options=[*options, *abbreviations])
