import pytest

from streamer.summary.agreement.details import agree, are_alike, find_details
from streamer.text.parsed import Sentence


@pytest.fixture
def parse(toolkit):
    return lambda text: Sentence(text, next(toolkit.parser.parse([text], lemmas=False)))


@pytest.mark.parametrize(
    ("one", "other", "agreed"),
    [
        ("twenty-five people", "25 people", True),
        ("20 people", "21 people", False),
        ("hundreds of people", "450 people", True),
        ("$3bn", "three billion dollars", True),
        ("$3 million", "$3 billion", False),
        ("half a million people", "500,000 people", True),
        ("5%", "five per cent", True),
        ("5%", "$5", False),
        ("€3 million", "$3 million", False),
        ("10 km", "about six miles", True),
        ("9 pm", "9 am", False),
        ("about 1998", "2004", False),
        ("Monday", "Tuesday", False),
        ("Angela Merkel", "Merkel", True),
        ("Oxford University", "Harvard University", False),
        ("the World Health Organization", "the WHO", True),
    ],
)
def test_details_are_compared_by_value(parse, one, other, agreed):
    [first], [second] = (find_details(parse(f"They spoke of {each}.")) for each in (one, other))
    assert are_alike(first, second)
    assert agree(first, second) == agreed
