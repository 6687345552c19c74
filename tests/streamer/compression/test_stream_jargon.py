"""Abbreviations from medicine, software and law, in places where they help or would mislead."""

import pytest

from streamer import Store
from streamer.compression.request import CompressRequest

TERMS = {
    "ALL": "acute lymphoblastic leukemia",
    "AWF": "Alpine Water Ferries",
    "CI": "continuous integration",
    "HF": "heart failure",
    "MI": "myocardial infarction",
    "MRI": "magnetic resonance imaging",
    "NO": "nitric oxide",
    "POA": "power of attorney",
    "SRE": "site reliability engineer",
}
USES = ["We wrote about {long} ({short}).", "{short} is new.", "Ask about {short}.", "See {short}."]
DEFINITION = "We hired a site reliability engineer (SRE) in May."
LONG = "The job of a site reliability engineer is hard."
SHORT = "The job of an SRE is hard."


@pytest.fixture(scope="module")
def shorten(compressor, tmp_path_factory):
    texts = [use.format(short=short, long=long) for short, long in TERMS.items() for use in USES]
    with Store(tmp_path_factory.mktemp("jargon")) as store:
        store.add([*texts, "MRI of the spine helps."])
        evidence = store.evidence()
        yield lambda text: compressor.compress(CompressRequest(text=text), evidence).text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She had a myocardial infarction in June.", "She had an MI in June."),
        ("He needs a magnetic resonance imaging scan.", "He needs an MRI scan."),
        ("She has diabetes and heart failure.", "She has diabetes and HF."),
        ("She signed a power of attorney in May.", "She signed a POA in May."),
        ("The magnetic resonance imaging of her knee failed.", "The MRI of her knee failed."),
        ("We read Alpine Water Ferries' report.", "We read AWF's report."),
        ("We read Alpine Water Ferries’ report.", "We read AWF’s report."),
        (f"{DEFINITION}\n\n{LONG}", f"{DEFINITION}\n\n{SHORT}"),
    ],
)
def test_an_abbreviation_is_fitted_to_its_place(shorten, text, expected):
    assert shorten(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Acute lymphoblastic leukemia patients were excluded.",
        "Nitric oxide levels rose.",
        "Both cerebral and myocardial infarction were seen.",
        "He died of renal and heart failure.",
        "The power of attorney fees to deter suits is known.",
        "The continuous integration of refugees takes years.",
        "Swiss Alpine Water Ferries sold two boats.",
        "The phrase site reliability engineer has three words.",
        "This is called heart failure.",
        "It is known as a myocardial infarction.",
        "he had a myocardial infarction, mi, in june",
        "# Continuous Integration",
        "Heart failure: the heart pumps too little blood.",
        f"{LONG} {DEFINITION}",
        f"{LONG} An SRE is on call.",
        f"Here SRE means sales and returns expert. {LONG}",
        f'"Site reliability engineer" means the person named below. {LONG}',
    ],
)
def test_the_long_form_stays_where_the_abbreviation_would_mislead(shorten, text):
    [long] = [each.lower() for each in TERMS.values() if each.lower() in text.lower()]
    assert shorten(text).lower().count(long) == text.lower().count(long)
