import pytest

from tests.streamer.compression.known_flaws import known_flaw


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("However, she ate a big apple.", "She ate an apple."),
        ("The mayor, a lawyer, resigned.", "The mayor resigned."),
        ("The mayor — a lawyer — resigned.", "The mayor resigned."),
        ("When he left, however, she cried.", "When he left, she cried."),
        ("We bought a big, red car.", "We bought a big car."),
        ("We bought a big, red car.", "We bought a red car."),
        pytest.param(
            "We sell apples, pears and plums.",
            "We sell apples and pears.",
            marks=known_flaw("The cut is too risky for concise, and headline drops the 'and'."),
        ),
        pytest.param(
            "We sell apples, pears, and plums.",
            "We sell apples and plums.",
            marks=known_flaw("The cut is too risky for concise, and headline keeps the comma."),
        ),
        pytest.param(
            "The shop sells bread, milk, eggs and cheese.",
            "The shop sells bread, milk and eggs.",
            marks=known_flaw("The cut is too risky for concise, and headline drops the 'and'."),
        ),
        ("The shop sells bread, milk, eggs and cheese.", "The shop sells bread, eggs and cheese."),
        ("He bought a house in the U.S.", "He bought a house."),
        ("Yesterday eBay raised its fees.", "eBay raised its fees."),
        ("The man who was arrested in May has died.", "The man arrested in May has died."),
    ],
)
def test_what_is_left_is_written_properly(every_output, text, expected):
    assert expected in every_output(text)
