"""Offers an abbreviation where the stream's writers use it without explaining it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from streamer.compression.options import EditOption, EditVerdict, NewWord
from streamer.compression.request import EditKind
from streamer.compression.stream.placement import is_a_title, is_a_unit, is_mentioned
from streamer.compression.stream.terms import StreamTerms, words_of
from streamer.records import Scores
from streamer.rules.discovery.pairs import Pair, Term
from streamer.rules.grammar.paraphrase import Origin
from streamer.settings import Model
from streamer.similarity.evidence import Evidence
from streamer.text.abbreviations import has_capitals, letters_of
from streamer.text.parsed import Sentence, TreeNode
from streamer.text.tokens import Phrase, is_word

_LEAST_USES = 3  # Writers must have used an abbreviation this often without explaining it,
_UNEXPLAINED_SHARE = 0.5  # which must be this share of its uses,
_SHARE_OF_LONG_FORM = 0.1  # and this share of the long form's,
_WELL_KNOWN = 200  # unless it is this many.
_SHARE_IF_UNDEFINED = 0.5
_ENOUGH_TO_COMPARE = 30  # With this many uses of each, the two must also be used alike.
_LEAST_LIKENESS = 0.1
_RARE = 1e-5  # A term with a lower share of the tokens is not the stream's own jargon.
_ARTICLE_SHARE = 0.3  # With "the" before fewer of its uses, it takes none, as "NATO" does.
# Before one of these it is a noun. Before others, as in "the NATO staff", "the" may be another's.
_AFTER_A_NOUN = (".", "'s", "is", "was", "has", "had", "will", "said", "to", "in", "on", "for")
# Capitals may be only emphasis, so "NO levels rose" and "ALL patients died" say something else.
_DETERMINERS = {"all", "any", "no", "an", "the", "few", "some", "most", "one", "two", "six", "ten"}


@dataclass(frozen=True)
class Abbreviator:
    sentences: Sequence[Sentence]
    terms: StreamTerms
    evidence: Evidence
    _open_to: dict[Pair, set[Sentence]] = field(default_factory=dict)

    def options(self, sentence: Sentence) -> Iterator[EditOption]:
        """The judge cannot know these words, so each gets its pair's score for a verdict."""
        for span in self.terms.long_forms_in(sentence):
            if (
                (pair := self.terms.abbreviation_of(words_of(sentence, span)))
                and _is_in_use(pair)
                and _fits(sentence, span, pair)
                and self._may_use(sentence, pair)
                and self._suits_longer_name(sentence, span, pair.first)
                and self._suits_complement(sentence, span, pair)
                and self._is_understood(pair)
            ):
                yield _option(self._with_article(sentence, span, pair.first), pair)

    def _may_use(self, sentence: Sentence, pair: Pair) -> bool:
        if pair not in self._open_to:
            self._open_to[pair] = _open_to(pair, self.sentences)
        return sentence in self._open_to[pair]

    def _suits_longer_name(self, sentence: Sentence, span: range, short: Term) -> bool:
        """In a longer name, such as "UN Charter", the stream must have the abbreviation too."""
        if not sentence.is_capitalized(span.stop - 1):
            return True
        first = sentence.nodes[0]  # Its capital alone says nothing.
        start = 0 if first.tag.startswith(("NNP", "JJ")) else 1
        before = _rest_of_name(sentence.nodes[start : span.start][::-1], ("of", "for", "on", "and"))
        after = _rest_of_name(sentence.nodes[span.stop :], ("of", "for", "on"))
        name = (*before[::-1], *short.phrase, *after)
        return name == short.phrase or self.evidence.corpus.counts([name])[0] >= _LEAST_USES

    def _suits_complement(self, sentence: Sentence, span: range, pair: Pair) -> bool:
        """Before "of" the words may have their plain sense: "the continuous integration of"."""
        if sentence.form(span.stop) != "of":
            return True
        return self.evidence.corpus.counts([(*pair.first.phrase, "of")])[0] > 0

    def _is_understood(self, pair: Pair) -> bool:
        """Rare letters must be more than a passing label, and common ones used as the long form is.

        They may mostly mean something that nobody defines, as "PM" can.
        """
        if pair.first.is_homograph or min(each.count for each in pair.terms) < _ENOUGH_TO_COMPARE:
            return not _is_a_passing_label(pair, self.evidence.corpus.tokens)
        [scores] = self.evidence.scores([(pair.first.phrase, pair.second.phrase)], [Model.PPMI])
        return scores.ppmi is None or scores.ppmi >= _LEAST_LIKENESS

    def _with_article(self, sentence: Sentence, span: range, short: Term) -> range:
        """Takes in a "the" that belongs to the term itself, if writers leave it out.

        A common noun needs it again once a phrase narrows it, as in "the MRI of her knee".
        """
        article = sentence.nodes[span.start - 1]
        if sentence.form(span.start - 1) != "the" or article.head.at not in span:
            return span
        if not sentence.is_capitalized(span.stop - 1) and article.head.extent.stop > span.stop + 1:
            return span
        uses = [short.phrase, *((*short.phrase, word) for word in _AFTER_A_NOUN)]
        anywhere, *as_noun = self.evidence.corpus.counts(uses)
        after_the, *as_noun_after_the = self.evidence.corpus.counts([("the", *use) for use in uses])
        share = (after_the / anywhere + sum(as_noun_after_the)) / (1 + sum(as_noun))
        return range(span.start - (share < _ARTICLE_SHARE and not short.is_homograph), span.stop)


def _is_in_use(pair: Pair) -> bool:
    short, long = pair.terms
    unexplained = short.count - pair.definitions
    share = _SHARE_OF_LONG_FORM if pair.definitions else _SHARE_IF_UNDEFINED
    beside_long_form = min(share * long.count, _WELL_KNOWN)
    return (
        has_capitals(short.written)
        and short.text.lower() not in _DETERMINERS
        and not pair.is_ambiguous
        and unexplained >= max(_LEAST_USES, _UNEXPLAINED_SHARE * short.count, beside_long_form)
    )


def _is_a_passing_label(pair: Pair, tokens: int) -> bool:
    """Whether one writer gave two letters to a rare common noun, as in "linoleic acid (LA)"."""
    short, long = pair.terms
    is_rare_noun = long.text.islower() and long.count < _RARE * tokens
    return is_rare_noun and pair.definitions == 1 and len(letters_of(short.written)) == 2


def _open_to(pair: Pair, sentences: Sequence[Sentence]) -> set[Sentence]:
    """Finds the sentences of a text in which the abbreviation would leave no reader guessing.

    A text that has the abbreviation, or quotes the term, may mean something of its own by it.
    So it must first have linked the two, in a sentence that then keeps both.
    """
    short, long = pair.first.phrase, pair.second.phrase
    using = {each for each in sentences if _has(each, pair.first)}
    linking = {each for each in using if any(each.find([long]))}
    if any(any(each.find([("(", *short), (*short, "(")])) for each in using - linking):
        return set()
    if using or any(any(each.find([('"', *long, '"')])) for each in sentences):
        return set(dropwhile(lambda each: each not in linking, sentences)) - using
    return set(sentences)


def _has(sentence: Sentence, short: Term) -> bool:
    needs_capitals = short.is_homograph and not sentence.text.islower()
    return any(
        not needs_capitals or sentence.nodes[span.start].text.isupper()
        for span in sentence.find([short.phrase])
    )


def _fits(sentence: Sentence, span: range, pair: Pair) -> bool:
    """Whether the words are that term here: whole, in its number, and not being explained."""
    (short, long), last = pair.terms, sentence.nodes[span.stop - 1]
    if {sentence.form(span.start - 1), sentence.form(span.stop)} & {"-", "/", "("}:
        return False
    if is_mentioned(sentence, span) or is_a_title(sentence, span):
        return False
    if long.written[-1][0].isupper():
        return not last.text.islower() or sentence.text.islower()
    has_its_number = (last.tag in ("NNS", "NNPS")) == short.written[-1].endswith("s")
    return last.is_noun and has_its_number and is_a_unit(sentence, span)


def _rest_of_name(nodes: Sequence[TreeNode], links: Phrase) -> Phrase:
    """Gives the next word if it has a capital, or the next two if the first only links them."""
    length = 2 if nodes and nodes[0].form in links else 1
    is_name = len(nodes) >= length and nodes[length - 1].text[0].isupper()
    return tuple(each.form for each in nodes[:length]) if is_name else ()


def _option(span: range, pair: Pair) -> EditOption:
    short, long = pair.terms
    words = tuple(
        NewWord(
            word.lower(), word, at > 0 and not all(map(is_word, short.written[at - 1 : at + 1]))
        )
        for at, word in enumerate(short.written)
    )
    defined = f", and defines it as this in {pair.definitions:,}" if pair.definitions else ""
    return EditOption(
        EditKind.PARAPHRASE,
        span,
        words,
        f"[X] ||| {' '.join(long.phrase)} ||| {' '.join(short.phrase)}",
        {f"{Origin.STREAM}_rules": 1.0},
        scores=Scores(blend=pair.score),
        verdict=EditVerdict(*[(1 - pair.score) / 2] * 3),
        evidence=f'The stream has "{short.text}" {short.count:,} times{defined}.',
    )
