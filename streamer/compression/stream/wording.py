"""Offers the stream's shorter synonyms and spellings, and favours rewrites that its writers use."""

from collections.abc import Iterator, Sequence

from streamer.compression.decoder import Problem
from streamer.compression.options import EditOption
from streamer.compression.paraphrases import option_for
from streamer.compression.request import EditKind
from streamer.compression.stream.placement import is_mentioned
from streamer.compression.stream.terms import StreamTerms, words_of
from streamer.corpus.corpus import Corpus
from streamer.rules.discovery.request import ParaphraseKind
from streamer.rules.grammar.paraphrase import Origin, Paraphrase
from streamer.rules.rule import ANY, Rule
from streamer.rules.trials import as_text
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.parsed import Sentence
from streamer.text.tokens import Phrase, is_word

SHORTER_WORD = "shorter_word"
SYNONYM = "synonym"
IN_USE = "in_use"

# Below this score, a third of synonyms shift the sense, as "ancient" does for "prehistoric".
_LEAST_SCORE = 0.95
_LEAST_LETTERS = 3  # A synonym of as many words must be this much shorter.
_SHARE_OF_SOURCE = 0.25  # Writers must use it at least this share as often as the longer word.
_LEAST_USES = 3


def synonyms(sentence: Sentence, terms: StreamTerms, corpus: Corpus) -> Iterator[EditOption]:
    for span, pair in terms.pairs_in(sentence):
        words = words_of(sentence, span)
        own, other = pair.terms if pair.first.phrase == words else pair.terms[::-1]
        letters, fewer = (
            len(own.text) - len(other.text),
            own.text.count(" ") - other.text.count(" "),
        )
        is_synonym = pair.route.kind is ParaphraseKind.SYNONYM
        if (
            (
                pair.score >= _LEAST_SCORE
                if is_synonym
                else pair.route.kind is ParaphraseKind.SPELLING
            )
            and (fewer > 0 < letters or (fewer == 0 and letters >= _LEAST_LETTERS))
            and other.count >= _SHARE_OF_SOURCE * own.count
            and not is_mentioned(sentence, span)
            and _keeps_company(sentence, span, other.phrase, corpus)
        ):
            rule = Paraphrase(Rule(ANY, words, other.phrase), Origin.STREAM)
            option = option_for(sentence, rule, tuple(range(at, at + 1) for at in span))
            option.features |= {SHORTER_WORD: float(not fewer), SYNONYM: float(is_synonym)}
            option.evidence = (
                f'The stream has "{other.text}" {other.count:,} times, '
                f'and uses it as it does "{own.text}".'
            )
            yield option


def _keeps_company(sentence: Sentence, span: range, synonym: Phrase, corpus: Corpus) -> bool:
    """Whether writers put the synonym beside each neighbour that they put the word beside.

    They write "enormous pleasure", but never "vast pleasure".
    """
    before, after = sentence.form(span.start - 1), sentence.form(span.stop)
    joints = [
        joint
        for phrase in (words_of(sentence, span), synonym)
        for joint in ((before, *phrase), (*phrase, after))
    ]
    old_left, old_right, new_left, new_right = corpus.counts(joints)
    return bool((new_left or not old_left) and (new_right or not old_right))


def add_usage(problems: Sequence[Problem], corpus: Corpus) -> None:
    """Marks the rewrites that the stream's writers use between the same two words."""
    placed = [
        (option, phrase)
        for problem in problems
        for option in problem.options
        if option.kind is EditKind.PARAPHRASE
        and len(phrase := _in_place(problem.sentence, option)) <= MAX_LOOKUP_TOKENS
    ]
    counts = corpus.counts([phrase for _, phrase in placed]) if placed else ()
    for (option, phrase), count in zip(placed, counts, strict=True):
        if count >= _LEAST_USES:
            option.features[IN_USE] = 1.0
            option.evidence = option.evidence or (
                f'The stream has "{as_text(phrase)}" {count:,} times.'
            )


def _in_place(sentence: Sentence, option: EditOption) -> Phrase:
    """Gives an option's output with the word on each side, if there is one."""
    before, after = (sentence.form(at) for at in (option.span.start - 1, option.span.stop))
    output = (sentence.forms[at] if isinstance(at, int) else at.form for at in option.output())
    return (*filter(is_word, [before]), *output, *filter(is_word, [after]))
