"""Real text for tests, and a check that a store or a service holds exactly some text."""

import random
from functools import cache

from consumers.cli.demo import speech_files
from streamer.text.sentences import split_sentences
from streamer.text.tokens import tokenize
from tests import reference


@cache
def sentences(count):
    """From the latest State of the Union addresses."""
    found = []
    for speech in reversed(speech_files()):
        found += split_sentences(speech.read_text(encoding="utf-8"))
        if len(found) >= count:
            return found[:count]
    raise ValueError(count)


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
