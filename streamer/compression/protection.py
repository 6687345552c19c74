"""Keeps edits out of a sentence's markup, its quotations and the phrases that a request keeps."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from streamer.compression.articles import leaves_articles_known
from streamer.compression.options import EditOption
from streamer.text.parsed import Sentence
from streamer.text.protected import ProtectedSpan, find_protected
from streamer.text.tokens import Phrase


class Protection:
    def __init__(
        self,
        sentence: Sentence,
        spans: Iterable[ProtectedSpan] | None = None,
        keep: Iterable[Phrase] = (),
    ) -> None:
        """Without `spans`, those that show in the sentence's own text are protected."""
        self._sentence = sentence
        spans = find_protected(sentence.text) if spans is None else list(spans)
        self.verbatim = [self._tokens(span) for span in spans]
        """The tokens of each protected span, which rendering must copy exactly."""
        fixed = [self._tokens(span) for span in spans if not span.is_deletable]
        fixed += sentence.find(keep)
        self._fixed = {at for span in fixed for at in span}
        self._wholes = [*self.verbatim, *fixed]

    def allows(self, option: EditOption) -> bool:
        """Whether an option leaves each span whole, and no "a" before a word of unknown sound."""
        return (
            self._fixed.isdisjoint(option.removed)
            and option.leaves_whole(self._wholes)
            and leaves_articles_known(self._sentence, option)
        )

    def _tokens(self, span: ProtectedSpan) -> range:
        sentence = self._sentence
        return range(
            bisect_right(sentence.ends, span.start), bisect_left(sentence.starts, span.end)
        )
