"""Computes the signals that `blend` weighs for pairs of phrases, from their profiles."""

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Floats, Hashes, Ints, inline_kernel, kernel, leaf_kernel, prefetch
from streamer.similarity.blend.matching import (
    MATCH,
    Matches,
    denies_a_match,
    have_opposites,
    likeness_of,
    match,
    swaps_roles,
)
from streamer.similarity.blend.profiles import Profiles
from streamer.similarity.blend.wording import Role, Words
from streamer.similarity.vector_codes import (
    NO_EVIDENCE,
    Quantized,
    add_scaled,
    cosine,
    estimate_cosine,
)

WEIGHED = [
    "constant",
    "vectors",  # This is the cosine of the pretrained vectors,
    "close_vectors",  # and this its excess over `CLOSE`.
    "ppmi",  # The live signals are zero without evidence, and small for a rare phrase.
    "ngram",
    "ppmi_and_vectors",
    "comparable",  # Each side has a word with a vector that the other lacks.
    "differing_vectors",  # This compares just those words.
    "initials",
    "shared_words",
    "negation_differs",
    "negated_opposite",
    "number_differs",
    "less_matched",  # This is the mean match of the words of one side,
    "more_matched",  # and this that of the other's.
    "last_words",
    "base_vectors",
    "function_words",
    "long",  # Words match better by chance in long phrases, where more is asked of the match.
    "long_and_matched",
    "encoder",
    "encoder_alone",
]
SIGNALS = np.dtype(
    [
        *((name, np.float64) for name in WEIGHED),
        ("live", np.float64),  # This is the `ppmi` cosine, on the same scale as a score,
        ("stream_share", np.float64),  # and this its share of the score.
        ("are_entries", np.bool_),  # Both sides have a vector of their own.
        ("are_variants", np.bool_),  # The sides differ at most in how they write numbers.
        ("is_opaque", np.bool_),  # The word vectors tell nothing of how the sides differ.
        ("is_substitution", np.bool_),  # They share words, and differ in content with vectors.
        ("contradicts", np.bool_),  # One denies the other, swaps its roles or changes a number.
        ("needs_encoder", np.bool_),  # Scoring sets this.
        ("is_encoded", np.bool_),  # The encoder's signals have been filled in.
    ],
    align=True,
)
Signals = NDArray[np.void]

CLOSE = 0.4
_TRUSTED_COUNT = 20  # A live score gets half its weight if the rarer phrase has this count.
_LIVE_POWER = 0.7
_PAIRS_AHEAD = 4
_SHORT, _LONG = 4, 14  # The signal `long` is 0 and 1 at these mean lengths.
_USUAL_PPMI, _USUAL_NGRAM = 0.2, 0.4
_REPEATED = 0.85  # A side whose words match this well repeats the other, or a part of it.

_SIDE = np.dtype(
    [
        ("matched", np.float64),
        ("stream_share", np.float64),
        ("shared", np.int64),
        ("function_words", np.int64),
        ("negations", np.int64),
        ("denials", np.int64),
        ("numbers", np.int64),
        ("other_numbers", np.int64),  # This many of the numbers are not in the other side.
        ("known", np.int64),  # This and the rest count only the words that the other side lacks.
        ("unknown", np.int64),
        ("known_content", np.int64),
        ("strange", np.int64),
        ("untested", np.int64),
    ]
)


@kernel
def compare(
    ours: Profiles,
    firsts: Ints,
    theirs: Profiles,
    seconds: Ints,
    vectors: Quantized,
    scales: Floats,
    encoder_words: Hashes,
) -> Signals:
    """Takes each pair's rows, the pretrained vectors, and the words that the encoder has whole."""
    signals, sides = np.zeros(len(firsts), SIGNALS), np.zeros((len(firsts), 2), _SIDE)
    matches = np.zeros(ours.words.shape[1], MATCH)
    other_matches = np.zeros(theirs.words.shape[1], MATCH)
    sums = np.empty((2, vectors.shape[1]), np.float32)
    for pair, signal in enumerate(signals):
        first, second, side, other_side = (
            firsts[pair],
            seconds[pair],
            sides[pair, 0],
            sides[pair, 1],
        )
        prefetch(theirs.outlines, seconds[min(pair + _PAIRS_AHEAD, len(seconds) - 1)])
        a, b = ours.outlines[first], theirs.outlines[second]
        words, others = ours.words[first, : a["length"]], theirs.words[second, : b["length"]]
        meaning = cosine(ours.meanings[first], theirs.meanings[second])
        signal["constant"], signal["vectors"] = 1, meaning if meaning > NO_EVIDENCE else 0
        signal["close_vectors"] = max(meaning - CLOSE, 0)
        use = cosine(ours.uses[first], theirs.uses[second])
        ngram = estimate_cosine(ours.signatures[first], theirs.signatures[second])
        signal["live"] = max(use, 0) ** _LIVE_POWER
        are_known_words = len(words) + len(others) == 2 and a["has_entry"] and b["has_entry"]
        if are_known_words:  # Their vectors have been compared already.
            matches[0]["is_shared"] = other_matches[0]["is_shared"] = (
                a["fingerprint"] == b["fingerprint"]
            )
        else:
            match(words, others, vectors, matches)
            match(others, words, vectors, other_matches)
        _sum_up(side, words, matches, others, signal["live"], encoder_words)
        _sum_up(other_side, others, other_matches, words, signal["live"], encoder_words)
        is_untested = side["untested"] + other_side["untested"] > 0
        _add_live(signal, use, ngram, min(a["count"], b["count"]), is_untested)
        if use > NO_EVIDENCE:
            signal["stream_share"] = max(side["stream_share"], other_side["stream_share"])
        signal["initials"] = _abbreviates(words, b) or _abbreviates(others, a)
        signal["are_variants"] = _are_variants(words, others)
        signal["are_entries"] = a["has_entry"] and b["has_entry"]
        if are_known_words:
            continue
        _contrast(signal, side, other_side, len(words), len(others))
        _find_conflicts(signal, side, other_side, words, matches, others, other_matches)
        signal["is_substitution"] &= not (a["has_entry"] or b["has_entry"])
        signal["last_words"] = max(1 - signal["long"], 0) * likeness_of(
            words[-1], others[-1], vectors
        )
        for differing in (False, True):
            if differing and not side["shared"]:
                signal["differing_vectors"] = signal["vectors"]
                continue
            _sum_vectors(sums[0], words, matches, differing, vectors, scales)
            _sum_vectors(sums[1], others, other_matches, differing, vectors, scales)
            if differing:
                signal["differing_vectors"] = _cosine_of_sums(sums)
            else:
                signal["base_vectors"] = _cosine_of_sums(sums)
    return signals


@kernel
def _add_live(signal: np.void, use: float, ngram: float, count: int, only_lifts: bool) -> None:
    trust, least = count / (count + _TRUSTED_COUNT), 0 if only_lifts else NO_EVIDENCE
    signal["ppmi"] = trust * max(use - _USUAL_PPMI, least) if use > NO_EVIDENCE else 0
    signal["ngram"] = trust * max(ngram - _USUAL_NGRAM, least) if ngram > NO_EVIDENCE else 0
    signal["ppmi_and_vectors"] = signal["ppmi"] * signal["vectors"]


@leaf_kernel
def _sum_up(
    side: np.void, words: Words, matches: Matches, others: Words, live: float, encoder_words: Hashes
) -> None:
    weights = 0.0
    for at, word in enumerate(words):
        found, weight = matches[at], word["weight"]
        weights += weight
        side["matched"] += weight * found["likeness"]
        side["function_words"] += word["is_function_word"]
        side["negations"] += word["role"] == Role.NEGATION
        side["denials"] += word["role"] >= Role.DENIAL
        if word["number"]:
            side["numbers"] += 1
            side["other_numbers"] += not _has_number(others, word["number"])
        if found["is_shared"]:
            side["shared"] += 1
            continue
        is_known = word["row"] >= 0 and not word["is_strange"]
        side["known"] += is_known
        side["unknown"] += not is_known
        side["known_content"] += is_known and not word["is_function_word"]
        side["strange"] += word["is_strange"]
        # A word that only the encoder knows has a prior that the stream cannot test. It gives way
        # only as far as the live score is high, since unlike contexts may be a matter of style.
        is_untested = not is_known and (word["is_dotted"] or _holds(encoder_words, word["hash"]))
        side["untested"] += is_untested and word["own_use"] > 0
        share = word["own_use"] * (live if is_untested else 1)
        side["stream_share"] = max(side["stream_share"], share)
    side["matched"] /= weights


@kernel
def _contrast(signal: np.void, a: np.void, b: np.void, length: int, other_length: int) -> None:
    shared, total = min(a["shared"], b["shared"]), length + other_length
    signal["comparable"] = a["known"] > 0 and b["known"] > 0
    signal["shared_words"] = shared / (total - shared)
    signal["less_matched"] = min(a["matched"], b["matched"])
    signal["more_matched"] = max(a["matched"], b["matched"])
    signal["function_words"] = (a["function_words"] + b["function_words"]) / total
    signal["long"] = max(np.log(total / 2 / _SHORT) / np.log(_LONG / _SHORT), 0)
    signal["long_and_matched"] = signal["long"] * signal["less_matched"]
    signal["number_differs"] = a["other_numbers"] + b["other_numbers"] > 0
    have_content = a["known_content"] > 0 and b["known_content"] > 0
    signal["is_opaque"] = total == 2 or (a["strange"] + b["strange"] > 0 and not have_content)
    signal["is_substitution"] = shared > 0 and have_content and not a["unknown"] + b["unknown"]


@leaf_kernel
def _find_conflicts(
    signal: np.void,
    a: np.void,
    b: np.void,
    words: Words,
    matches: Matches,
    others: Words,
    other_matches: Matches,
) -> None:
    has_opposites = have_opposites(words, matches, others, other_matches)
    # "failed to come" says what "did not come" does, and "refused" what "declined" does.
    negates = a["negations"] != b["negations"] and a["denials"] != b["denials"]
    signal["negation_differs"] = negates and not has_opposites
    signal["negated_opposite"] = negates and has_opposites
    denies = (a["denials"] > b["denials"] and denies_a_match(words, matches)) or (
        b["denials"] > a["denials"] and denies_a_match(others, other_matches)
    )
    is_denial = denies and not has_opposites and (negates or signal["more_matched"] > _REPEATED)
    changes_number = (
        a["numbers"] == b["numbers"] and min(a["other_numbers"], b["other_numbers"]) > 0
    )
    swaps = swaps_roles(words, matches, others, other_matches)
    swaps = swaps or swaps_roles(others, other_matches, words, matches)
    # The vectors of entries keep opposites apart, as far as people do.
    is_opposite = has_opposites and not negates and (a["shared"] > 0 or not signal["are_entries"])
    signal["contradicts"] = is_opposite or is_denial or changes_number or swaps


@leaf_kernel
def _sum_vectors(
    total: Floats,
    words: Words,
    matches: Matches,
    differing: bool,
    vectors: Quantized,
    scales: Floats,
) -> None:
    """Adds up the words' vectors. Among those that differ, an idiom's stands in for its words'."""
    total[:] = 0
    for at, word in enumerate(words):
        row = word["idiom_row"] if differing else np.int32(-1)
        for each in (word["base_row"], row):
            if each >= 0 and not (differing and matches[at]["is_shared"]):
                add_scaled(total, vectors[each], word["weight"] * scales[each])


@leaf_kernel
def _cosine_of_sums(sums: Floats) -> float:
    product = first_square = second_square = np.float32(0)
    for dimension in range(sums.shape[1]):
        first, second = sums[0, dimension], sums[1, dimension]
        product += first * second
        first_square, second_square = first_square + first**2, second_square + second**2
    return float(product / max(np.sqrt(first_square * second_square), 1e-12))


@inline_kernel
def _abbreviates(words: Words, other: np.void) -> bool:
    return len(words) == 1 and bool(0 < other["initials"] == words[0]["undotted"])


@leaf_kernel
def _are_variants(words: Words, others: Words) -> bool:
    same = len(words) == len(others)
    for at in range(len(words) if same else 0):
        same &= words[at]["key"] == others[at]["key"]
        same &= words[at]["hash"] == others[at]["hash"] or words[at]["number"] > 0
    return same


@leaf_kernel
def _has_number(words: Words, number: np.uint32) -> bool:
    found = False
    for word in words:
        found |= word["number"] == number
    return found


@leaf_kernel
def _holds(ascending: Hashes, value: np.uint64) -> bool:
    place = np.searchsorted(ascending, value)
    return bool(place < len(ascending) and ascending[place] == value)
