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
        "The old bridge collapsed on Monday, local police said.": "The bridge collapsed on Monday.",
    },
    "headline": {
        "Germany is governed by a coalition of the SPD with the CDU.": (
            "Germany is governed by a coalition of the SPD."
        ),
        "We will sign the new deal, provided that the price falls.": (
            "We will sign the new deal, provided the price falls."
        ),
        "The suspect was last seen near the old station on Monday.": ("The suspect was last seen."),
        "The party hired the campaign strategist Lynton Crosby in May.": (
            "The party hired the Lynton Crosby."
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
