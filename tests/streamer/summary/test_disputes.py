from itertools import permutations

import pytest

from streamer.summary.agreement.comparing import Comparer, Issue

GUILTY = "The court found the minister guilty."
CLEARED = ["The court cleared the minister.", "The minister was not guilty."]


def sides(disagreement):
    return [each.documents for each in disagreement.sides]


@pytest.mark.parametrize("reports", list(permutations([GUILTY, *CLEARED])))
def test_the_majority_is_followed_and_both_sides_are_listed(summarize, reports):
    result, odd = summarize(*reports), reports.index(GUILTY)
    majority = [at for at in range(3) if at != odd]
    [sentence], [disagreement] = result.sentences, result.disagreements
    assert sentence.text in CLEARED
    assert (sentence.support, sentence.documents) == (2, majority)
    assert (disagreement.kind, disagreement.majority) == ("fact", True)
    assert sides(disagreement) == [majority, [odd]]
    assert [each.text for each in disagreement.sides[1].sources] == [GUILTY]


@pytest.mark.parametrize(
    ("kind", "wrong", "reports"),
    [
        (
            "number",
            "Eight",
            [
                "Eight bodies were pulled from the snow.",
                "Five people died in the avalanche.",
                "The avalanche killed 5 skiers.",
            ],
        ),
        (
            "number",
            "Wednesday",
            [
                "The trial starts on Wednesday.",
                "The trial begins on Monday.",
                "The trial opens on Monday in Cardiff.",
            ],
        ),
        (
            "name",
            "Voss",
            [
                "Police arrested Alan Voss on Sunday.",
                "The suspect, John Mercer, was held on Sunday.",
                "John Mercer is in custody after Sunday's arrest.",
            ],
        ),
    ],
)
def test_a_lone_number_or_name_is_outvoted(summarize, kind, wrong, reports):
    result = summarize(*reports)
    assert [(each.kind, sides(each)) for each in result.disagreements] == [(kind, [[1, 2], [0]])]
    assert result.text
    assert wrong not in result.text


def test_an_outvoted_number_is_not_repeated_in_a_later_sentence(summarize):
    result = summarize(
        "The crash killed 21 people. Funerals for the 21 victims will be held in the cathedral.",
        "The crash killed 12 people.",
        "Twelve people died in the crash.",
    )
    assert result.text
    assert "21" not in result.text


def test_without_a_majority_each_version_is_given_as_a_reports_word(summarize):
    result = summarize(GUILTY, CLEARED[0])
    assert result.text == f"One report says: {GUILTY} Another says: {CLEARED[0]}"
    assert [(each.majority, sides(each)) for each in result.disagreements] == [(False, [[0], [1]])]


def test_a_tie_that_does_not_fit_is_left_out_whole(summarize):
    result = summarize(GUILTY, CLEARED[0], max_words=10)
    assert (result.text, len(result.disagreements)) == ("", 1)
    assert result.warnings == ["No undisputed sentence fits in 10 words."]


def test_the_largest_of_three_sides_is_no_majority_unless_it_outnumbers_the_rest(summarize):
    result = summarize(*(f"The crash killed {dead} people." for dead in (12, 15, 21, 12)))
    [disagreement] = result.disagreements
    assert (disagreement.majority, sides(disagreement)) == (False, [[0, 3], [1], [2]])
    assert all(each.text.partition(": ")[0].endswith(("say", "says")) for each in result.sentences)
    assert len(result.sentences) == 3


def test_two_conflicts_in_one_sentence_are_voted_on_apart(summarize):
    result = summarize(
        "A fire in Leeds killed five people.",
        "Seven people died in a fire in Leeds.",
        "Five people were killed by a blaze in Bristol.",
    )
    found = {each.kind: sides(each) for each in result.disagreements}
    assert found == {"number": [[0, 2], [1]], "name": [[0, 1], [2]]}
    assert result.text == "A fire in Leeds killed five people."


def test_a_conflict_is_found_between_long_sentences_that_share_few_words(summarize):
    result = summarize(
        "After a stormy sitting that ran past midnight, councillors threw out the developer's "
        "scheme for 400 flats on the old dockyard, to cheers from the public gallery.",
        "A builder's hopes of putting hundreds of homes on the derelict docks were dashed on "
        "Tuesday night when the planning committee refused permission.",
        "Hundreds of apartments will rise on the city's abandoned waterfront after the council "
        "gave the project its blessing at a heated late-night meeting.",
    )
    assert list(map(sides, result.disagreements)) == [[[0, 1], [2]]]
    assert "blessing" not in result.text


def test_a_report_that_differs_from_both_sides_votes_only_on_the_point_at_issue(summarize):
    changes = [("cut", 3.5), ("raised", 3.5), ("cut", 4.5)]
    result = summarize(*(f"The bank {verb} its rate to {rate}%." for verb, rate in changes))
    assert result.text == "The bank cut its rate to 3.5%."
    assert sorted(map(sides, result.disagreements)) == [[[0, 1], [2]], [[0, 2], [1]]]


def test_a_dispute_whose_names_are_not_told_still_has_the_right_sides(summarize, monkeypatch):
    issue = Comparer._issue

    def untold_at_first(self, first, second):
        is_first = {first.document, second.document} == {0, 1}
        return Issue("name") if is_first else issue(self, first, second)

    monkeypatch.setattr(Comparer, "_issue", untold_at_first)
    result = summarize(
        "A fire in Bristol killed five people.",
        "A fire in Leeds killed five people.",
        "Five died when a house in Leeds burned down.",
    )
    assert list(map(sides, result.disagreements)) == [[[1, 2], [0]]]


def test_the_same_number_for_another_thing_is_no_vote(summarize):
    result = summarize(
        "The crash killed 5 people.",
        "The crash killed 2 people.",
        "Two people died in the crash.",
        "The crash happened at 5 a.m.",
        "The crash closed the road for 5 minutes.",
    )
    assert list(map(sides, result.disagreements)) == [[[1, 2], [0]]]


def test_many_versions_of_a_fact_are_one_disagreement(summarize):
    causes = ["lightning", "lightning strikes", "arson", "a faulty wire", "fireworks"]
    result = summarize(*(f"The fire was caused by {each}." for each in causes))
    [disagreement] = result.disagreements
    assert (disagreement.majority, sides(disagreement)) == (False, [[0, 1], [2], [3], [4]])


def test_a_floor_conflicts_with_a_lower_figure(summarize):
    result = summarize("More than 100 people died.", "90 people died.", "The toll was 90 dead.")
    assert list(map(sides, result.disagreements)) == [[[1, 2], [0]]]


def test_a_report_that_is_silent_on_a_point_takes_no_side(summarize):
    result = summarize(GUILTY, CLEARED[0], "Crowds waited outside in the rain.")
    assert [(each.majority, sides(each)) for each in result.disagreements] == [(False, [[0], [1]])]


def test_a_conflict_is_listed_even_where_the_summary_has_no_room_for_it(summarize):
    lead = "A storm flooded the harbour district on Monday."
    reports = [f"{lead} Repairs will cost ${cost} million." for cost in (4, 4, 9)]
    result = summarize(*reports, max_words=8)
    assert result.text == lead
    assert list(map(sides, result.disagreements)) == [[[0, 1], [2]]]


@pytest.mark.parametrize(
    "reports",
    [
        ["The bridge cost nearly $2 billion.", "The bridge cost $1.96bn."],
        ["The ban lasts two weeks.", "The ban lasts 14 days."],
        ["At least 40 people were hurt.", "The crash injured 43 people."],
        ["Twelve people died in the crash.", "Thirty people were injured in the crash."],
        ["More than 100 homes were flooded.", "The river flooded 140 homes."],
        ["Ten people died in the fire.", "The toll of the fire has risen from ten to 14."],
        ["The U.S. imposed tariffs on steel.", "The United States imposed tariffs on steel."],
    ],
)
def test_reports_that_can_all_be_true_do_not_disagree(summarize, reports):
    assert summarize(*reports).disagreements == []


def test_a_report_supports_only_what_it_says(summarize):
    result = summarize(
        "The president declared an emergency on Monday. The president visited the flooded town.",
        "On Monday the president declared a state of emergency in the flooded town.",
        "An emergency was declared by the president after the town was flooded.",
    )
    assert {"visited" in each.text: each.support for each in result.sentences} == {
        False: 3,
        True: 1,
    }


def test_opposites_that_are_said_of_different_things_do_not_disagree(summarize):
    result = summarize(
        "The river flooded the old town on Sunday. The bridge is still open.",
        "Schools will stay closed until Thursday, the mayor said.",
        "The mayor said that schools will stay closed until Thursday.",
    )
    assert result.disagreements == []
    assert "The bridge is still open." in [each.text for each in result.sentences]


def test_a_rounded_figure_supports_the_exact_one(summarize):
    result = summarize(
        "Helio Systems bought Brightwave for $1.96 billion.",
        "Helio Systems paid nearly $2bn for Brightwave.",
        "Helio Systems has acquired Brightwave for $2 billion.",
    )
    assert (result.disagreements, [each.support for each in result.sentences]) == ([], [3])


def test_copies_of_a_report_do_not_hide_a_conflict(summarize):
    reports = ["Dockers won a 4% pay rise.", "Dockers got a pay rise of 4%."]
    result = summarize(*reports, *["Dockers won a 6% pay rise."] * 3)
    assert list(map(sides, result.disagreements)) == [[[2, 3, 4], [0, 1]]]
    assert "4%" not in result.text


def test_a_disputed_event_still_comes_before_an_agreed_detail(summarize):
    result = summarize(
        "Arsenal beat Chelsea 2-1 on Saturday. Saka scored the winning goal.",
        "Chelsea lost 2-1 to Arsenal on Saturday. The winner came from Saka.",
        "Chelsea beat Arsenal 2-1 on Saturday. Saka scored.",
    )
    assert "Arsenal" in result.sentences[0].text


def verdicts():
    """Every fourth report has the minister guilty, and no two are worded alike."""
    return [
        f"The court {'cleared the minister' if at % 4 else 'found the minister guilty'} {ending}."
        for at, ending in enumerate(
            f"{manner} {case}"
            for manner in ("today", "at last", "on appeal", "in the end", "as expected", "again")
            for case in ("of fraud", "of the fraud", "of the charge", "in the fraud case")
        )
    ]


def test_every_report_is_polled_but_only_a_few_are_compared_in_full(summarize, monkeypatch):
    compared, compare = set(), Comparer.conflict

    def record(self, first, second):
        compared.add(frozenset((first, second)))
        return compare(self, first, second)

    monkeypatch.setattr(Comparer, "conflict", record)
    result = summarize(*verdicts(), max_words=12)
    assert "cleared" in result.text
    cleared, guilty = [at for at in range(24) if at % 4], list(range(0, 24, 4))
    assert [cleared, guilty] in map(sides, result.disagreements)
    assert len(compared) < 24 * 23 / 2 / 2
