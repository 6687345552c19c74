"""Tests proposed pairs: by how the stream uses them, and by the judge in the stream's sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import log, log1p, sqrt

from rapidfuzz.distance import Indel

from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.samples import first_passages, lower
from streamer.rules.discovery.pairs import Pair, Proposal, Route, Signals, probability, terms_of
from streamer.rules.discovery.spellings import plain_letters
from streamer.rules.trials import Trial
from streamer.rules.verdicts import Verdict, judge_trials
from streamer.settings import Model
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.evidence import Evidence
from streamer.text.abbreviations import has_capitals
from streamer.text.differences import differing_words
from streamer.text.tokens import Phrase

_SENTENCES = 3  # The judge reads this many for each of the two terms,
_REACH = 4  # and this many words on each side in them.
_LONGEST_TRIAL = 300
_WORTH_READING = 0.8  # A synonym that the judge gives less than this by itself is refused.
_LONG_WORD = 10
_SUREST = 0.995


def judge_proposals(proposals: Sequence[Proposal], evidence: Evidence) -> list[Pair]:
    return [
        replace(pair, score=probability(pair.route, signals))
        for pair, signals in weigh_proposals(proposals, evidence)
    ]


def weigh_proposals(
    proposals: Sequence[Proposal], evidence: Evidence
) -> list[tuple[Pair, Signals]]:
    """Gives each proposal its terms and its signals. One that is plainly wrong gets no signals."""
    pairs = unscored_pairs(proposals, evidence.corpus)
    fitting = list(filter(_is_written_to_fit, pairs))
    alone = judge_trials([Trial(each.first.phrase, each.second.phrase) for each in fitting])
    verdicts = {
        pair: verdict
        for pair, verdict in zip(fitting, alone, strict=True)
        if pair.route is not Route.MEANING or verdict.probability >= _WORTH_READING
    }
    signals = dict(zip(verdicts, _signals(verdicts, evidence), strict=True))
    return [(pair, signals.get(pair, {})) for pair in pairs]


def unscored_pairs(proposals: Sequence[Proposal], corpus: Corpus) -> list[Pair]:
    phrases = list({phrase for each in proposals for phrase in (each.first, each.second)})
    terms = terms_of(phrases, corpus)
    return [Pair(each.route, terms[each.first], terms[each.second], 0.0) for each in proposals]


def _is_written_to_fit(pair: Pair) -> bool:
    """Initials are in capitals, a name has no synonym, and capitals can part two spellings."""
    first, second = pair.first, pair.second
    if not (first.count and second.count):
        return False
    if pair.route is Route.INITIALS:
        return has_capitals(first.written)
    if pair.route is Route.SPELLING:
        return first.written[0][0].isupper() == second.written[0][0].isupper()
    return first.written == first.phrase and second.written == second.phrase


def _signals(alone: dict[Pair, Verdict], evidence: Evidence) -> Iterator[Signals]:
    if not (pairs := list(alone)):
        return
    sides = [(each.first.phrase, each.second.phrase) for each in pairs]
    uses = evidence.scores(sides, [Model.PPMI])
    listings = _listings(pairs, evidence.corpus)
    in_sentences = _judge_in_sentences(pairs, evidence.corpus)
    defined = _long_forms(pairs, evidence.corpus)
    for pair, side, use, listing in zip(pairs, sides, uses, listings, strict=True):
        signals = {"use": use.ppmi or 0.0, "listed": listing, "judge": _log_odds(alone[pair])}
        if pair.route is Route.INITIALS:
            is_name = pair.second.written[-1][0].isupper()
            signals |= {
                "name": float(is_name),
                "defined_otherwise": float(side[0] in defined and side[1] not in defined[side[0]]),
                "plural": float(not is_name and any(word.endswith("s") for word in side[1])),
                "letters": len(plain_letters(side[0])),
                "long_count": log(pair.second.count),
            }
        elif pair.route is Route.SPELLING:
            letters = plain_letters(side[0])
            signals |= {
                "same_letters": float(letters == plain_letters(side[1])),
                "letters": log(min(len(letters), _LONG_WORD)),
            }
        else:
            first, second = shipped_word_vectors().of_phrases(differing_words(side))
            ways = [in_sentences.get(way, signals["judge"]) for way in (side, side[::-1])]
            signals |= {
                "vectors": float(first @ second),
                "spelling": Indel.normalized_similarity(*map(" ".join, side)),
                "worse_way": min(ways),
                "better_way": max(ways),
                "shared_words": float(not set(side[0]).isdisjoint(side[1])),
            }
        yield signals


def _long_forms(pairs: Sequence[Pair], corpus: Corpus) -> dict[Phrase, set[Phrase]]:
    shorts = list({each.first.phrase for each in pairs if each.route is Route.INITIALS})
    defined: dict[Phrase, set[Phrase]] = {}
    for each in lookups.definitions(corpus, shorts) if shorts else ():
        defined.setdefault(lower(each.short), set()).add(lower(each.long))
    return defined


def _listings(pairs: Sequence[Pair], corpus: Corpus) -> list[float]:
    """Measures how often writers list the two side by side, which says that they are two things."""
    lists = [
        (*one.phrase, link, *other.phrase)
        for each in pairs
        for one, other in ((each.first, each.second), (each.second, each.first))
        for link in ("and", "or")
    ]
    counts = iter(corpus.counts(lists))
    return [
        log1p(1e3 * sum(four) / sqrt((each.first.count + 50) * (each.second.count + 50)))
        for each, *four in zip(pairs, *[counts] * 4, strict=True)
    ]


def _judge_in_sentences(
    pairs: Sequence[Pair], corpus: Corpus
) -> dict[tuple[Phrase, Phrase], float]:
    """Puts each synonym in the other's sentences, and gives the mean log odds for each way."""
    sides = [
        (each.first.phrase, each.second.phrase) for each in pairs if each.route is Route.MEANING
    ]
    if not (phrases := list(set(chain(*sides)))):
        return {}
    sampled = first_passages(lookups.samples(corpus, Phrases.of(phrases), _SENTENCES), _SENTENCES)
    passages = {phrases[row]: found for row, found in sampled.items()}
    trials = [
        Trial(source, target, lower(passage.left), lower(passage.right)).within(_REACH)
        for source, target in [*sides, *(side[::-1] for side in sides)]
        for passage in passages.get(source, ())
    ]
    odds: dict[tuple[Phrase, Phrase], list[float]] = {}
    for verdict in judge_trials([each for each in trials if each.characters <= _LONGEST_TRIAL]):
        odds.setdefault((verdict.trial.source, verdict.trial.target), []).append(_log_odds(verdict))
    return {way: sum(each) / len(each) for way, each in odds.items()}


def _log_odds(verdict: Verdict) -> float:
    chance = min(max(verdict.probability, 1 - _SUREST), _SUREST)
    return log(chance / (1 - chance))
