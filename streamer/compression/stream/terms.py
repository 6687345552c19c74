"""Finds the stream's terms in a text, with their paraphrases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from streamer.rules.discovery.pairs import Pair
from streamer.rules.discovery.rejections import Rejections
from streamer.rules.discovery.request import ParaphraseKind
from streamer.rules.discovery.search import known_pairs
from streamer.similarity.evidence import Evidence
from streamer.similarity.terms import glues
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.parsed import Sentence, TreeNode
from streamer.text.tokens import Phrase

_LONGEST_SYNONYM = 4
_LEAST_USES = 10  # Without an abbreviation, a phrase is a term if the stream has it this often,
_LEAST_GLUE = 0.01  # and its parts predict each other this well.
_IDIOM_SHARE = 0.6
_IN_A_TERM = ("NN", "JJ", "VBN", "VBG", "HYPH")
_FIRST_IN_A_TERM = (*_IN_A_TERM, "RB", "CD")  # as in "least developed countries"


class StreamTerms:
    def __init__(
        self, sentences: Sequence[Sentence], evidence: Evidence, rejections: Rejections
    ) -> None:
        self._corpus = evidence.corpus
        nouns = list({words_of(each, span) for each in sentences for span in _noun_spans(each)})
        self._counts = dict(zip(nouns, self._corpus.counts(nouns), strict=True))
        seen = [phrase for phrase, count in self._counts.items() if count]
        short = {words_of(each, span) for each in sentences for span in _short_spans(each)}
        self._sentences, self._pairs = sentences, defaultdict[Phrase, list[Pair]](list)
        pairs = known_pairs(evidence, defined=seen, listed=[*short, *seen])
        for pair in rejections.allowed(pairs):
            for term in pair.terms:
                self._pairs[term.phrase].append(pair)
        self._long_forms = {
            pair.second.phrase for pair in pairs if pair.route.kind is ParaphraseKind.ABBREVIATION
        }

    def pairs_in(self, sentence: Sentence) -> Iterator[tuple[range, Pair]]:
        for span in sentence.find(sorted(self._pairs)):
            yield from ((span, pair) for pair in self._pairs[words_of(sentence, span)])

    def abbreviation_of(self, long_form: Phrase) -> Pair | None:
        """Picks the commonest, where writers have several."""
        pairs = (
            each
            for each in self._pairs.get(long_form, ())
            if each.route.kind is ParaphraseKind.ABBREVIATION and each.second.phrase == long_form
        )
        return max(pairs, key=lambda each: each.first.count, default=None)

    def long_forms_in(self, sentence: Sentence) -> list[range]:
        """Finds the longest phrases that have an abbreviation, in use or not."""
        spans = list(sentence.find(sorted(self._long_forms)))
        return [span for span in spans if not any(_is_inside(span, other) for other in spans)]

    def terms_in(self, sentence: Sentence) -> list[range]:
        """Leaves out a phrase that is only the end of an idiom, as in "in the near future"."""
        spans = list(sentence.find(self._fixed_phrases))
        idioms = [sentence.forms[max(span.start - 2, 0) : span.stop] for span in spans]
        free = (
            span
            for span, count in zip(spans, self._corpus.counts(idioms), strict=True)
            if sentence.tag(span.start - 2) != "IN"
            or count < _IDIOM_SHARE * self._counts[words_of(sentence, span)]
        )
        return [*self.long_forms_in(sentence), *free]

    @cached_property
    def _fixed_phrases(self) -> list[Phrase]:
        common = {
            phrase
            for each in self._sentences
            for span in _noun_spans(each)
            if self._counts[phrase := words_of(each, span)] >= _LEAST_USES
            and all(node.tag.startswith(_IN_A_TERM) or node.form == "of" for node in each[span])
        }
        glued = zip(common, glues(self._corpus, list(common)), strict=True)
        return [phrase for phrase, glue in glued if glue >= _LEAST_GLUE]


def words_of(sentence: Sentence, span: range) -> Phrase:
    return sentence.forms[span.start : span.stop]


def _noun_spans(sentence: Sentence) -> Iterator[range]:
    """Yields the spans of several words that could be a noun phrase without its article."""
    for last in sentence.nodes:
        if last.is_noun or _has_a_capital(last):
            for first in sentence.nodes[max(last.at + 1 - MAX_LOOKUP_TOKENS, 0) : last.at]:
                if first.is_word and (
                    first.tag.startswith(_FIRST_IN_A_TERM) or _has_a_capital(first)
                ):
                    yield range(first.at, last.at + 1)


def _short_spans(sentence: Sentence) -> Iterator[range]:
    for start in range(len(sentence)):
        for end in range(start + 1, min(start + _LONGEST_SYNONYM, len(sentence)) + 1):
            yield range(start, end)


def _has_a_capital(node: TreeNode) -> bool:
    return node.text[0].isupper() and node.tag != "DT"


def _is_inside(span: range, other: range) -> bool:
    return span != other and other.start <= span.start and span.stop <= other.stop
