import re

import pytest

from streamer.text.protected import find_protected


def marked(text):
    """Writes ⟦⟧ around each fixed span, and ⟪⟫ around each that a cut may take whole."""
    marks = []
    for span in find_protected(text):
        opener, closer = "⟪⟫" if span.is_deletable else "⟦⟧"
        marks += [(span.start, opener), (span.end, closer)]
    for at, mark in sorted(marks, key=lambda mark: mark[0])[::-1]:
        text = text[:at] + mark + text[at:]
    return text


@pytest.mark.parametrize(
    "expected",
    [
        'Run ⟦`rm -rf "old" build`⟧ or ⟦``a ` b``⟧, not a lone ` mark.',
        "See ⟦https://example.org/a_(b)/c?d=1&e=2⟧, ⟦www.example.org⟧ or ⟦<http://a.b>⟧.",
        "Write to ⟦ann.lee+x@example.co.uk⟧.",
        "Open ⟦/etc/hosts⟧, ⟦~/a/b⟧, ⟦./run⟧, ⟦C:\\Users\\ann⟧, ⟦src/main.py⟧ and ⟦docs/⟧.",
        "Pass ⟦-v⟧, ⟦--dry-run⟧ or ⟦--level=3⟧ to ⟦max_words⟧.",
        'Read ⟦[the very long guide](a_(b).md "Title")⟧, ⟦![an old map](m.png)⟧ or ⟦[this][1]⟧.',
        "Hi ⟦{name}⟧, ⟦{{ first name }}⟧, ⟦${X}⟧, ⟦%s⟧, ⟦%(n)d⟧, ⟦<NAME>⟧, ⟦[NAME]⟧ and ⟦$VAR⟧.",
        'A ⟦<a href="x y">very old</a>⟧ ⟦<img src="a b">⟧ ⟦&amp;⟧ ⟦<code>a very b</code>⟧.',
        "It is ⟦**very *good* indeed**⟧, ⟦_so so_⟧, ⟦***all of it***⟧ and ⟦~~not this~~⟧.",
        "It costs $5, or 5% less and/or 2 * 3 * 4 < 30 - so -- e.g. in the U.S.--not 24/7 [sic].",
        'He said ⟪"no"⟫, ⟪“a ‘b’ c”⟫, ⟪«oui»⟫, ⟪„ja“⟫ and ⟪" spaced out "⟫.',
        "He said ⟪'it isn't the boys' fault'⟫ and ⟪‘don’t go’⟫ to the girls.",
        "It's the boys' rock 'n' roll of the '90s, 'tis said, on a 12\" disc.",
        'Type ⟪"hello ⟦{name}⟧ there"⟫ now.',
        'He said ⟦"we go on. And on.⟧',
        '⟦and so we won,"⟧ he said.',
    ],
)
def test_markup_and_quotations_are_found(expected):
    assert marked(re.sub("[⟦⟧⟪⟫]", "", expected)) == expected
