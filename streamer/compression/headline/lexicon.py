"""The word lists that keep a headline true to its sentence."""

from streamer.text.word_lists import word_list, word_set


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [tuple(phrase.split("_")) for phrase in word_list(text)]


NEGATIVE_MODIFIERS = word_set(
    "unsuccessfully unsuccessful falsely false wrongly incorrectly mistakenly erroneously failed "
    "fake hoax bogus negative less least few little semi quasi pseudo vice deputy except excluding"
)
PREVENTING_VERBS = word_set("bar ban block discourage exempt forbid keep prevent prohibit stop")
# These phrases open a condition, and those of EXCEPTIONS open an exception.
PROVISOS = _phrases(
    "provided_that providing_that as_long_as so_long_as only_when only_after in_case "
    "in_the_event subject_to pending barring on_condition"
)
EXCEPTIONS = _phrases("except excluding other_than apart_from aside_from with_the_exception_of")
# Lemmas that leave open whether their complement is true.
HEDGING_VERBS = word_set(
    "allege claim believe think suspect seem appear suggest assume suppose hope fear expect "
    "speculate doubt accuse retract dismiss dispute debunk"
)
HEDGING_NOUNS = word_set(
    "opinion view theory principle proposal scenario condition assumption talk"
)
