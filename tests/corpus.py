"""Real text for tests, and a check that a store or a service holds exactly some text."""

import random
from contextlib import suppress
from functools import cache
from itertools import product

from hypothesis import strategies as st

from consumers.cli.demo import speech_files
from storage.phrases import hash_words
from storage.scope import Scope
from streamer import IngestSettings, Model
from streamer.corpus import lookups
from streamer.ingest.learner import Learner
from streamer.ingest.texts import Texts
from streamer.similarity.candidates import frequent_phrases
from streamer.text.sentences import split_sentences
from streamer.text.tokens import tokenize
from tests import reference

_WORDS = st.lists(st.sampled_from(["ant", "bee", "Cow", "cow", "\n\n"]), max_size=8).map(" ".join)
_TIMES = st.sampled_from([-(10**15), -1, 0, 1, 2, 300, 10**15])
_SOURCES = st.sampled_from(["", "a", "b c"])
_TEXTS = st.builds(Texts, st.lists(_WORDS, max_size=3), _TIMES, _SOURCES)
BATCHES = st.lists(st.lists(_TEXTS, min_size=1, max_size=5), min_size=2, max_size=10)
SCOPES = st.builds(
    Scope,
    since=_TIMES | st.just(Scope.since),
    until=_TIMES | st.just(Scope.until),
    sources=st.none() | st.lists(_SOURCES, min_size=1).map(tuple),
    outside=st.booleans(),
)


@cache
def sentences(count):
    """From the latest State of the Union addresses."""
    found = []
    for speech in reversed(speech_files()):
        # Out of its paragraph, a rare one would be split again.
        split = split_sentences(speech.read_text(encoding="utf-8"))
        found += [each for each in split if len(split_sentences(each)) == 1]
        if len(found) >= count:
            return found[:count]
    raise ValueError(count)


def messages(count):
    """Sentences to send one a message. One all in quotes would be read as a JSON string."""
    return [each for each in sentences(count + 100) if not each[0] == each[-1] == '"'][:count]


def learn(folder, batches, **settings):
    """Makes a store with a commit for each list of `Texts`."""
    with Learner(folder, IngestSettings(**settings)) as learner:
        for batch in batches:
            for texts in batch:
                learner.add(texts)
            learner.commit()
        learner.maintenance.finish()
    return folder


def holds(scope, texts):
    in_sources = scope.sources is None or texts.source in scope.sources
    return (scope.since <= (texts.time or 0) < scope.until and in_sources) != scope.outside


def observed(corpus):
    """What lookups can tell of a corpus that was made from `BATCHES`."""
    phrases = [each for n in (1, 2, 3, 5) for each in product(["ant", "bee", "cow"], repeat=n)]
    rows = lookups.accumulators(corpus, Model.NGRAM, phrases)
    tallies = lookups.sources(corpus), lookups.timeline(corpus, ("ant",), "year")
    return {
        "totals": (corpus.tokens, corpus.sentences),
        "counts": corpus.counts([*phrases, ("", "ant"), ("bee", "")]),
        "words": lookups.word_counts(corpus, hash_words(["cow", "x", "ant"])).tolist(),
        "sums": (rows.counts.tolist(), rows.sums.tolist()),
        "frequent": [sorted(frequent_phrases(corpus, floor)) for floor in (1, 3)],
        "examples": sorted(lookups.examples(corpus, ("bee",), 1_000)),
        "capitals": corpus.spellings(phrases[:12]),
        "tallies": [column.tolist() for tally in tallies for column in vars(tally).values()],
    }


def files_holding(folder, traces):
    """The files with any of these bytes or strings, the strings also in hexadecimal."""
    raw = [each if isinstance(each, bytes) else each.encode() for each in traces]
    raw += [each.hex().encode() for each in raw]
    found = []
    for path in folder.rglob("*"):
        with suppress(IsADirectoryError, FileNotFoundError):
            content = path.read_bytes()
            found += [path] * any(each in content or each in content.lower() for each in raw)
    return found


def assert_holds(streamer, texts, probes=60):
    """Totals, and the counts and bits of the commonest phrases and of a sample of the rest."""
    tokenized = [tokenize(sentence) for text in texts for sentence in split_sentences(text)]
    info = streamer.info()
    assert (info.sentences, info.tokens) == (len(tokenized), sum(map(len, tokenized)))
    contexts = reference.contexts(tokenized)
    phrases = sorted(contexts, key=lambda phrase: -contexts[phrase].total())
    sample = random.Random(0).sample(phrases, min(probes, len(phrases)))
    for phrase in phrases[:5] + phrases[5 : 20 * probes : 40] + sample:
        if tokenize(" ".join(phrase)) == phrase:
            found = streamer.phrase(" ".join(phrase))
            expected = reference.count(contexts[phrase]), reference.signature(contexts[phrase])
            assert (found.count, found.signature) == expected, phrase
