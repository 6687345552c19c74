import pytest

from streamer.errors import InputError
from streamer.repair.people.frames import Frame, Frames
from streamer.repair.people.mentions import Affiliation
from streamer.repair.people.names import Name
from streamer.repair.people.tagging import Tag


@pytest.fixture
def people(summarize):
    """The people of several one-text documents."""
    return lambda *texts: summarize(*texts).people


def test_papers_example_gets_role_and_both_affiliations(repair):
    [person] = repair(
        a="The representative of Iraq of the United Nations Nizar Hamdoon said thousands died.",
        b="Iraq's representative to the United Nations Nizar Hamdoon said thousands died.",
    ).people
    assert person.reference == "Iraqi representative to the United Nations Nizar Hamdoon"
    assert (person.role, person.affiliations) == ("representative", ["Iraq", "United Nations"])


def test_missing_words_are_filled_from_other_translations(repair):
    [person] = repair(
        a="President Zeroual arrived in the capital.",
        b="The Algerian President Liamine Zeroual arrived in the capital.",
        c="President of Algeria Liamine Zeroual arrived in the capital.",
    ).people
    assert (person.reference, person.surname) == ("Algerian President Liamine Zeroual", "Zeroual")


def test_second_affiliation_and_stray_attributes_are_pruned(people):
    [person] = people(
        "Algerian President Liamine Zeroual resigned on Friday.",
        "Algerian President Liamine Zeroual spoke on television.",
        "Algerian President Zeroual called an election.",
        "The former Algerian President Liamine Zeroual called an election.",
        "AFP President Liamine Zeroual made a speech.",
        "The Renovation Party leader Liamine Zeroual made a speech.",
    )
    assert (person.reference, person.mentions) == ("Algerian President Liamine Zeroual", 6)


def test_spellings_are_one_person_under_the_commonest(people):
    names = ["Muammar Gaddafi", "Muammar Gaddafi", "Moammar Kadhafi", "Muammar Qaddafi", "Qadhafi"]
    [person] = people(*(f"The Libyan leader {name} met the envoys on Monday." for name in names))
    assert person.reference == "Libyan leader Muammar Gaddafi"
    assert set(person.spellings) == set(names)


def test_repair_respells_a_name_as_the_majority_does(repair):
    usual = "Foreign Minister Igor Ivanov arrived on Monday."
    result = repair(base="a", a=usual.replace("Ivanov", "Iwanow"), b=usual, c=usual)
    assert result.sentences == [usual]
    assert [edit.kind for edit in result.edits] == ["person"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Former President Bill Clinton", "Senator Hillary Clinton"),
        ("US Senator John McCain", "US Senator Barack Obama"),
        ("US Senator John Kerry", "US Senator John Kelly"),
        ("US Senator John Smith", "US Senator Jane Smith"),
        ("US Senator Mario Rossi", "US Senator Maria Rossi"),
        ("US Senator John Miller", "US Senator Joan Miller"),
        ("President George W. Bush", "President George H. W. Bush"),
        ("Mr. Daniel Weber", "Mrs. Daniela Weber"),
        ("Polish President Lech Kaczynski", "Polish Prime Minister Jaroslaw Kaczynski"),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_two_people_are_kept_apart(people, one, other, together):
    texts = [f"{one} opened the meeting on Monday.", f"{other} left the city on Friday."]
    assert len(people(" ".join(texts)) if together else people(*texts)) == 2


def test_names_that_sound_alike_are_two_people_in_one_text(people):
    assert len(people("Senator Mario Rossi thanked Senator Maria Rossi on Monday.")) == 2


def test_shared_surname_goes_by_role_or_to_nobody(people):
    found = people(
        "President Bill Clinton met Senator Hillary Clinton. Senator Clinton spoke. Clinton left."
    )
    assert {each.name: each.mentions for each in found} == {"Hillary Clinton": 2, "Bill Clinton": 1}


def test_a_wife_is_not_her_husband(people):
    found = people("President Barack Obama landed at noon. Mrs. Obama visited a school.")
    assert [each.mentions for each in found] == [1, 1]


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        (
            "The former president of France Jacques Chirac spoke.",
            "former French president Jacques Chirac",
        ),
        ("Jacques Chirac, the president of France, spoke.", "French president Jacques Chirac"),
        ("They met President-elect Barack Obama.", "President-elect Barack Obama"),
        ("They met the ambassador to France, John Taylor.", "ambassador to France John Taylor"),
        ("They met US Secretary of State John Kerry.", "US Secretary of State John Kerry"),
        ("They met the embattled prime minister Gordon Brown.", "prime minister Gordon Brown"),
    ],
)
def test_generation(people, text, reference):
    assert [each.reference for each in people(text)] == [reference]


def test_family_name_first_is_learned_from_the_text(people):
    [person] = people("Chinese President Hu Jintao arrived. President Hu praised the talks.")
    assert person.surname == "Hu"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Chris Dodd", "Christopher Dodd", True),
        ("R. Nadal", "Rafael Nadal", True),
        ("Tanaka Minami", "Minami Tanaka", True),
        ("Peer Steinbrück", "PEER STEINBRUCK", True),
        ("Daniel Weber", "Daniela Weber", False),
        ("Ken Griffey Jr.", "Ken Griffey", False),
    ],
)
def test_names_match(one, other, same):
    assert Name.of(one).matches(Name.of(other)) is same


def test_most_probable_frame_that_fits_wins_over_the_default():
    frames = Frames()
    bank = [Affiliation(Tag.ORG, "HSBC", "HSBC", None, False)]
    assert str(frames.best("analyst", bank)) == "ORG ROLE PERSON"
    frames.counts["analyst"].update(
        {Frame.parse("COUNTRY ROLE PERSON"): 9, Frame.parse("ROLE at ORG PERSON"): 2}
    )
    assert str(frames.best("analyst", bank)) == "ROLE at ORG PERSON"


def test_frames_are_learned_written_and_read_as_a_spreadsheet_saves_them(parser, tmp_path):
    frames = Frames()
    frames.learn(["French President Jacques Chirac spoke.", "It rained."] * 2, parser)
    assert list(frames.lines())[1:] == ["president\tCOUNTRY ROLE PERSON\t2"]
    path = tmp_path / "frames.tsv"
    path.write_bytes("\r\n\r\n".join(frames.lines()).replace("\t", ";").encode("utf-8-sig"))
    assert Frames.load(path).counts == frames.counts


def test_bad_frame_names_its_line(tmp_path):
    (path := tmp_path / "frames.tsv").write_text("coach\tROLE PERSON\t1\ncoach\tPERSON ROLE\t1\n")
    with pytest.raises(InputError, match="line 2"):
        Frames.load(path)


def test_two_names_run_together_once_do_not_merge_their_people(repair):
    clear = ["On Monday Hans Meier met with Snowden.", "Mr. Snowden thanked him."]
    run_on = ["On Monday Hans Meier Snowden met.", clear[1]]
    [meier] = [p for p in repair(a=clear, b=clear, c=run_on).people if p.name == "Hans Meier"]
    assert "Snowden" not in meier.spellings
