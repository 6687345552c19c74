"""Picks the sentences of the stream that show a paraphrase in use."""

import re
from collections.abc import Sequence

from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.definitions import OPENINGS
from streamer.corpus.samples import Passage, first_passages
from streamer.rules.discovery.pairs import Pair, Term
from streamer.rules.trials import as_text
from streamer.text.tokens import Phrase


def examples_of(shown: Sequence[tuple[Pair, Term]], corpus: Corpus, limit: int) -> list[list[str]]:
    """Gives up to `limit` sentences for one term of each pair, starting with a definition."""
    phrases = list({each for pair, term in shown for each in [term.phrase, *_definitions(pair)]})
    sampled = lookups.samples(corpus, Phrases.of(phrases), limit) if phrases else ()
    sentences = {
        phrases[row]: list(map(_text, passages))
        for row, passages in first_passages(sampled, limit).items()
    }
    examples = []
    for pair, term in shown:
        defining = [text for phrase in _definitions(pair) for text in sentences.get(phrase, [])]
        # An abbreviation that has another meaning is shown only where it is defined.
        is_unclear = term == pair.first and (pair.is_ambiguous or term.is_homograph)
        found = defining if is_unclear else defining[:1] + sentences.get(term.phrase, [])
        examples.append(list(dict.fromkeys(found))[:limit])
    return examples


def _text(passage: Passage) -> str:
    """Joins the tokens, and closes up the quotation marks that come in pairs."""
    text = as_text(passage.left + passage.middle + passage.right)
    return text if text.count('"') % 2 else re.sub(r'" ?(.*?) ?"', r'"\1"', text)


def _definitions(pair: Pair) -> list[Phrase]:
    short, long = pair.first.phrase, pair.second.phrase
    ways = [*((*long, *opening, *short) for opening in OPENINGS), (*short, "(", *long)]
    return ways if pair.definitions else []
