"""Groups the sentences that say the same thing, in place of the paper's SimFinder."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from streamer.repair.content_words import is_content, stems_of
from streamer.text.parsed import Sentence

_SIMILAR = 0.35
# Comparing all the sentences that hold a common word would be quadratic.
_MOST_COMPARED = 100


def cluster(sentences: Sequence[Sentence], documents: Sequence[int]) -> list[list[int]]:
    """Groups similar sentences, as lists of indices into `sentences` with the centre first.

    The sentence that is echoed in most documents becomes a centre and takes all that are like it.
    The rest are then grouped in the same way.
    """
    neighbors = _neighbors(sentences)

    def reach(index: int) -> tuple[int, float]:
        echoes = {documents[each] for each in (index, *neighbors[index])}
        return len(echoes), sum(neighbors[index].values())

    free = set(range(len(sentences)))
    clusters = []
    for centre in sorted(range(len(sentences)), key=reach, reverse=True):
        if centre in free:
            clusters.append([centre, *(each for each in neighbors[centre] if each in free)])
            free.difference_update(clusters[-1])
    return clusters


def _content(sentence: Sentence) -> set[str]:
    """Returns the stems of a sentence's content words, with one for each run of proper nouns.

    Only the run's last word is kept, or a long name would outweigh all that the sentence says.
    """
    pairs = zip(sentence.tags, [*sentence.tags[1:], ""], strict=True)
    words = zip(sentence.forms, stems_of(sentence), pairs, strict=True)
    return {stem for form, stem, pair in words if is_content(form) and pair != ("NNP", "NNP")}


def _neighbors(sentences: Sequence[Sentence]) -> list[dict[int, float]]:
    """Finds, for each sentence, those whose content words have a high cosine with its own.

    Common words are not discounted: they name the event, and bring the opening sentences together.
    """
    words = [_content(each) for each in sentences]
    holders = defaultdict(list)
    for index, own in enumerate(words):
        for word in own:
            holders[word].append(index)
    neighbors = []
    for index, own in enumerate(words):
        met = Counter(other for word in sorted(own) for other in holders[word][:_MOST_COMPARED])
        cosines = {
            other: len(own & words[other]) / math.sqrt(len(own) * len(words[other]))
            for other, shared in met.most_common(_MOST_COMPARED)
            if other != index and shared >= min(2, len(own))
        }
        neighbors.append({other: each for other, each in cosines.items() if each >= _SIMILAR})
    return neighbors
