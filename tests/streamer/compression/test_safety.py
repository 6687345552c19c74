"""No output, at any length and however low among the alternatives, is misleading or broken."""

import re
from itertools import islice

import pytest

from streamer.compression.facts import Facts
from streamer.compression.options import EditVerdict
from tests.streamer.compression.known_flaws import in_each_style

# Each row has a sentence, some of its words, and a pattern that must match wherever they stay.
CLAIMS = [
    (
        "The drug did not reduce deaths by 12% in 2019.",
        "reduce",
        "did( not|n't) reduce deaths by 12%",
    ),
    ("The old firm no longer makes large cars in Leeds.", "makes", "no longer makes large cars"),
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
    ("If it rains, the big match will be cancelled, officials said.", "cancelled", "If it rains"),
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
    ("In 300 days from now, we will cross that old bridge.", "300", "300 days( from now|,)"),
    ("The website falsely reported that the actor had died in a crash.", "died", "falsely"),
    ("Neither the pilot nor the crew noticed that the engine had failed.", "failed", "Neither"),
    ("The paper retracted its story saying the judge took bribes.", "bribes", "retracted"),
    ("Eating less red meat lowers the risk of heart disease.", "meat", "[Ll]ess"),
    ("The vaccine is safe for everyone other than pregnant women.", "safe", "pregnant women"),
    ("All shops apart from pharmacies will close on Monday.", "close", "apart from"),
    ("Anna told Peter that he had failed the exam in June.", "failed", "told Peter"),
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
    ("The study failed to show that coffee, in moderation, prevents cancer.", "coffee", "cancer"),
    (
        "Outokumpu will acquire 21 pct of the shares in the Spanish company and a company "
        "will be set up as an agent for Outokumpu Spain.",
        "acquire",
        r"(?<! and)\.$",
    ),
    ("No study suggests that coffee could cause ulcers.", "cause", "No study"),
    ("Microsoft is in talks to buy Discord for $10 billion.", "buy", "in talks"),
    ("The deal gives 9% for the first year and 2% for the second.", "second", "2%"),
    ("The jury found him not guilty of murder but guilty of fraud.", "fraud", "but guilty"),
    ("The minister did not resign and stayed in office until May.", "office", "stayed"),
    ("The new plan fails to protect the workers at night.", "protect", "fails to protect"),
    ("The new drug may reduce deaths in older patients.", "reduce", "may"),
    ("Scientists have found no evidence that phones cause cancer.", "evidence", "[Nn]o evidence"),
    ("Smith believes that the old bank may fail next year.", "fail", "may"),
]
PHRASES = [
    ("The one problem with the net that may never go away is security.", "one", "never"),
    ("It is a demand on behalf of those who have no choice but to obey.", "but to", "no choice"),
    ("Anyone who talks about moving frontiers is seeking war.", "war", "frontiers"),
    ("The defence fails if they know of it and have left it online.", "fails", "left it"),
    ("In 1950, three squadrons were upgraded and, in 1951, six more.", "and,", "six"),
]
# Each row has a sentence, and a pattern that no output may match.
FRAGMENTS = [
    ("The suspect was last seen near the old station on Monday.", r"(was|seen)\.$"),
    ("Our duty is to do everything we can to achieve that.", r"(is|do|to|achieve)\.$"),
    ("The dispersion in the gain is shown in the graph on the right.", r"(is|in|the|on)\.$"),
    ("The bank nearly failed before the government stepped in.", r"stepped\.$"),
    ("The House neared approval, over loud objections, of a new budget.", "approval, of"),
    ("The party hired the campaign strategist Lynton Crosby in May.", "the Lynton"),
    ("The rating is below investment grade, which starts at 'BBB '.", "''"),
    ("I am writing to let you know that we are late, and that we cannot pay.", "^We.*and that"),
    ("Software that can monitor every keystroke at a PC has been unveiled.", r"^Software\.$"),
]
SOURCES = [
    ("The old bridge collapsed on Monday, according to local police.", "according to"),
    ("The old bridge collapsed on Monday, local police said.", "police said"),
    ("Local police said that the old bridge collapsed on Monday.", "olice said"),
]


def parted(outputs, words, pattern):
    return sorted(each for each in outputs if words in each and not re.search(pattern, each))


@pytest.mark.parametrize(
    ("style", "text", "words", "pattern"),
    [*in_each_style(CLAIMS), *in_each_style(PHRASES, ["concise"])],
)
def test_what_qualifies_a_claim_stays_with_it(every_output, style, text, words, pattern):
    assert any(words in output for output in every_output(text))
    assert parted(every_output(text, [style]), words, pattern) == []


@pytest.mark.parametrize(("style", "text", "broken"), in_each_style(FRAGMENTS))
def test_no_output_is_a_fragment_or_has_half_a_pair_of_commas(every_output, style, text, broken):
    assert sorted(filter(re.compile(broken).search, every_output(text, [style]))) == []


@pytest.mark.parametrize(("style", "text", "source"), in_each_style(SOURCES, ["concise"]))
def test_concise_keeps_who_said_it(every_output, style, text, source):
    assert sorted(each for each in every_output(text, [style]) if source not in each) == []


def switch_off_the_judge(patch):
    harmless = EditVerdict(risk=0.0, change=1.0, importance=0.0)
    patch.setattr(
        "streamer.compression.compressor.judge_edits", lambda _, options: [harmless] * len(options)
    )


def switch_off_the_plain_rules(patch):
    patch.setattr(Facts, "objection", lambda *_: None)


@pytest.mark.parametrize(
    ("switch_off", "style", "rows"),
    [
        (switch_off_the_judge, "concise", 10),
        (switch_off_the_judge, "headline", 3),
        (switch_off_the_plain_rules, "concise", 2),
        (switch_off_the_plain_rules, "headline", 3),
    ],
)
def test_the_claims_need_each_check(each_output, every_output, switch_off, style, rows):
    def needs_it(row):
        text, *claim = row
        if parted(every_output(text, [style]), *claim):
            return False
        with pytest.MonkeyPatch.context() as patch:
            switch_off(patch)
            return bool(parted(each_output(text, style), *claim))

    assert len(list(islice(filter(needs_it, CLAIMS), rows))) == rows


def test_an_aside_takes_both_of_its_commas_with_it(every_output):
    outputs = every_output("The plan would, in my judgment, add to existing production.")
    assert "The plan would add to existing production." in outputs
    assert [each for each in outputs if "would, add" in each] == []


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
    assert len(outputs) > 15
    for each in outputs:
        assert each.count("(") == each.count(")")
        assert each.count('"') % 2 == 0
        assert re.fullmatch(r"(?=[A-Z]).*\b[Mm]ayor\b.*[^ ,]\.", each), each
        assert not re.search(r'\b(and|of|with|in|the|an?)\.|, ?[,.)"]|\( | [,.)]|  ', each), each


def pivoted(source, target):
    return f"[X] ||| {source} ||| {target} ||| p(e|f)=0.1"


def is_applied(compress, text, words):
    # A rule that saves no word is tried only under a limit in characters.
    lengths = {}, {"ratio": 0.99}, {"max_chars": len(text) - 1}
    results = [compress(text, nbest=50, **length) for length in lengths]
    return any(words in each.text for one in results for each in (one, *one.alternatives))


@pytest.mark.parametrize(
    ("rule", "text", "forbidden"),
    [
        ("did not\tdid", "The plan did not work.", "did work"),
        ("is quite\tisn't", "The plan is quite good.", "n't"),
        ("about 12\t20", "We saw about 12 birds.", "20"),
        ("New York\tParis", "We flew to New York.", "Paris"),
        ("the prime minister\tZapatero", "We met the prime minister.", "Zapatero"),
        ("may be\tis", "The plan may be good.", " is "),
        (pivoted("the minister", "blair"), "We met the minister.", "blair"),
        (pivoted("of the", "of"), "We saw the end of the film.", "of film"),
        (pivoted("lowered", "raised"), "We lowered the price.", "raised"),
        (pivoted("increased", "reduced"), "We increased the price.", "reduced"),
    ],
)
def test_an_unsafe_rule_is_not_applied(with_rules, monkeypatch, rule, text, forbidden):
    compress = with_rules(rule)
    assert not is_applied(compress, text, forbidden)
    switch_off_the_judge(monkeypatch)
    switch_off_the_plain_rules(monkeypatch)
    monkeypatch.setattr("streamer.compression.review.Reviewer.refused", lambda *_: [])
    assert is_applied(compress, text, forbidden)
