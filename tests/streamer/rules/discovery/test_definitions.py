import pytest

from streamer import Store
from streamer.corpus import lookups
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
]


@pytest.fixture(scope="module")
def defined(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("defined")) as store:
        store.add([*DEFINED, *NOT_DEFINED])
        return lookups.definitions(store.evidence().corpus, None)


def test_each_way_to_define_is_read_and_no_other_bracket(defined):
    assert sorted(as_text(each.long) for each in defined) == sorted(DEFINED.values())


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
