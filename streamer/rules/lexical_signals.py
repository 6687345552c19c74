"""Tells what the word vectors know of a rule's words, since the judge knows few rare ones."""

from rapidfuzz.distance import Indel

from streamer.rules.trials import Trial
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.text.differences import differing_words, is_abbreviation
from streamer.text.inflections import are_forms_of_one_word


def lexical_signals(trial: Trial) -> dict[str, float]:
    """Compares the words in which the two sides differ. Inflections are left to the judge."""
    known = shipped_word_vectors()
    source, target = differing_words((trial.source, trial.target))
    if not (source and target) or are_forms_of_one_word(source[-1], target[-1]):
        return {}
    first, second = known.of_phrases([source, target])
    signals = {"initials": float(is_abbreviation((source, target)))}
    if first.any() and second.any():
        signals |= {
            "comparable": 1.0,
            "vectors": float(first @ second),
            "spelling": Indel.normalized_similarity(" ".join(source), " ".join(target)),
        }
    return signals
