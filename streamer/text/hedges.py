"""Lists the words that make a claim conditional or less than certain."""

from streamer.text.word_lists import word_set

CONDITIONS = word_set("if unless whether assuming supposing depending")
HEDGES = CONDITIONS | word_set(
    "may might could would should can must allegedly alleged reportedly reputedly supposedly "
    "supposed purportedly purported apparently apparent seemingly ostensibly presumably presumed "
    "possibly possible potentially potential probably probable perhaps maybe likely arguably "
    "suspected accused rumoured rumored proposed planned expected estimated projected attempted "
    "hopefully theoretically hypothetically ideally almost nearly virtually partly partially "
    "approximately roughly sometimes occasionally unconfirmed disputed prospective"
)
