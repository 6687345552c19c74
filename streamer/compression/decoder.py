"""Turns a sentence's options into its best outputs of each length."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from streamer.compression.chart import Arc, Chart
from streamer.compression.length import Measure, count_words
from streamer.compression.options import EditOption, Features, Symbol, Weights, weigh
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import Piece, render, text_of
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
    notes: Sequence[str] = ()
    shares: Sequence[float] = (1.0,)
    """Its cuts were proposed for outputs that keep these shares of the words, in rising order."""

    def share_for(self, words: int) -> float:
        """Returns the share whose cuts serve an output of this many words."""
        wanted = words / max(len(self.sentence.written_words), 1)
        return min(self.shares, key=lambda share: abs(share - wanted))

    def at_share(self, share: float) -> "Problem":
        return replace(self, options=[o for o in self.options if o.share in (None, share)])


@dataclass(eq=False, slots=True)
class Candidate:
    """One output for a sentence, with the options that made it."""

    sentence: Sentence
    options: Sequence[EditOption]
    pieces: list[Piece]
    text: str
    score: float
    saving: int

    @property
    def has_words(self) -> bool:
        """Whether a word is left, since a user's rules can delete a whole sentence."""
        return any(is_word(piece.form) for piece in self.pieces)

    @property
    def features(self) -> Features:
        features: Features = Counter()  # type: ignore[assignment]
        for option in self.options:
            features.update(option.features)
        return features


class Decoder:
    def __init__(
        self, problem: Problem, weights: Weights, measure: Measure = count_words, worth: float = 0.0
    ) -> None:
        """Each word or character saved adds `worth` to the score."""
        self.problem, self._measure, self._worth = problem, measure, worth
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
        self._chart = self._chart_without_worth = Chart(len(problem.sentence), arcs)
        if worth:
            arcs = [arc._replace(score=arc.score + worth * arc.saving) for arc in arcs]
            self._chart = Chart(len(problem.sentence), arcs)
        self.shortest = self.length - self._chart.greatest_saving

    def source(self) -> Candidate:
        return self._candidate((), 0.0)

    def frontier(
        self, count: int, is_wanted: Callable[[Sequence[EditOption]], bool]
    ) -> Iterator[Candidate]:
        """Yields the wanted ones among the `count` best outputs for each saving in length.

        Worth plays no part in that choice, or only the shortest outputs would ever be the best, and
        there would be nothing to fall back on when they are too risky.
        """
        saving = 0
        while derivations := list(islice(self._chart_without_worth.derivations(saving), count)):
            savings = [sum(map(self._saving, each.options)) for each in derivations]
            for (score, options), saved in zip(derivations, savings, strict=True):
                if is_wanted(options):
                    candidate = self._candidate(options, score + self._worth * saved)
                    if candidate.has_words:
                        yield candidate
            saving = savings[0] + 1

    def within(self, allowance: int, count: int) -> list[Candidate]:
        """Returns the best outputs of at most this length, or else the shortest ones."""
        allowance = max(allowance, self.shortest)
        derivations = self._chart.derivations(self.length - allowance)
        found: dict[str, Candidate] = {}
        for score, options in islice(derivations, count * _DERIVATIONS_A_CANDIDATE):
            candidate = self._candidate(options, score)
            if candidate.has_words and self._measure(candidate.text) <= allowance:
                found.setdefault(candidate.text, candidate)
            if len(found) == count:
                break
        return list(found.values()) or [self.source()]

    def _candidate(self, options: Sequence[EditOption], score: float) -> Candidate:
        pieces = render(self.problem.sentence, self.problem.marks, options)
        text = text_of(pieces) if options else self.problem.sentence.text
        saving = max(self.length - self._measure(text), 0)
        return Candidate(self.problem.sentence, options, pieces, text, score, saving)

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
