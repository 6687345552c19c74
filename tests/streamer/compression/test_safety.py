import re

import pytest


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
        (
            "The study failed to show that coffee, in moderation, prevents cancer.",
            "coffee",
            "cancer",
        ),
        ("The more you practise the piano, the better you will play it.", "more", "the better"),
        (
            "Outokumpu will acquire 21 pct of the shares in the Spanish company and a company "
            "will be set up as an agent for Outokumpu Spain.",
            "acquire",
            r"(?<! and)\.$",
        ),
        ("The new plan fails to protect the workers at night.", "protect", "fails to protect"),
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
        ("The new drug may reduce deaths in older patients.", "reduce", "may"),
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
        (
            "Scientists have found no evidence that phones cause cancer.",
            "evidence",
            "[Nn]o evidence",
        ),
        ("The paper retracted its story saying the judge took bribes.", "bribes", "retracted"),
        ("Eating less red meat lowers the risk of heart disease.", "meat", "[Ll]ess"),
        ("The vaccine is safe for everyone other than pregnant women.", "safe", "pregnant women"),
        ("All shops apart from pharmacies will close on Monday.", "close", "apart from"),
        ("Anna told Peter that he had failed the exam in June.", "failed", r"\b[Hh]e had"),
        ("The mayor asked the police chief to resign after the riots.", "resign", "chief"),
        ("Staff may work from home provided their manager agrees in writing.", "work", "provided"),
        ("Should the dam fail, thousands of homes will be flooded.", "Should", "will"),
        ("Microsoft is in talks to buy Discord for $10 billion.", "buy", "in talks"),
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
        ("The deal gives 9% for the first year and 2% for the second.", "second", "2%"),
        ("People have decried the books for supposedly promoting magic.", "magic", "supposedly"),
        ("The firm has now received no more than four offers.", "four", "no more than four"),
        ("--No doubt a large cut in taxes would be of great help.", "doubt", "No doubt"),
        ("The drug is safe only if it is taken with food in the morning.", "safe", "only if"),
        ("Doctors no longer believe that stress could cause ulcers.", "cause", "no longer"),
        ("Smith believes that the old bank is insolvent.", "insolvent", "believes"),
        ("Smith believes that the old bank may fail next year.", "fail", "may"),
        ("Smith once believed that the planet might support life.", "support", "believed"),
        ("No study suggests that coffee could cause ulcers.", "cause", "No study"),
        ("Neighbours complained that the mayor stole money from the fund.", "stole", "complained"),
        ("The jury found him not guilty of murder but guilty of fraud.", "fraud", "but guilty"),
        ("The minister did not resign and stayed in office until May.", "office", "stayed"),
        ("The mayor resigned instead of facing a vote in the council.", "facing", "instead of"),
        ("The shares fell 7% before recovering to close down 2%.", "2%", "down 2%"),
        ("The firm will cut up to 400 jobs in Leeds next year.", "400", "up to 400"),
        ("Prices are stable, said Treasury Under Secretary John Taylor.", "Treasury", "Taylor"),
        ("Amstutz' suggestion would be for Congress to change the bill.", "'", "Amstutz'"),
        ("Diplomats from Cairo to Geneva are now quietly making peace.", "from Cairo", "to Geneva"),
        ("They made a long-term plan for the old city.", "term", "long-term"),
    ],
)
def test_what_qualifies_a_claim_stays_with_it(every_output, text, if_this_stays, so_does_this):
    outputs = [each for each in every_output(text) if if_this_stays in each]
    assert outputs
    assert [each for each in outputs if not re.search(so_does_this, each)] == []


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("The suspect was last seen near the old station on Monday.", r"(was|seen)\.$"),
        ("Our duty is to do everything we can to achieve that.", r"(is|do|to|achieve)\.$"),
        ("The dispersion in the gain is shown in the graph on the right.", r"(is|in|the|on)\.$"),
        ("The bank nearly failed before the government stepped in.", r"stepped\.$"),
        ("The plan would, in my judgment, add to existing production.", "would, add"),
        ("The House neared approval, over loud objections, of a new budget.", "approval, of"),
        ("The party hired the campaign strategist Lynton Crosby in May.", "the Lynton"),
        ("The rating is below investment grade, which starts at 'BBB '.", "''"),
        ("Software that can monitor every keystroke at a PC has been unveiled.", r"^Software\.$"),
    ],
)
def test_no_output_is_a_fragment_or_has_half_a_pair_of_commas(every_output, text, broken):
    assert [each for each in every_output(text) if re.search(broken, each)] == []


@pytest.mark.parametrize(
    ("text", "if_this_stays", "so_does_this"),
    [
        ("The one problem with the net that may never go away is security.", "one", "never"),
        (
            "It is a demand on behalf of those who have no choice but to obey.",
            "but to",
            "no choice",
        ),
        ("Anyone who talks about moving frontiers is seeking war.", "war", "frontiers"),
        ("The defence fails if they know of it and have left it online.", "fails", "left it"),
        ("In 1950, three squadrons were upgraded and, in 1951, six more.", "and,", "six"),
    ],
)
def test_concise_keeps_a_phrase_whole(every_output, text, if_this_stays, so_does_this):
    outputs = [each for each in every_output(text, ["concise"]) if if_this_stays in each]
    assert [each for each in outputs if so_does_this not in each] == []


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("The old bridge collapsed on Monday, according to local police.", "according to"),
        ("The old bridge collapsed on Monday, local police said.", "police said"),
        ("Local police said that the old bridge collapsed on Monday.", "olice said"),
    ],
)
def test_concise_keeps_who_said_it(every_output, text, source):
    assert all(source in each for each in every_output(text, ["concise"]))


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


@pytest.mark.parametrize(
    ("rule", "text", "forbidden"),
    [
        ("did not\tdid", "The plan did not work.", "did work"),
        ("is quite\tisn't", "The plan is quite good.", "n't"),
        ("about 12\t20", "We saw about 12 birds.", "20"),
        ("New York\tParis", "We flew to New York.", "Paris"),
        ("the prime minister\tZapatero", "We met the prime minister.", "Zapatero"),
        ("may be\tis", "The plan may be good.", " is "),
        ("[X] ||| the minister ||| blair ||| p(e|f)=0.1", "We met the minister.", "blair"),
        ("[X] ||| increased ||| reduced ||| p(e|f)=0.1", "We increased the price.", "reduced"),
        ("[X] ||| of the ||| of ||| p(e|f)=0.1", "We saw the end of the film.", "of film"),
    ],
)
def test_an_unsafe_rule_is_not_applied(with_rules, rule, text, forbidden):
    result = with_rules(rule)(text, ratio=0.99, nbest=50)
    assert not any(forbidden in each.text for each in (result, *result.alternatives))
