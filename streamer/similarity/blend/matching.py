"""Matches each word of a phrase with the most similar word of another, and reads the result."""

import numpy as np
from numpy.typing import NDArray

from storage.arrays import inline_kernel, leaf_kernel
from streamer.similarity.blend.wording import Role, Words, meet
from streamer.similarity.vector_codes import Quantized, cosine

MATCH = np.dtype(
    [
        ("likeness", np.float64),  # This is the cosine with the most similar word,
        ("partner", np.int32),  # and this is its place. It is -1 unless just one is very similar.
        ("is_shared", np.bool_),
    ],
    align=True,
)
Matches = NDArray[np.void]

_PARTNER_LIKENESS, _DENIED_LIKENESS = 0.7, 0.45
_SYNONYM_LIKENESS = 0.8  # By its prefix alone, "immigrant" would be the opposite of "migrant".
_REACH = 4  # A word that has moved further from another has not just taken a new role beside it.


@leaf_kernel
def match(words: Words, others: Words, vectors: Quantized, matches: Matches) -> None:
    for at, word in enumerate(words):
        best, partner, is_shared = -1.0, -1, False
        for place, other in enumerate(others):
            likeness = likeness_of(word, other, vectors)
            if likeness >= best:
                best, partner = likeness, place if likeness > best else -1
            is_shared |= word["key"] == other["key"]
        found = matches[at]
        found["likeness"], found["partner"] = best, partner if best >= _PARTNER_LIKENESS else -1
        found["is_shared"] = is_shared


@inline_kernel
def likeness_of(word: np.void, other: np.void, vectors: Quantized) -> float:
    """Compares two words by themselves, or as parts of idioms if they are more alike that way."""
    if word["key"] == other["key"]:
        return 1.0
    best = 0.0 if min(word["base_row"], other["base_row"]) < 0 else -1.0
    for row in (word["base_row"], word["idiom_row"]):
        for other_row in (other["base_row"], other["idiom_row"]):
            if min(row, other_row) >= 0:
                best = max(best, cosine(vectors[row], vectors[other_row]))
    return best


@leaf_kernel
def have_opposites(words: Words, matches: Matches, others: Words, other_matches: Matches) -> bool:
    """Whether there are opposites among the words that the other side has nothing very like.

    A negation, such as "unable", is counted as that and not again as an opposite.
    """
    for at, word in enumerate(words):
        for place, other in enumerate(others):
            likeness = min(matches[at]["likeness"], other_matches[place]["likeness"])
            is_shared = matches[at]["is_shared"] or other_matches[place]["is_shared"]
            negates = max(word["role"], other["role"]) == Role.NEGATION
            if (
                likeness < _SYNONYM_LIKENESS
                and not (is_shared or negates)
                and (
                    meet(word["opposites"], other["forms"])
                    or meet(other["opposites"], word["forms"])
                )
            ):
                return True
    return False


@leaf_kernel
def denies_a_match(words: Words, matches: Matches) -> bool:
    """Whether the content word after a negation is like one in the other phrase, or there is none.

    "not allowed" denies what "permitted" says, but "without delay" denies nothing of "at once".
    """
    for at, word in enumerate(words):
        if word["role"] >= Role.DENIAL and not matches[at]["is_shared"]:
            later = at + 1
            while later < len(words) and not words[later]["initial"]:
                later += 1
            if later == len(words) or matches[later]["likeness"] >= _DENIED_LIKENESS:
                return True
    return False


@leaf_kernel
def swaps_roles(words: Words, matches: Matches, others: Words, other_matches: Matches) -> bool:
    """Whether two words have changed places around a third, or two nouns side by side have.

    The passive changes their places too, so it undoes a swap, or makes one of words that stay.
    """
    for at, found in enumerate(matches[: len(words)]):
        if found["partner"] >= 0 and other_matches[found["partner"]]["partner"] != at:
            found["partner"] = -1
    for at, word in enumerate(words):
        pivot = matches[at]["partner"]
        if pivot < 0 or word["role"] == Role.ARTICLE or word["role"] == Role.JOINER:
            continue
        voice, other_voice = _voice(words, at), _voice(others, pivot)
        voices = 1 if voice == other_voice else voice * other_voice
        before, after = _argument(words, matches, at, -1), _argument(words, matches, at, 1)
        if 0 < before * voices <= _REACH and -_REACH <= after * voices < 0:
            return True
        is_compound = at and word["is_noun"] and words[at - 1]["is_noun"]
        is_shared = at and matches[at]["is_shared"] and matches[at - 1]["is_shared"]
        if is_compound and is_shared and matches[at - 1]["partner"] == pivot + 1:
            return True
    return False


@inline_kernel
def _voice(words: Words, at: int) -> int:
    """Gives -1 for a word as in "was eaten by", 0 as in "was eaten", and otherwise 1."""
    if not (at and words[at - 1]["role"] == Role.BE):
        return 1
    return -1 if at + 1 < len(words) and words[at + 1]["role"] == Role.BY else 0


@leaf_kernel
def _argument(words: Words, matches: Matches, at: int, step: int) -> int:
    """Finds the nearest content word or person on one side of a word.

    It says how far after the word this stands in the other phrase, or 0 if there is none.
    """
    near = at + step
    while 0 <= near < len(words) and words[near]["role"] != Role.JOINER:
        if words[near]["role"] == Role.PERSON or words[near]["initial"]:
            partner = matches[near]["partner"]
            return int(partner - matches[at]["partner"]) if partner >= 0 else 0
        near += step
    return 0
