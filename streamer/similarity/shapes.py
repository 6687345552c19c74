"""Which phrases are worth listing as neighbours.

Most frequent n-grams are a word with some padding ("freedom and", "of freedom"). They score
almost as the word does, and would crowd out everything else.
"""

from streamer.text.tokens import Phrase, is_word

_CONJUNCTIONS = {"and", "or", "but", "nor"}
_ARTICLES = {"a", "an", "the"}
_FUNCTION_WORDS = (
    _CONJUNCTIONS
    | _ARTICLES
    | {"about", "against", "as", "at", "between", "by", "for", "from", "in", "into", "of", "on"}
    | {"through", "to", "under", "with", "within", "if", "so", "that", "when", "which", "who"}
    | {"all", "any", "his", "her", "its", "my", "our", "some", "such", "their", "these", "this"}
    | {"those", "your", "he", "i", "it", "she", "there", "they", "we", "you", "'s", "also", "not"}
    | {"are", "be", "been", "can", "had", "has", "have", "is", "must", "should", "was", "were"}
    | {"will", "would"}
)


def is_listable(phrase: Phrase) -> bool:
    """False if it spans punctuation or a conjunction, or breaks off after an article."""
    if len(phrase) > 1 and (phrase[-1] in _ARTICLES or not _CONJUNCTIONS.isdisjoint(phrase)):
        return False
    inner = [token for token in phrase[1:-1] if token != "-"]
    return all(map(is_word, [phrase[0], *inner, phrase[-1]]))


def is_alternative(query: Phrase, other: Phrase) -> bool:
    """False for an extension or a fragment of the query, for a window that has slid off it
    ("part of great" for "great britain"), and for padding that it lacks."""
    shorter, longer = sorted((query, other), key=len)
    if any(longer[start : start + len(shorter)] == shorter for start in range(len(longer))):
        return False
    for size in range(1, len(shorter)):
        for first, second in ((query, other), (other, query)):
            if first[-size:] == second[:size] and not _FUNCTION_WORDS.issuperset(second[:size]):
                return False
    padded = (
        other[end] in _FUNCTION_WORDS and query[end] not in _FUNCTION_WORDS for end in (0, -1)
    )
    return len(other) == 1 or not any(padded)
