"""Turns a sentence's options into its best outputs within a given length."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from streamer.compression.chart import Arc, Chart
from streamer.compression.length import Measure, count_words
from streamer.compression.options import EditOption, Features, Symbol, Weights, weigh
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import Piece, render, text_of
from streamer.compression.safety.guard import MeaningGuard
from streamer.models.language_model.model import LanguageModel
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence
from streamer.text.tokens import is_word

# Several derivations are tried for each output, since some spell the same text or are too long.
_DERIVATIONS_A_CANDIDATE = 12


@dataclass(frozen=True)
class Problem:
    """A sentence with the options for shortening it, which can be decoded at any length."""

    sentence: Sentence
    marks: Punctuation
    options: Sequence[EditOption]
    guard: MeaningGuard | None = None


@dataclass(slots=True)
class Candidate:
    """One output for a sentence, with the options that made it."""

    options: Sequence[EditOption]
    pieces: list[Piece]
    text: str
    features: Features
    score: float


class Decoder:
    def __init__(self, problem: Problem, weights: Weights, measure: Measure = count_words) -> None:
        self.problem, self._weights, self._measure = problem, weights, measure
        self.length = measure(problem.sentence.text)
        self._word_starts = {word.start for word in problem.sentence.written_words}
        self._cuts_of: dict[int, set[range]] = defaultdict(set)
        for option in problem.options:
            for at in () if option.added else option.removed:
                self._cuts_of[at].add(option.span)
        arcs = [
            Arc(self._with_safe_gaps(option), weigh(option.features, weights), saving)
            for option in problem.options
            if (saving := self._saving(option), self._saved_characters(option)) > (0, 0)
        ]
        self._chart = Chart(len(problem.sentence), arcs)
        self.shortest = self.length - self._chart.greatest_saving

    def candidates(self, allowance: int, count: int) -> list[Candidate]:
        """The best outputs within the allowed length, or else near it. There is at least one."""
        if allowance < self.shortest:
            allowance = self._nearest_length()
        longer = range(allowance, max(allowance, self.length) + 1)
        return next(filter(None, (self._fitting(each, count) for each in longer)))

    def _fitting(self, allowance: int, count: int) -> list[Candidate]:
        found: dict[str, Candidate] = {}
        if self.length <= allowance:
            found[self.problem.sentence.text] = self._candidate((), 0.0)
        for saving in range(max(self.length - allowance, 1), self.length - self.shortest + 1):
            derivations = self._chart.derivations(saving)
            for score, options in islice(derivations, count * _DERIVATIONS_A_CANDIDATE):
                if len(found) == count:
                    break
                candidate = self._candidate(options, score)
                if self._measure(candidate.text) <= allowance and self._is_allowed(candidate):
                    found.setdefault(candidate.text, candidate)
            if found:
                break
        return list(found.values())

    def _nearest_length(self) -> int:
        """The length to settle for when the allowed one cannot be reached.

        Each word too many costs the weight `overflow`. The weight `lost_words` is cancelled out,
        since it serves only to make outputs fill their allowance.
        """
        if "overflow" not in self._weights:
            return self.shortest
        a_word = self._weights["overflow"] - self._weights.get("lost_words", 0)
        words_a_unit = count_words(self.problem.sentence.text) / max(self.length, 1)
        return self.length - self._chart.best_saving(a_word * words_a_unit)

    def _candidate(self, options: Sequence[EditOption], score: float) -> Candidate:
        pieces = render(self.problem.sentence, self.problem.marks, options)
        features: Features = Counter()  # type: ignore[assignment]
        for option in options:
            features.update(option.features)
        text = text_of(pieces) if options else self.problem.sentence.text
        return Candidate(options, pieces, text, features, score)

    def _is_allowed(self, candidate: Candidate) -> bool:
        guard = self.problem.guard
        return not guard or guard.allows_output([piece.source for piece in candidate.pieces])

    def _saving(self, option: EditOption) -> int:
        if self._measure is not count_words:
            return self._saved_characters(option)
        added = sum(is_word(word.form) and not word.is_attached for word in option.added)
        return len(self._word_starts.intersection(option.removed)) - added

    def _saved_characters(self, option: EditOption) -> int:
        sentence = self.problem.sentence
        removed = sum(
            len(sentence.nodes[at].text) + (len(sentence.space_before(at)) if at else 1)
            for at in option.removed
        )
        return removed - sum(len(word.text) + (not word.is_attached) for word in option.added)

    def _with_safe_gaps(self, option: EditOption) -> EditOption:
        if not option.gaps:
            return option
        return replace(option, target=tuple(chain(*map(self._around_head, option.target))))

    def _around_head(self, symbol: Symbol) -> list[Symbol]:
        """Splits a gap around its head word, if a cut inside the gap could otherwise delete it."""
        if isinstance(symbol, range):
            words = (node.at for node in self.problem.sentence.top_down if node.is_word)
            head = next((at for at in words if at in symbol), symbol.start)
            if any(span[0] in symbol and span[-1] in symbol for span in self._cuts_of[head]):
                parts = range(symbol.start, head), head, range(head + 1, symbol.stop)
                return [part for part in parts if part != range(0)]
        return [symbol]


def rescore(
    lists: Sequence[tuple[Sentence, list[Candidate]]],
    weights: Weights,
    model: LanguageModel,
    evidence: Evidence,
) -> None:
    """Scores each candidate again with the fluency of its whole text, and sorts each list.

    The chart could only score the fluency of each option on its own.
    """
    sequences = []
    for sentence, candidates in lists:
        sequences.append(sentence.forms)
        sequences += [tuple(piece.form for piece in each.pieces) for each in candidates]
    log_probs = iter(model.score(sequences, evidence.corpus))
    for _, candidates in lists:
        source = next(log_probs)
        for each in candidates:
            each.features["fluency"] = next(log_probs) - source - each.features["surprisal"]
            each.score = weigh(each.features, weights)
        # A sentence that fits as it stands is left alone.
        candidates.sort(key=lambda each: (bool(each.options), -each.score))
