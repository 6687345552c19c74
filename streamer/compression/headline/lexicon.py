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
FACTUAL_OPENERS = word_set("after as because while although though since")
# Lemmas that leave open whether their complement is true.
HEDGING_VERBS = word_set(
    "allege claim believe think suspect seem appear suggest assume suppose hope fear expect "
    "speculate doubt accuse retract dismiss dispute debunk"
)
HEDGING_NOUNS = word_set(
    "opinion view theory principle proposal scenario condition assumption talk"
)
# A headline may state as fact what these verbs report.
REPORTING_VERBS = word_set(
    "say tell announce report confirm reveal show find add note state write explain inform learn "
    "disclose declare admit acknowledge warn stress insist observe indicate hear rule conclude "
    "remark comment assert affirm reiterate emphasize emphasise tweet discover determine know "
    "confess prove proclaim concede recall mention testify demonstrate agree decide maintain "
    "assure share"
)
FACTIVE_WORDS = word_set(
    "see realise realize notice remember recognise recognize understand regret point remind "
    "signal specify notify advise boast caution pledge vow aware glad pleased proud sorry happy"
)
# A headline may not state as fact what these sources say.
DOUBTED_SOURCES = word_set("critic opponent accuser prosecutor plaintiff rumour rumor lawsuit some")
# The clause after one of these is taken as true, unlike that after "evidence" or "the idea".
REPORTING_NOUNS = word_set("announcement confirmation news report statement")
DOUBTFUL_NOUNS = word_set(
    "allegation accusation claim rumour rumor suggestion speculation suspicion fear hope belief "
    "idea notion theory myth chance possibility risk concern doubt sign evidence proof way time"
)
CONTROL_VERBS = word_set(
    "allow ask urge want force help let make order require enable encourage persuade cause lead "
    "get have keep expect invite permit advise call compel prompt convince"
)
