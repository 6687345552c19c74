import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("However, she ate a big apple.", "She ate an apple."),
        ("The mayor, a lawyer, resigned.", "The mayor resigned."),
        ("The mayor — a lawyer — resigned.", "The mayor resigned."),
        ("When he left, however, she cried.", "When he left, she cried."),
        ("We bought a big, red car.", "We bought a big car."),
        ("We bought a big, red car.", "We bought a red car."),
        ("We sell apples, pears and plums.", "We sell apples and pears."),
        ("We sell apples, pears, and plums.", "We sell apples and plums."),
        ("He bought a house in the U.S.", "He bought a house."),
        ("Yesterday eBay raised its fees.", "eBay raised its fees."),
        ("The man who was arrested in May has died.", "The man arrested in May has died."),
    ],
)
def test_what_is_left_is_written_properly(every_output, text, expected):
    assert expected in every_output(text)
