import pytest

from streamer.compression.articles import article_for


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("an", "apple hour honest heir umbrella unusual uninformed unidentified onerous Irish"),
        ("an", "MP MPs FBI MRI SQL HTML NHS X-ray mRNA iPhone Xbox élite OECD IT nth"),
        ("an", "8 11 80 1800s 11,000 18th $8 **old** `id`"),
        ("a", "pear house user unit European one-off unanimous utility once OneDrive unicorn"),
        ("a", "UN U.S. NATO NASA CEO URL PhD U-turn Ukrainian FIFA LOUD"),
        ("a", "1 110 1,800 180 $5"),
        (None, "LAN SUV HIV LED FAQ SAT herb Uber {item} <NAME> %s Ωmega"),
    ],
)
def test_the_article_goes_by_sound(article, words):
    assert {word: article_for(word) for word in words.split()} == dict.fromkeys(
        words.split(), article
    )


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("We saved an empty OneDrive file at home.", "a OneDrive", "an OneDrive"),
        ("They met a young FBI agent in the room.", "an FBI", "a FBI"),
        ("They laid an ordinary LAN cable, and a LAN switch.", "laid a LAN", "an LAN"),
        ("They laid an ordinary LAN cable in the room.", "an ordinary LAN", "an LAN"),
        ("They bought a big red SUV in the city.", "SUV", "a SUV"),
        ("Yesterday they bought a nice {item} in the city.", "a nice {item}", "a {item}"),
        ('Yesterday they bought an "SUV" in the city.', 'an "SUV"', 'a "SUV"'),
        ("They quickly chose plan A over the old one.", "plan A", "An"),
    ],
)
def test_an_edit_leaves_the_right_article_or_is_not_made(every_output, text, right, wrong):
    outputs = every_output(text) - {text}
    assert any(right in output for output in outputs)
    assert not any(wrong in output for output in outputs)
