import pytest

from streamer.summary.agreement.comparing import Comparer

LEAD = (
    "The regional water company, which supplies two million homes around {}, "
    "was fined on Tuesday for letting sewage into rivers over several years."
)
OTHERS = [
    "A court has fined the water company for {} over years of sewage spills into local rivers.",
    "Sewage spills have cost the firm that runs the water supply in {} a record fine from a court.",
]


@pytest.fixture
def unsure(monkeypatch):
    """Makes the network too unsure of any conflict to list it, as it is of some."""
    conflict = Comparer.conflict
    monkeypatch.setattr(Comparer, "conflict", lambda *given: conflict(*given) / 6)


def stated(result):
    return " ".join(each.text for each in result.sentences if "report says: " not in each.text)


@pytest.mark.usefixtures("unsure")
def test_a_lone_name_is_not_stated_even_if_no_conflict_is_listed(summarize):
    result = summarize(LEAD.format("Bristol"), *(each.format("Leeds") for each in OTHERS))
    assert result.disagreements == []
    assert "Leeds" in stated(result)
    assert "Bristol" not in stated(result)


@pytest.mark.usefixtures("unsure")
def test_a_doubtful_sentence_with_no_stand_in_is_given_as_its_reports_word(summarize):
    result = summarize(LEAD.format("Bristol"), LEAD.format("Leeds"))
    assert result.text.startswith("One report says: The regional water company")
    assert not stated(result)


def test_reports_that_agree_are_stated_plainly(summarize):
    result = summarize(LEAD.format("Leeds"), *(each.format("Leeds") for each in OTHERS))
    assert "says:" not in result.sentences[0].text
    assert result.sentences[0].support == 3


def test_what_no_other_report_speaks_of_is_stated_plainly(summarize):
    result = summarize(LEAD.format("Leeds"), "Anglers held a protest outside the town hall.")
    assert stated(result) == result.text
    assert len(result.sentences) == 2
