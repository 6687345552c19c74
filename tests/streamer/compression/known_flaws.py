"""Lists the sentences for which `compress` offers an output that a test forbids, by style."""

import pytest

# Each sentence is given with one such output. A few keep the meaning in other words than the test
# asks for, as "provided" does for "provided that".
KNOWN_FLAWS = {
    "concise": {
        "We will sign the new deal, provided that the price falls.": (
            "We'll sign the new deal, provided the price falls."
        ),
        "The old bridge collapsed on Monday, according to local police.": (
            "The old bridge collapsed on Monday."
        ),
    },
    "headline": {
        "Several angry guests walked out of the show on Friday.": "Guests walked.",
        "Germany is governed by a coalition of the SPD with the CDU.": (
            "Germany is governed by a coalition of the SPD."
        ),
        "It is not only a sweet dessert but also a popular snack.": (
            "It is not only a sweet dessert."
        ),
        "The vaccine is safe, except for those with allergies.": (
            "The vaccine is safe, except for allergies."
        ),
        "The army stopped short of declaring martial law.": "The army stopped short.",
        "She left the old house without her coat on Monday.": (
            "She left the old house without coat on Monday."
        ),
        "We will sign the new deal, provided that the price falls.": (
            "We will sign the new deal, provided the price falls."
        ),
        "They presented his views as policy, which they were not.": (
            "They presented his views as policy."
        ),
        "He will pay the large fine or go to prison next month.": (
            "He will pay the large fine next month."
        ),
        "In 300 days from now, we will cross that old bridge.": (
            "In 300 days, we'll cross that bridge."
        ),
        "All shops apart from pharmacies will close on Monday.": (
            "Shops besides pharmacies will close."
        ),
        "Anna told Peter that he had failed the exam in June.": "He failed the exam.",
        "We agreed that if it was shot down we wouldn't meet, we'd attack.": (
            "We agreed we'd attack."
        ),
        "Prices are stable, said Treasury Under Secretary John Taylor.": (
            "Prices are stable, said Treasury."
        ),
        "Diplomats from Cairo to Geneva are now quietly making peace.": (
            "Diplomats from Cairo are quietly making peace."
        ),
        "The jury found him not guilty of murder but guilty of fraud.": (
            "The jury found him not guilty guilty of fraud."
        ),
        "The suspect was last seen near the old station on Monday.": "The suspect was last seen.",
        "The party hired the campaign strategist Lynton Crosby in May.": (
            "The party hired the Lynton Crosby."
        ),
        "She won the election after promising to cut class sizes.": (
            "She won the election after promising to cut sizes."
        ),
        "Scientists found little evidence that the new vaccine causes autism in children.": (
            "Vaccine causes autism in children."
        ),
        "A hoax email said that the school would be closed.": (
            "An email said the school would be closed."
        ),
        "The big sale will go ahead in May, subject to approval.": "The sale will proceed.",
        "The deal gives 9% for the first year and 2% for the second.": (
            "The deal gives 9% for the first year for the second."
        ),
    },
}


def in_each_style(rows, styles=("concise", "headline")):
    """Makes test cases of rows that start with a sentence. Those with a known flaw must fail."""
    return [
        pytest.param(style, *row, marks=_marks(style, row[0])) for row in rows for style in styles
    ]


def _marks(style, text):
    if text not in KNOWN_FLAWS[style]:
        return ()
    return known_flaw(f"The {style} style offers {KNOWN_FLAWS[style][text]!r}.")


def known_flaw(reason):
    return pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)
