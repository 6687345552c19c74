"""Text as the web writes it, from `add` to the counts."""

import pytest

from streamer import Store


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The talks ended at 4 p.m. Nobody spoke.", 2),
        ("The ship sank at dawn. 40 people were saved.", 2),
        ("1. Open the valve. 2. Wait a minute.", 2),
        ("It was over.... We went home.", 2),
        (
            "The council closed the coast road\nuntil Friday. It was dear.",
            2,
        ),
    ],
)
def test_a_store_counts_the_sentences(tmp_path, text, count):
    with Store(tmp_path / "store") as store:
        store.add([text])
        assert store.info().sentences == count


@pytest.mark.parametrize(
    ("text", "phrase", "count"),
    [
        ("The mill closed in spring.[4] The town[5] shrank in spring.[6]", "spring", 2),
        ("The mill closed.Nobody came back.", "closed", 1),
        ("She gave one answer—“never”—and left.", "never", 1),
        ("The tank holds 10⁶ litres.", "106", 0),
        ("The harvest¹ was poor.", "harvest", 1),
        ("The harbour\u200bwall cracked.", "harbour wall", 1),
        ("The tank holds 10⁶ litres.", "10⁶", 1),
    ],
)
def test_a_store_counts_the_words(tmp_path, text, phrase, count):
    with Store(tmp_path / "store") as store:
        store.add([text])
        assert store.phrase(phrase).count == count
