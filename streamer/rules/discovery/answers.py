"""Answers the `paraphrases` request."""

from streamer.models.toolkit import Toolkit
from streamer.rules.discovery.examples import examples_of
from streamer.rules.discovery.pairs import Pair, Term, terms_of
from streamer.rules.discovery.rejections import rejections_of
from streamer.rules.discovery.request import (
    FoundParaphrase,
    ParaphrasesRequest,
    ParaphrasesResult,
)
from streamer.rules.discovery.search import pairs_of
from streamer.similarity.answers import read_phrase
from streamer.similarity.evidence import Evidence
from streamer.text.abbreviations import has_capitals
from streamer.text.limits import MAX_LOOKUP_TOKENS
from streamer.text.tokens import Phrase

_EXAMPLES = 3


def paraphrases(
    request: ParaphrasesRequest, evidence: Evidence, toolkit: Toolkit
) -> ParaphrasesResult:
    phrase = read_phrase(request.phrase, evidence, MAX_LOOKUP_TOKENS)
    asked = terms_of([phrase], evidence.corpus)[phrase]
    pairs = toolkit.shared(rejections_of).allowed(pairs_of(phrase, evidence))
    # "WHO" has the pairs of the abbreviation alone, and "who" all the others.
    homographs = [each for each in pairs if _sides(each, phrase)[0].spells_a_word]
    if homographs and has_capitals((request.phrase,)):
        asked, pairs = _sides(homographs[0], phrase)[0], homographs
    else:
        pairs = [each for each in pairs if each not in homographs]
    shown = [(each, _sides(each, phrase)[1]) for each in pairs[: request.k]]
    examples = examples_of(shown, evidence.corpus, _EXAMPLES)
    found = [
        FoundParaphrase(
            phrase=term.text,
            score=pair.score,
            count=term.count,
            kind=pair.route.kind,
            examples=each,
        )
        for (pair, term), each in zip(shown, examples, strict=True)
    ]
    return ParaphrasesResult(phrase=asked.text, count=asked.count, paraphrases=found)


def _sides(pair: Pair, asked: Phrase) -> tuple[Term, Term]:
    return pair.terms if pair.first.phrase == asked else (pair.second, pair.first)
