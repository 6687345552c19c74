"""From a sentence's options to its best outputs within a length."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from streamer.compression.chart import Arc, Chart
from streamer.compression.length import Measure, count_words
from streamer.compression.options import Features, Option, Weights, weigh
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import Piece, render, text_of
from streamer.compression.sentence import Sentence
from streamer.evidence import Evidence
from streamer.language_model.model import LanguageModel
from streamer.text.tokens import is_word

# Derivations may spell the same text, or turn out too long once written.
_DERIVATIONS_A_CANDIDATE = 4


@dataclass(frozen=True)
class Problem:
    """All that decoding needs, whatever the weights and the length."""

    sentence: Sentence
    marks: Punctuation
    options: Sequence[Option]


@dataclass(slots=True)
class Candidate:
    options: Sequence[Option]
    pieces: list[Piece]
    text: str
    features: Features
    score: float


class Decoder:
    def __init__(self, problem: Problem, weights: Weights, measure: Measure = count_words) -> None:
        self.problem, self._weights, self._measure = problem, weights, measure
        self.length = measure(problem.sentence.text)
        self._word_starts = {word.start for word in problem.sentence.written_words}
        arcs = [
            Arc(self._with_safe_gaps(option), weigh(option.features, weights), saving)
            for option in problem.options
            if (saving := self._saving(option)) > 0
        ]
        self._chart = Chart(len(problem.sentence), arcs)
        self.shortest = self.length - self._chart.greatest_saving

    def candidates(self, allowance: int, count: int) -> list[Candidate]:
        """The best that fit or, if none can, the shortest. Never empty."""
        allowance = max(allowance, self.shortest)
        found: dict[str, Candidate] = {}
        if self.length <= allowance:
            found[self.problem.sentence.text] = self._candidate((), 0.0)
        for saving in range(max(self.length - allowance, 1), self.length - self.shortest + 1):
            derivations = self._chart.derivations(saving)
            for score, options in islice(derivations, count * _DERIVATIONS_A_CANDIDATE):
                if len(found) == count:
                    break
                candidate = self._candidate(options, score)
                if self._measure(candidate.text) <= allowance:
                    found.setdefault(candidate.text, candidate)
            if found:
                return list(found.values())
        return list(found.values()) or self.candidates(allowance + 1, count)

    def _candidate(self, options: Sequence[Option], score: float) -> Candidate:
        pieces = render(self.problem.sentence, self.problem.marks, options)
        features: Features = Counter()  # type: ignore[assignment]
        for option in options:
            features.update(option.features)
        text = text_of(pieces) if options else self.problem.sentence.text
        return Candidate(options, pieces, text, features, score)

    def _saving(self, option: Option) -> int:
        sentence = self.problem.sentence
        if self._measure is count_words:
            added = sum(is_word(word.form) and not word.is_attached for word in option.added)
            return len(self._word_starts.intersection(option.removed)) - added
        removed = (sentence.space_before(at) + sentence.nodes[at].text for at in option.removed)
        new = (" " * (not word.is_attached) + word.text for word in option.added)
        opens_the_sentence = option.span.start == 0 and option.target[:1] != (0,)
        return (
            sum(map(len, removed))
            - sum(map(len, new))
            + (opens_the_sentence and 0 in option.removed)
        )

    def _with_safe_gaps(self, option: Option) -> Option:
        """A gap that a cut could empty is copied as it stands."""
        if not (gaps := option.gaps):
            return option
        cuts = {each.span for each in self.problem.options if not each.target}
        frail = [gap for gap in gaps if gap in cuts]
        target = (each for s in option.target for each in (s if s in frail else [s]))
        return replace(option, target=tuple(target))


def rescore(
    lists: Sequence[tuple[Sentence, list[Candidate]]],
    weights: Weights,
    model: LanguageModel,
    evidence: Evidence,
) -> None:
    """Sorts each list by whole-sentence fluency: the chart saw each option on its own."""
    sequences = []
    for sentence, candidates in lists:
        sequences.append(sentence.forms)
        sequences += [tuple(piece.form for piece in each.pieces) for each in candidates]
    log_probs = iter(model.score(sequences, evidence))
    for _, candidates in lists:
        source = next(log_probs)
        for each in candidates:
            each.features["fluency"] = next(log_probs) - source - each.features["surprisal"]
            each.score = weigh(each.features, weights)
        # A sentence that fits as it stands is left alone.
        candidates.sort(key=lambda each: (bool(each.options), -each.score))
