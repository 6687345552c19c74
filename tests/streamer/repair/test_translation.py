import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamer.errors import InputError, LimitError
from streamer.repair.cleaning import clean
from streamer.repair.request import RepairRequest
from streamer.similarity.evidence import Evidence
from streamer.summary import answers
from streamer.summary.request import SummarizeRequest
from streamer.text.limits import MAX_REPAIRED_SENTENCES, MAX_TRANSLATIONS

GOOD = "The minister condemned the malicious campaigns in the press."
GARBLED = "The minister condemned the tendentious campaignings in the press."
SECOND = "He will visit the region next week."
GERMAN = "Der Minister verurteilte die böswilligen Kampagnen, die in der Presse zu lesen sind."


def test_swap_lists_its_alternatives_with_their_support(repair):
    result = repair(base="a", a=GARBLED, b=GOOD, c=GOOD)
    [edit] = result.edits
    assert result.sentences == [GOOD]
    assert (edit.kind, edit.before) == ("noun_phrase", "the tendentious campaignings")
    assert GOOD[edit.start : edit.end] == edit.after == "the malicious campaigns"
    assert [(each.support, each.sources) for each in edit.alternatives] == [
        (2, ["b", "c"]),
        (1, ["a"]),
    ]


def test_with_two_translations_the_fluent_phrase_wins_whichever_is_the_base(repair):
    assert [repair(base=base, a=GARBLED, b=GOOD).sentences for base in "ab"] == [[GOOD], [GOOD]]


def test_without_a_base_names_and_order_do_not_matter(repair):
    other = "The minister has condemned the malicious campaigns in the media."
    one, two = repair(a=GARBLED, b=GOOD, c=other), repair(z=other, y=GOOD, x=GARBLED)
    assert one.sentences == two.sentences == [GOOD]
    assert (one.sources, two.sources) == (["b"], ["y"])


def test_mutual_information_can_be_chosen(repair):
    stray = "The minister condemned the press the in the press."
    edits = repair(base="a", selector="mutual-information", a=stray, b=GOOD, c=GOOD).edits
    assert "malicious campaigns" in edits[0].after


def test_wording_outside_noun_phrases_follows_the_majority(repair):
    good = "The route of infection is unknown, the city said."
    result = repair(base="a", a=good.replace("said", "has spoken"), b=good, c=good)
    assert (result.sentences, result.edits[0].kind) == ([good], "wording")


@pytest.mark.parametrize(
    ("right", "wrong"), [("clear answers", "no clear answers"), ("12 answers", "21 answers")]
)
def test_polarity_and_numbers_follow_the_majority_only(repair, right, wrong):
    right, wrong = (f"The minister gave {each} to the press." for each in (right, wrong))
    assert repair(base="a", a=right, b=wrong).sentences == [right]
    assert repair(base="a", a=right, b=wrong, c=wrong, d=right).sentences == [right]
    assert repair(base="a", a=wrong, b=right, c=right).sentences == [right]
    assert repair(a=wrong, b=right, c=right.replace("gave", "has gived")).sources != ["a"]


def test_translation_that_reads_better_is_not_outvoted_by_worse_ones(repair):
    good, worse = [GOOD, SECOND] * 5, [GARBLED, "He will besuchen the region next week."] * 5
    assert repair(base="a", a=good, b=worse, c=worse, d=worse).sentences == good
    assert repair(a=good, b=worse, c=worse, d=worse).sources == ["a"] * 10


def test_subject_keeps_agreeing_with_its_verb(repair):
    plural = "The local officials say that it is safe."
    result = repair(base="a", a="The local functionary says that it is safe.", b=plural)
    assert result.sentences == ["The local functionary says that it is safe."]


def test_unequal_lengths_are_named(repair):
    with pytest.raises(InputError, match="a has 2, b has 1"):
        repair(a=[GOOD, SECOND], b=[GOOD])


@pytest.mark.parametrize(
    ("useless", "cause"),
    [
        ([], "empty"),
        (["", " "], "empty"),
        ([GERMAN] * 2, "not in English"),
        (["大臣は非難した。"] * 2, "not in English"),
    ],
)
def test_useless_translation_is_left_out_or_refused_as_base(repair, useless, cause):
    result = repair(a=useless, b=[GOOD, SECOND])
    assert (result.sentences, result.warnings) == (
        [GOOD, SECOND],
        [f"The translation a is {cause}."],
    )
    with pytest.raises(InputError, match=cause):
        repair(base="a", a=useless, b=[GOOD, SECOND])
    with pytest.raises(InputError, match=cause):
        repair(a=useless)


@pytest.mark.parametrize("gap", ["", GERMAN])
def test_gap_in_the_base_is_filled(repair, gap):
    result = repair(base="a", a=[gap, SECOND, SECOND], b=[GOOD, SECOND, SECOND])
    assert (result.sentences[0], result.sources[0]) == (GOOD, "b")
    assert [(edit.kind, edit.before) for edit in result.edits] == [("sentence", gap)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([GOOD, "", SECOND], [GOOD, SECOND]),
        ([GOOD, " ", SECOND], [GOOD, SECOND, ""]),
        (["", GOOD, SECOND, "", ""], [GOOD, "", "", SECOND]),
        (["", SECOND], [GOOD, ""]),
        (["", SECOND, ""], [GOOD, SECOND]),
    ],
)
def test_blank_lines_are_skipped_unless_they_stand_for_a_sentence(repair, a, b):
    assert repair(a=a, b=b).sentences == [GOOD, SECOND]


def test_sentences_without_a_full_stop_stay_apart_in_the_text(repair):
    lines = ["Floods in the north", "Schools stay closed"]
    assert repair(a=lines, b=lines).text == "Floods in the north\nSchools stay closed"


@pytest.mark.parametrize("text", ["Add the egg yolks and whisk.", "A fox ate the hen."])
def test_short_sentence_of_rare_words_is_english(repair, text):
    result = repair(a=text, b=text)
    assert (result.sources[0], result.warnings) == ("a", [])


def test_single_translation_comes_back_as_it_was(repair):
    result = repair(a=[GARBLED, "", SECOND])
    assert (result.sentences, result.edits) == ([GARBLED, "", SECOND], [])


@pytest.mark.parametrize(
    "raw",
    [
        "&quot;We don&apos;t know,&quot; said O&#39;Neill of AT&amp;T (Texas).",
        "&quot; We don &apos;t know , &quot; said O'Neill of AT&amp;amp;T ( Texas ) .",
        "`` We do n't know , '' said O'Neill of AT&T -LRB- Texas -RRB- .",
    ],
)
def test_escaped_and_tokenised_text_is_cleaned(raw):
    assert clean([raw]) == ["\"We don't know,\" said O'Neill of AT&T (Texas)."]


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_translation_in_one_case_takes_capitals_from_the_others(repair, case):
    text = "The talks with John Kerry ended in Paris."
    assert repair(base="a", a=case(text), b=text).sentences == [text]


def test_unknown_base_lists_the_names(repair):
    with pytest.raises(InputError, match="a, b"):
        repair(base="c", a=GOOD, b=GOOD)


def test_limits_are_named(repair):
    with pytest.raises(LimitError, match=f"{MAX_REPAIRED_SENTENCES:,}"):
        repair(a=[GOOD] * (MAX_REPAIRED_SENTENCES + 1))
    with pytest.raises(LimitError, match=str(MAX_TRANSLATIONS)):
        repair(**{f"t{number}": GOOD for number in range(MAX_TRANSLATIONS + 1)})


PIECES = [
    *["the", "a", "of", "to", "and", "not", "former", "elect", "said", "is", "12", "old", "ex"],
    *["President", "minister", "Mr.", "John", "Smith", "Jr.", "van", "Iraq", "United Nations"],
    *["'s", "-", ",", ".", '"', "(", "&amp;", "é", "İ", "…", "\u200b", "Secretary of State"],
]
SENTENCES = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)


@settings(max_examples=150)
@given(st.lists(SENTENCES, min_size=3, max_size=3), st.sampled_from(["", " The end."]))
def test_any_text_gets_edits_that_undo_to_the_base(toolkit, repairer, parts, ending):
    a, b = (f"We met {parts[0]} {each}{ending}" for each in parts[1:])
    translations = {"a": [a], "b": [b], "c": [b]}
    result = repairer.repair(RepairRequest(translations=translations, base="a"), Evidence())
    [text] = result.sentences
    for edit in reversed(result.edits):
        assert text[edit.start : edit.end] == edit.after
        text = text[: edit.start] + edit.before + text[edit.end :]
    assert [text] == clean([a])
    request = SummarizeRequest(documents=[translations, a, parts[1]], max_words=12)
    assert answers.summarize(request, Evidence(), toolkit).words <= 12


def test_lone_slip_in_a_long_good_translation_is_mended(repair):
    rest = [SECOND] * 12
    result = repair(base="a", a=[GARBLED, *rest], b=[GOOD, *rest], c=[GOOD, *rest])
    assert result.sentences == [GOOD, *rest]


@pytest.mark.parametrize(
    "other", ["Deputy Prime Minister", "Former Prime Minister", "Foreign Minister", "Minister"]
)
def test_tie_leaves_a_title_as_the_base_has_it(repair, other):
    texts = {"a": "Prime Minister Anna Berg resigned.", "b": f"{other} Anna Berg resigned."}
    for base, text in texts.items():
        assert repair(base=base, **texts).sentences == [text]


def test_rank_takes_a_majority(repair):
    plain = "Prime Minister Anna Berg resigned."
    deputy = f"Deputy {plain}"
    assert repair(a=deputy, b=plain).people[0].role == "Prime Minister"
    assert repair(base="b", a=deputy, b=plain, c=deputy).sentences == [deputy]


def test_number_and_negation_are_restored_together(repair):
    [text] = repair(
        base="b",
        a="Iraqi representative Nizar Hamdoon said that 12 people were not killed in the attack.",
        b="Iraq's UN envoy Nizar Hamdun said that 20 people were killed in the attack.",
        c="Iraqi representative Nizar Hamdoon said 12 people were not killed in the attack.",
    ).sentences
    assert "12 people were not killed" in text


def test_majorities_do_not_add_up_to_a_claim_that_nobody_makes(repair):
    claims = [(20, "were", "Monday"), (12, "were not", "Friday"), (12, "were", "Sunday")]
    claims += [(12, "were not", "Tuesday"), (20, "were not", "Thursday")]
    texts = ["Police said that {} people {} killed in the attack on {}.".format(*c) for c in claims]
    assert repair(base="a", **dict(zip("abcde", texts, strict=True))).sentences[0] in texts


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("The ratio is 3 : 1 , not 2 . 5 .", "The ratio is 3:1, not 2.5."),
        ("AT &amp; T paid 1 , 250 , 000 at 10 : 30 .", "AT&T paid 1,250,000 at 10:30."),
        ("On May 5 , 300 left Marks & Spencer .", "On May 5, 300 left Marks & Spencer."),
        ("It shut in 2010 . 5 people left .", "It shut in 2010. 5 people left."),
    ],
)
def test_split_figures_are_joined(raw, cleaned):
    assert clean([raw]) == [cleaned]
