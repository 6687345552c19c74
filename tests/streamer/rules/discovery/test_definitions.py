import pytest

from streamer import Store
from streamer.corpus import lookups
from streamer.corpus.samples import lower
from streamer.rules.discovery.spellings import spelling_key
from streamer.rules.trials import as_text
from streamer.text.tokens import tokenize

DEFINED = {
    "We met the United Nations Children's Fund (UNICEF).": "United Nations Children's Fund",
    "Aid for the least developed countries (LDCs) grew.": "least developed countries",
    "The talks with the Revolutionary Armed Forces of Colombia (FARC) failed.": (
        "Revolutionary Armed Forces of Colombia"
    ),
    'This binds the Data Protection Addendum ("DPA") too.': "Data Protection Addendum",
    'This Master Services Agreement (the "MSA") governs.': "Master Services Agreement",
    'See the Statement of Work (hereinafter the "SOW").': "Statement of Work",
    "She has a urinary tract infection (or UTI).": "urinary tract infection",
    "It joined the Gulf Cooperation Council, GCC, in May.": "Gulf Cooperation Council",
    "The SLO (service level objective) was missed.": "service level objective",
    "He praised the European Community's (EC) plan.": "European Community",
    "They cut research and development (R&D) again.": "research and development",
    "we track the mean time to repair (mttr) here": "mean time to repair",
    "Data Loss Prevention (DLP; see below) is on.": "Data Loss Prevention",
}
NOT_DEFINED = [
    "The runner Anna Weber (GER) won.",
    "We saw the old harbour (twice).",
    "Prices in the north rose (USD).",
    "(ABC)",
    "It names a big cat (cat).",
    "Talks were held with Kenya, NATO, and others.",
    "Sales were higher than usual, this year in our (U.S.) market.",
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("defined")) as store:
        store.add([*DEFINED, *NOT_DEFINED])
        yield store.evidence().corpus


def test_each_way_to_define_is_read_and_no_other_bracket(corpus):
    defined = lookups.definitions(corpus, None)
    assert sorted(as_text(each.long) for each in defined) == sorted(DEFINED.values())


def test_each_definition_is_also_found_from_either_of_its_sides(corpus):
    for each in lookups.definitions(corpus, None):
        for side in (each.short, each.long):
            assert lookups.definitions(corpus, [lower(side)]) == (each,)


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("neighbourhoods", "neighborhoods", True),
        ("co-operation", "cooperation", True),
        ("per cent", "percent", True),
        ("organised", "organized", True),
        ("U.S.", "US", True),
        ("Côte", "Cote", True),
        ("centres", "centers", True),
        ("Iran", "Iraq", False),
        ("four", "for", False),
        ("1.5", "15", False),
    ],
)
def test_spellings_share_a_key(first, second, alike):
    assert (spelling_key(tokenize(first)) == spelling_key(tokenize(second))) == alike
