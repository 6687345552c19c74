"""Offers the stream's own edits, and tells which other edits would break its terms."""

from collections.abc import Iterable, Iterator, Sequence

from streamer.compression.options import EditOption
from streamer.compression.stream.abbreviations import Abbreviator
from streamer.compression.stream.terms import StreamTerms
from streamer.compression.stream.wording import synonyms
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

    def synonyms(self, sentence: Sentence) -> Iterator[EditOption]:
        return synonyms(sentence, self._terms, self._corpus)

    def abbreviations(self, sentence: Sentence) -> Iterator[EditOption]:
        return self._abbreviator.options(sentence)

    def sparing_terms(self, sentence: Sentence, options: Iterable[EditOption]) -> list[EditOption]:
        """Keeps the options that break none of the stream's terms, and the user's own rules."""
        terms = self._terms.terms_in(sentence)
        return [each for each in options if each.is_own or each.leaves_whole(terms)]
