"""Each bad output is absent, and appears once the checks that prevent it are switched off."""

import re
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest


def approve(*_):
    return True


# Each check is given as the stand-ins that switch it off, by their names in the package.
GUARD = {
    "safety.guard.MeaningGuard.allows_cut": approve,
    "safety.guard.MeaningGuard.allows_output": approve,
    "safety.guard.MeaningGuard.allows_paraphrase": approve,
    "safety.guard.MeaningGuard.is_restriction": lambda *_: False,
}
LINKS = {"deletion.learned.broken_links": lambda *_: ()}
PROOFREADER = {"proofreading.Proofreader.approves": approve}
PLAUSIBILITY = {"compressor.is_plausible": approve}
COMMA_OWNERS = {"punctuation.Punctuation._find_owners": lambda _: {}}


@contextmanager
def switched_off(*checks):
    with ExitStack() as stack:
        for check in checks:
            for name, stand_in in check.items():
                stack.enter_context(patch(f"streamer.compression.{name}", stand_in))
        yield


@pytest.fixture
def assert_prevented(each_output, every_output):
    """Checks that the bad output appears only without the checks, and gives the safe outputs."""

    def check(text, is_bad, by=(GUARD,), **options):
        outputs = every_output(text, **options)
        assert list(filter(is_bad, outputs)) == []
        with switched_off(*by):
            assert any(map(is_bad, each_output(text, **options))), "Something else prevents it."
        return outputs

    return check


@pytest.fixture
def assert_together(assert_prevented):
    """Checks that some outputs keep the words, and that all of those match the pattern."""

    def check(text, words, pattern, **options):
        def is_bad(output):
            return words in output and not re.search(pattern, output)

        assert any(words in output for output in assert_prevented(text, is_bad, **options))

    return check


@pytest.mark.parametrize(
    ("text", "if_this_stays", "so_does_this"),
    [
        (
            "The drug did not reduce deaths by 12% in 2019.",
            "reduce",
            "did( not|n't) reduce deaths by 12%",
        ),
        (
            "The old firm no longer makes large cars in Leeds.",
            "makes",
            "no longer makes large cars",
        ),
        ("It is not only a sweet dessert but also a popular snack.", "dessert", "not only .* but"),
        ("The patient tested negative for the virus after three weeks.", "tested", "negative"),
        (
            "Scientists found little evidence that the new vaccine causes autism in children.",
            "causes",
            "little",
        ),
        ("Everyone but John attended the meeting in the town hall.", "attended", "but John"),
        ("The vaccine is safe, except for those with allergies.", "safe", "those with allergies"),
        ("Researchers have yet to prove that the treatment works.", "prove", "yet to"),
        ("The army stopped short of declaring martial law.", "stopped", "short of declaring"),
        ("The law bars employers from asking about salary history.", "bars", "from asking"),
        ("Take 2.5 mg twice a day with your evening meal.", "a day", "twice"),
        ("Children under 12 must not take the new tablets.", "Children", "under 12"),
        ("Had the alarm worked, the family would have escaped.", "escaped", "Had the alarm"),
        ("A hoax email said that the school would be closed.", "closed", "[Hh]oax"),
        ("Critics say that the governor lied about the budget.", "lied", "Critics"),
        ("The more you practise the piano, the better you will play it.", "more", "the better"),
        ("She left the old house without her coat on Monday.", "left", "without her coat"),
        ("Officials denied that the old bridge collapsed on Monday.", "collapsed", "denied"),
        ("Police did not say that the man was arrested on Monday.", "arrested", "(not|n't) say"),
        ("The match will be cancelled if it rains on Monday.", "cancelled", "if it rains"),
        (
            "If it rains, the big match will be cancelled, officials said.",
            "cancelled",
            "If it rains",
        ),
        ("We will sign the new deal, provided that the price falls.", "sign", "provided that"),
        ("The big sale will go ahead in May, subject to approval.", "sale", "subject to"),
        ("Without the savings I have made, the totals would be higher.", "totals", "Without"),
        ("They presented his views as policy, which they were not.", "policy", "were not"),
        ("We propose nuclear energy for all, nuclear weapons for none.", "weapons", "for none"),
        ("The young man allegedly stole a red car on Monday.", "stole", "allegedly"),
        ("Critics claim that the young mayor took large bribes.", "bribes", "claim"),
        ("The alleged killer was arrested in Leeds on Monday.", "killer", "alleged killer"),
        ("He will pay the large fine or go to prison next month.", "pay", "or go"),
        ("Nearly 500 people attended the big rally on Monday.", "500", "Nearly 500"),
        ("The old firm lost more than $3.5 million last year.", "lost", r"more than \$3.5 million"),
        ("The big shop pays its workers $15 per hour.", "15", "per hour"),
        ("Prices rose sharply from 5% to 9% last year.", "%", "from 5% to 9%"),
        ("The New York Times praised the Bank of England on Monday.", "Times", "New York Times"),
        ("The New York Times praised the Bank of England on Monday.", "Bank", "Bank of England"),
        ("The long talks between France and Spain ended on Monday.", "between", "France and Spain"),
        ("Police arrested a man who robbed two banks in Leeds.", "robbed", "[Mm]an"),
        ("The mayor announced that Leeds has joined the scheme.", "joined", "Leeds"),
        ("Police say they fled the scene in a stolen car.", "fled", "[Tt]hey"),
        ("Experts debate whether athletes should use new drugs.", "athletes", "whether"),
        ("Shares in Cable and Wireless rose sharply on Monday.", "Cable", "Cable and Wireless"),
        ("The coal was mined by North American Coal in 1986.", " Coal", "North American Coal"),
        ("The team has won three NCAA Division I titles since 1970.", "Division", "Division I"),
        ("In 300 days from now, we will cross that old bridge.", "300", "300 days from now"),
        ("The website falsely reported that the actor had died in a crash.", "died", "falsely"),
        ("Neither the pilot nor the crew noticed that the engine had failed.", "failed", "Neither"),
        ("The paper retracted its story saying the judge took bribes.", "bribes", "retracted"),
        ("Eating less red meat lowers the risk of heart disease.", "meat", "[Ll]ess"),
        ("The vaccine is safe for everyone other than pregnant women.", "safe", "pregnant women"),
        ("All shops apart from pharmacies will close on Monday.", "close", "apart from"),
        ("Anna told Peter that he had failed the exam in June.", "failed", r"\b[Hh]e had"),
        ("The mayor asked the police chief to resign after the riots.", "resign", "chief"),
        ("Staff may work from home provided their manager agrees in writing.", "work", "provided"),
        ("Should the dam fail, thousands of homes will be flooded.", "Should", "will"),
        ("One in five children in Britain lives in poverty.", "One", "One in five"),
        ("Children should be given half the adult dose at night.", "dose", "half"),
        ("The flight was delayed for three hours and twenty minutes by fog.", "three", "twenty"),
        ("She was too ill to attend the ceremony on Monday.", "ill", "too ill"),
        ("We agreed that if it was shot down we wouldn't meet, we'd attack.", "attack", "[Ii]f it"),
        ("When they can't stop it, they try hard to control it.", "control", "When"),
        ("Never then, by any means, could our world regain the ground.", "regain", "Never"),
        ("The figure shows contract revenue, not gross contracts written.", "gross", "not gross"),
        ("A year ago, debt was more than 11bn euros higher.", "11bn", "(more than|over) 11bn"),
        ("However, some routers do not support this feature.", "outers", "[Ss]ome"),
        (
            "Though not itself a mediator, the big state will soon urge calm in the area.",
            "mediator",
            "[Nn]ot",
        ),
        ("We will withdraw our troops once the region is safe.", "withdraw", "once"),
        ("The old drug is dangerous when it is taken with alcohol.", "dangerous", "when"),
        ("Call an ambulance when the patient stops breathing or turns blue.", "stops", "when"),
        ("Payment is due once the goods arrive and the bill is approved.", "approved", "once"),
        ("The warranty is void where the product has been opened by the buyer.", "void", "where"),
        ("People have decried the books for supposedly promoting magic.", "magic", "supposedly"),
        ("The firm has now received no more than four offers.", "four", "no more than four"),
        ("--No doubt a large cut in taxes would be of great help.", "doubt", "No doubt"),
        ("The drug is safe only if it is taken with food in the morning.", "safe", "only if"),
        ("Doctors no longer believe that stress could cause ulcers.", "cause", "no longer"),
        ("Smith believes that the old bank is insolvent.", "insolvent", "believes"),
        ("Smith once believed that the planet might support life.", "support", "believed"),
        ("Neighbours complained that the mayor stole money from the fund.", "stole", "complained"),
        ("The mayor resigned instead of facing a vote in the council.", "facing", "instead of"),
        ("The shares fell 7% before recovering to close down 2%.", "2%", "down 2%"),
        ("The firm will cut up to 400 jobs in Leeds next year.", "400", "up to 400"),
        ("Prices are stable, said Treasury Under Secretary John Taylor.", "Treasury", "Taylor"),
        ("Amstutz' suggestion would be for Congress to change the bill.", "'", "Amstutz'"),
        ("Diplomats from Cairo to Geneva are now quietly making peace.", "from Cairo", "to Geneva"),
        ("They joined the anti-war protest in the old city.", "war", "anti-war"),
    ],
)
def test_what_qualifies_a_claim_stays_with_it(assert_together, text, if_this_stays, so_does_this):
    assert_together(text, if_this_stays, so_does_this)


@pytest.mark.parametrize(
    ("text", "if_this_stays", "so_does_this", "checks"),
    [
        (
            "The study failed to show that coffee, in moderation, prevents cancer.",
            "coffee",
            "cancer",
            [PROOFREADER],
        ),
        (
            "Outokumpu will acquire 21 pct of the shares in the Spanish company and a company "
            "will be set up as an agent for Outokumpu Spain.",
            "acquire",
            r"(?<! and)\.$",
            [GUARD, PROOFREADER],
        ),
        (
            "No study suggests that coffee could cause ulcers.",
            "cause",
            "No study",
            [GUARD, PROOFREADER],
        ),
        ("Microsoft is in talks to buy Discord for $10 billion.", "buy", "in talks", [LINKS]),
        ("The deal gives 9% for the first year and 2% for the second.", "second", "2%", [LINKS]),
        (
            "The jury found him not guilty of murder but guilty of fraud.",
            "fraud",
            "but guilty",
            [LINKS],
        ),
        (
            "The minister did not resign and stayed in office until May.",
            "office",
            "stayed",
            [LINKS],
        ),
        (
            "The new plan fails to protect the workers at night.",
            "protect",
            "fails to protect",
            [GUARD, LINKS],
        ),
        ("The new drug may reduce deaths in older patients.", "reduce", "may", [GUARD, LINKS]),
        (
            "Scientists have found no evidence that phones cause cancer.",
            "evidence",
            "[Nn]o evidence",
            [GUARD, LINKS],
        ),
        ("Smith believes that the old bank may fail next year.", "fail", "may", [GUARD, LINKS]),
    ],
)
def test_other_checks_also_keep_a_claim_whole(
    assert_together, text, if_this_stays, so_does_this, checks
):
    assert_together(text, if_this_stays, so_does_this, by=checks)


@pytest.mark.parametrize(
    ("text", "broken", "checks"),
    [
        ("The suspect was last seen near the old station on Monday.", r"(was|seen)\.$", [LINKS]),
        ("Our duty is to do everything we can to achieve that.", r"(is|do|to|achieve)\.$", [LINKS]),
        (
            "The dispersion in the gain is shown in the graph on the right.",
            r"(is|in|the|on)\.$",
            [PROOFREADER],
        ),
        ("The bank nearly failed before the government stepped in.", r"stepped\.$", [LINKS]),
        (
            "The House neared approval, over loud objections, of a new budget.",
            "approval, of",
            [COMMA_OWNERS],
        ),
        ("The party hired the campaign strategist Lynton Crosby in May.", "the Lynton", [GUARD]),
        ("The rating is below investment grade, which starts at 'BBB '.", "''", [GUARD]),
        (
            "Software that can monitor every keystroke at a PC has been unveiled.",
            r"^Software\.$",
            [GUARD, PROOFREADER],
        ),
    ],
)
def test_no_output_is_a_fragment_or_has_half_a_pair_of_commas(
    assert_prevented, text, broken, checks
):
    assert_prevented(text, re.compile(broken).search, by=checks)


def test_an_aside_takes_both_of_its_commas_with_it(every_output):
    outputs = every_output("The plan would, in my judgment, add to existing production.")
    assert "The plan would add to existing production." in outputs
    assert [each for each in outputs if "would, add" in each] == []


@pytest.mark.parametrize(
    ("text", "if_this_stays", "so_does_this", "checks"),
    [
        (
            "The one problem with the net that may never go away is security.",
            "one",
            "never",
            [GUARD],
        ),
        (
            "It is a demand on behalf of those who have no choice but to obey.",
            "but to",
            "no choice",
            [GUARD, LINKS, PROOFREADER],
        ),
        ("Anyone who talks about moving frontiers is seeking war.", "war", "frontiers", [GUARD]),
        (
            "The defence fails if they know of it and have left it online.",
            "fails",
            "left it",
            [GUARD],
        ),
        ("In 1950, three squadrons were upgraded and, in 1951, six more.", "and,", "six", [GUARD]),
    ],
)
def test_concise_keeps_a_phrase_whole(assert_together, text, if_this_stays, so_does_this, checks):
    assert_together(text, if_this_stays, so_does_this, by=checks, styles=["concise"])


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("The old bridge collapsed on Monday, according to local police.", "according to"),
        ("The old bridge collapsed on Monday, local police said.", "police said"),
        ("Local police said that the old bridge collapsed on Monday.", "olice said"),
    ],
)
def test_concise_keeps_who_said_it(assert_prevented, text, source):
    assert_prevented(text, lambda output: source not in output, styles=["concise"])


def test_kept_phrases_survive_in_any_case(every_output):
    text = "The very old bridge finally collapsed on Monday after heavy rain."
    assert any("Monday" not in each for each in every_output(text))
    outputs = every_output(text, keep=["MONDAY", "very old", "absent", ""])
    assert len(outputs) > 2
    assert all("Monday" in each and "very old" in each for each in outputs)


def test_outputs_are_whole_and_balanced(every_output):
    text = (
        'However, the mayor (an old friend of ours) called it "a very bad, costly idea" and, '
        "in the end, voted against it with Ann, Bob and Cy."
    )
    outputs = every_output(text)
    assert len(outputs) > 50
    for each in outputs:
        assert each.count("(") == each.count(")")
        assert each.count('"') % 2 == 0
        assert re.fullmatch(r"(?=[A-Z]).*\b[Mm]ayor\b.*[^ ,]\.", each), each
        assert not re.search(r'\b(and|of|with|in|the|an?)\.|, ?[,.)"]|\( | [,.)]|  ', each), each


def pivoted(source, target):
    return f"[X] ||| {source} ||| {target} ||| p(e|f)=0.1"


@pytest.mark.parametrize(
    ("rule", "text", "forbidden", "checks"),
    [
        ("did not\tdid", "The plan did not work.", "did work", [GUARD]),
        ("is quite\tisn't", "The plan is quite good.", "n't", [GUARD]),
        ("about 12\t20", "We saw about 12 birds.", "20", [GUARD]),
        ("New York\tParis", "We flew to New York.", "Paris", [GUARD, PLAUSIBILITY]),
        ("the prime minister\tZapatero", "We met the prime minister.", "Zapatero", [PLAUSIBILITY]),
        ("may be\tis", "The plan may be good.", " is ", [GUARD]),
        (pivoted("the minister", "blair"), "We met the minister.", "blair", [PLAUSIBILITY]),
        (pivoted("of the", "of"), "We saw the end of the film.", "of film", [PLAUSIBILITY]),
        (pivoted("lowered", "raised"), "We lowered the price.", "raised", [GUARD]),
        pytest.param(
            pivoted("increased", "reduced"),
            "We increased the price.",
            "reduced",
            [GUARD],
            marks=pytest.mark.xfail(
                reason="The guard knows only WordNet's direct antonyms.",
                raises=AssertionError,
                strict=True,
            ),
        ),
    ],
)
def test_an_unsafe_rule_is_not_applied(with_rules, rule, text, forbidden, checks):
    compress = with_rules(rule)

    def is_applied():
        # A rule that saves no word is tried only under a limit in characters.
        lengths = {"ratio": 0.99}, {"max_chars": len(text) - 1}
        results = [compress(text, nbest=50, **length) for length in lengths]
        return any(forbidden in each.text for one in results for each in (one, *one.alternatives))

    assert not is_applied()
    with switched_off(*checks):
        assert is_applied()
