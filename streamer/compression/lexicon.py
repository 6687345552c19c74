"""The word lists that compression uses to keep an output true and grammatical."""

from streamer.text.word_lists import word_list, word_set


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [tuple(phrase.split("_")) for phrase in word_list(text)]


NEGATIVE_MODIFIERS = word_set(
    "unsuccessfully unsuccessful falsely false wrongly incorrectly mistakenly erroneously failed "
    "fake hoax bogus negative less least few little semi quasi pseudo vice deputy except excluding"
)
PREVENTING_VERBS = word_set("bar ban block discourage exempt forbid keep prevent prohibit stop")
# A claim about a noun after one of these holds only with all the noun's modifiers.
RESTRICTORS = word_set("all every any each only sole first second third last next same")
# These qualify a claim without reversing it. A headline may drop them.
LIMITS = RESTRICTORS | word_set(
    "instead rather until provided former formerly ex mostly mainly largely "
    "usually typically generally normally often average total annual net gross minimum maximum "
    "median"
)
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
# The "that" which opens a clause can be dropped after these.
BRIDGE_WORDS = HEDGING_VERBS | word_set(
    "say announce confirm reveal show find admit insist warn hear know feel mean ensure realise "
    "realize note report argue predict promise notice remember estimate acknowledge prove "
    "agree understand discover decide confident sure clear aware glad convinced"
)

# Lemmas that say little without their prepositional phrase or clause.
INCOMPLETE_NOUNS = word_set(
    "number amount part kind sort type lot series variety range majority minority rest couple "
    "pair group set piece bit member portion share percent percentage proportion total form way "
    "thing fact matter case end beginning start middle top bottom side edge front result lack "
    "use term behalf spite addition order favour favor light face sake course means basis deal "
    "level rate degree sense source cause example one period point place time area idea view "
    "respect regard accordance response wake midst hand host handful plenty ability need effort "
    "attempt right opportunity chance possibility question issue purpose aim role size age"
)
INCOMPLETE_VERBS = word_set(
    "be put place set lay base depend rely consist refer belong lead result deal look come go "
    "get live lie stand stay remain locate situate regard describe know see view treat serve act "
    "account amount focus stem derive compose comprise involve engage associate relate link "
    "compare contribute turn bring take make give keep leave call aim subject devote dedicate "
    "range date last head bear name follow accompany surround cause characterize characterise "
    "deprive accuse charge provide replace divide convert transform do fare behave feel"
)
CONTROL_VERBS = word_set(
    "allow ask urge want force help let make order require enable encourage persuade cause lead "
    "get have keep expect invite permit advise call compel prompt convince"
)
# Adjectives and adverbs whose loss would break their phrase.
NEEDED_MODIFIERS = word_set(
    "how when where why so as too enough more most other same such only own many much several "
    "last next ago back away out up down off together apart longer long far well else there here "
    "forward ahead home no yet least prior due regardless along earlier later either ever once"
)
PARTICLES = word_set("about along around away back down in off on out over through up")
# Prepositions that give a time, a place or a cause, which no verb needs.
CIRCUMSTANCES = word_set("in on at during after before since despite because due")
AWAITING_WORDS = word_set(
    "of to for with from at by in on into onto than as about and or but the a an very such "
    "according including per"
)
FUNCTION_WORDS = word_set(
    "a an the of in on at to for by with from as is are was were be been being has have had "
    "and or that it 's"
)
