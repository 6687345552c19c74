import pytest

from streamer import Store
from streamer.errors import InputError
from streamer.evaluation.rated_pairs import RatedPair, read_rated_pairs
from streamer.evaluation.similarity import evaluate_similarity


@pytest.mark.parametrize(
    "content",
    [
        "big\tvery large\t9.5\nbig\ttax\t1\n",
        "\ufeffMy ratings\r\n\r\nword1;word2;Score\r\nBig;very large;9,5\r\n;;\r\nbig;tax;1\r\n",
        ",word1,word2,POS,mean\n0,big,very large,A,9.5\n1,big,tax,N,1\n",
        'a,b,pos,rating\nbig,"very large",A,9.5\nbig,tax,N,1',
        "a\tb\tvotes\tscore\nbig\tvery large\t7\t9.5\nbig\ttax\t3\t1\n",
        "score,word1,word2\n9.5,big,very large\n1,big,tax\n",
    ],
)
def test_rated_pairs_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "pairs").write_text(content, newline="")
    assert read_rated_pairs(tmp_path / "pairs") == [
        RatedPair(("big",), ("very", "large"), 9.5),
        RatedPair(("big",), ("tax",), 1),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\t1\nc\td\thigh\n", "line 2"),
        ("x,y,score\na,b,NA\nc,d,1\n", "line 2"),
        ("x,y,score\na,b,about 9\nc,d,1\n", "line 2"),
        ("a\tb\t\nc\td\t1\n", "line 1"),
        ("x,y,mean\na,b,#DIV/0!\nc,d,1\n", "line 2"),
        ("a,b,1\nc,d,2\nTotal,,3\n", "line 3: a pair needs two phrases"),
        ("a,b,about 9\nc,d,1\n", "line 1"),
        ("x,y,mean,sd\na,b,1,2\n", "--column"),
    ],
)
def test_a_missing_or_ambiguous_rating_is_named(tmp_path, content, message):
    (tmp_path / "pairs").write_text(content)
    with pytest.raises(InputError, match=message):
        read_rated_pairs(tmp_path / "pairs")


@pytest.mark.parametrize("model", ["ppmi", "blend"])
def test_ratings_in_the_order_of_the_scores_correlate_fully(speeches_store, tmp_path, model):
    words = ["afghanistan", "tax", "china", "school", "war", "jobs", "peace"]
    with Store(speeches_store) as store:
        scores = {word: store.similarity("iraq", word, model=model).score for word in words}
        rows = [f"iraq\t{word}\t{score**3:.12f}" for word, score in scores.items()]
        (tmp_path / "pairs").write_text("\n".join([*rows, "iraq\tquokka\t1"]))
        report = evaluate_similarity(tmp_path / "pairs", store.evidence(), min_count=5)
    assert report.models[model].spearman.value == pytest.approx(1)
    assert report.models[model].coverage == 7 / 8
    ngram = report.models["ngram"].spearman
    assert ngram.low < ngram.value < ngram.high
