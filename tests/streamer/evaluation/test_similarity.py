import pytest

from streamer import Store
from streamer.errors import InputError
from streamer.evaluation.similarity import RatedPair, evaluate_similarity, read_rated_pairs


@pytest.mark.parametrize(
    "content",
    [
        "big\tvery large\t9.5\nbig\ttax\t1\n",
        "\ufeffMy ratings\r\n\r\nword1;word2;Score\r\nBig;very large;9,5\r\n;;\r\nbig;tax;1\r\n",
        'a,b,pos,rating\nbig,"very large",A,9.5\nbig,tax,N,1',
        "a\tb\tvotes\tscore\nbig\tvery large\t7\t9.5\nbig\ttax\t3\t1\n",
    ],
)
def test_rated_pairs_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "pairs").write_text(content, newline="")
    assert read_rated_pairs(tmp_path / "pairs") == [
        RatedPair(("big",), ("very", "large"), 9.5),
        RatedPair(("big",), ("tax",), 1),
    ]


def test_a_row_without_a_rating_is_named(tmp_path):
    (tmp_path / "pairs").write_text("a\tb\t1\nc\td\thigh\n")
    with pytest.raises(InputError, match="line 2"):
        read_rated_pairs(tmp_path / "pairs")


def test_ratings_in_the_order_of_the_scores_correlate_fully(speeches_store, tmp_path):
    words = ["afghanistan", "tax", "china", "school", "war", "jobs", "peace"]
    with Store(speeches_store) as store:
        rows = [f"iraq\t{word}\t{store.similarity('iraq', word).score ** 3}" for word in words]
        (tmp_path / "pairs").write_text("\n".join([*rows, "iraq\tquokka\t1"]))
        report = evaluate_similarity(tmp_path / "pairs", store.evidence(), min_count=5)
    assert report.models["ppmi"].spearman.value == pytest.approx(1)
    assert report.models["ppmi"].coverage == 7 / 8
    ngram = report.models["ngram"].spearman
    assert ngram.low < ngram.value < ngram.high
