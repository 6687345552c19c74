from datetime import UTC, date, datetime, timedelta
from itertools import combinations
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from storage.reader import Reader
from storage.scope import Scope
from storage.times import EARLIEST, SECOND, time_of
from streamer import Store, View
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.errors import InputError, LimitError
from streamer.ingest.texts import Texts
from streamer.records import scope_of
from streamer.settings import Model
from streamer.similarity.candidates import frequent_phrases
from tests.corpus import BATCHES, SCOPES, holds, learn, observed, sentences
from tests.service import run, run_json


def day(text):
    return time_of(datetime.fromisoformat(text))


@settings(max_examples=40)
@given(BATCHES, st.lists(SCOPES, min_size=1, max_size=4))
def test_a_view_reads_as_a_store_of_only_its_text(batches, scopes):
    """The batches are out of order, go to two stores, and are merged along the way."""
    with TemporaryDirectory() as scratch:
        folders = [learn(Path(scratch, str(n)), batches[n::2], threshold=2) for n in (0, 1)]
        with Reader(folders[0]) as first, Reader(folders[1]) as second:
            for number, scope in enumerate(scopes):
                chosen = [each for batch in batches for each in batch if holds(scope, each)]
                with Reader(learn(Path(scratch, f"only-{number}"), [chosen])) as only:
                    expected = observed(Corpus.of(only))
                for _ in range(2):  # The second round reads the filtered index and the caches.
                    assert observed(Corpus.of(first, second).through(scope)) == expected


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    """Holds real text of two sources, a day for each ten sentences, with the later half first."""
    lines = sentences(9_000)
    texts = [
        Texts(lines[at : at + 10], day("2020-01-01") + at * 8_640 * SECOND, "ab"[at // 10 % 2])
        for at in range(0, len(lines), 10)
    ]
    folder = tmp_path_factory.mktemp("dated")
    return learn(folder, [texts[450:], texts[:200], texts[200:450]]), texts


@pytest.mark.parametrize(
    "view", [{"since": "2020-03-05", "until": date(2022, 1, 1)}, {"source": "b", "until": "2021"}]
)
def test_requests_through_a_view_know_only_its_text(dated, tmp_path, view):
    folder, texts = dated
    chosen = [each for each in texts if holds(scope_of(View(**view)), each)]
    with Store(folder) as store, Store(learn(tmp_path, [chosen])) as only:
        for phrase in ["the", "the", "of the", "the united states of america", "congress"]:
            found, expected = store.phrase(phrase, view=view), only.phrase(phrase)
            assert (found.count, found.signature) == (expected.count, expected.signature)
            assert found.count < store.phrase(phrase).count
            assert all(only.phrase(" ".join(e.split()[:6])).count for e in found.examples)
        found, expected = (
            store.similarity("jobs", "work", view=view),
            only.similarity("jobs", "work"),
        )
        assert (found.counts, found.scores.ngram) == (expected.counts, expected.scores.ngram)
        assert (store.info(view=view).tokens, store.info(view=view).sources) == (
            only.info().tokens,
            only.info().sources,
        )
        neighbors = store.neighbors("america", view=view).neighbors
        assert len(neighbors) == 10
        assert [each.count for each in neighbors] == [
            only.phrase(n.phrase).count for n in neighbors
        ]


def test_a_word_means_in_each_view_what_it_means_there(tmp_path):
    lines = sentences(9_000)
    batch = [
        Texts([line.replace(word, "zorp") for line in lines[part::4]], source=word)
        for part, word in enumerate(["years", "country"])
    ]
    batch.append(Texts(lines[2::4] + lines[3::4] + lines, source="plain"))
    with Store(learn(tmp_path, [batch])) as store:
        for meant, other in [("years", "country"), ("country", "years")]:
            view = {"source": [meant, "plain"]}
            near, far = (store.similarity("zorp", word, view=view) for word in (meant, other))
            assert near.scores.ppmi > 0.6 > 0.3 > far.scores.ppmi
            assert near.score > far.score + 0.3
            assert store.neighbors("zorp", view=view).neighbors[0].phrase == meant
        assert store.similarity("zorp", "years", view={"source": "plain"}).unknown == ["zorp"]


def test_words_do_not_look_alike_for_sharing_a_view_s_style(tmp_path):
    lines = sentences(9_000)
    styled = [" ".join(f"{word} um{len(word)}" for word in line.split()) for line in lines[::12]]
    with Store(
        learn(tmp_path, [[Texts(lines, source="plain"), Texts(styled, source="old")]])
    ) as store:
        pairs = combinations(["congress", "world", "future", "economy", "law", "people"], 2)
        scores = [store.similarity(*pair, model="ppmi", view={"source": "old"}) for pair in pairs]
    assert mean(each.score for each in scores) < 0.1


def test_the_syntax_model_follows_a_view(tmp_path):
    old, new = (
        Texts(["Dogs chase cats. Cats hide."], 5, "a"),
        Texts(["", "Cats chase mice."], 1, "b"),
    )
    with (
        Reader(learn(tmp_path / "both", [[old, new]], syntax=True)) as both,
        Reader(learn(tmp_path / "one", [[old]], syntax=True)) as one,
    ):
        found, expected = (
            lookups.accumulators(corpus, Model.SYNTAX, [("cats",)])
            for corpus in (Corpus.of(both).through(Scope(since=2)), Corpus.of(one))
        )
    assert (found.counts.tolist(), found.sums.tolist()) == ([2], expected.sums.tolist())


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("year", [("1969-01-01", 1, 2), ("2024-01-01", 3, 6)]),
        ("month", [("1969-12-01", 1, 2), ("2024-02-01", 2, 3), ("2024-03-01", 1, 3)]),
        ("week", [("1969-12-29", 1, 2), ("2024-02-26", 2, 4), ("2024-03-04", 1, 2)]),
    ],
)
def test_a_timeline_counts_each_period_that_has_text(tmp_path, period, expected):
    texts = {"2024-03-04": "Rain!", "1969-12-31T23:59": "Rain."}
    texts |= {"2024-02-29T23:59:59.999999": "Rain rain.", "2024-03-03T12:00": "Sun"}
    with Store(learn(tmp_path, [[Texts([text], day(at))] for at, text in texts.items()])) as store:
        found = store.phrase("rain", timeline=period).timeline
        assert [(str(each.start.date()), each.count, each.tokens) for each in found] == expected
        hours = store.phrase("rain", timeline="hour", view={"since": "2024-03"}).timeline
        assert [(each.start.hour, each.count) for each in hours] == [(12, 0), (0, 1)]


def test_a_timeline_of_too_many_periods_is_refused(tmp_path):
    texts = [Texts(["Tick"], hour * 3_600 * SECOND) for hour in range(10_001)]
    with Store(learn(tmp_path, [texts])) as store, pytest.raises(LimitError, match="10,000"):
        store.phrase("tick", timeline="hour")


def test_undated_text_has_the_time_of_its_commit(tmp_path):
    with Store(tmp_path) as store:
        store.add(["Before."])
        between = datetime.now(UTC)
        store.add(["After."])
        for view, counts in [
            (View(since=between), [0, 1]),
            (View(until=between), [1, 0]),
            (View(since="1h"), [1, 1]),
            (View(until="1h"), [0, 0]),
        ]:
            assert [store.phrase(word, view=view).count for word in ("before", "after")] == counts
        assert store.info().earliest < between < store.info().latest < between + timedelta(hours=1)
        assert store.neighbors("before", view={"source": "nowhere"}).neighbors == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1863", "1863-01-01"),
        ("2024-03", "2024-03-01"),
        ("20240305", "2024-03-05"),
        ("2024-W10-2", "2024-03-05"),
        (" 2024-03-05t10:00z", "2024-03-05T10:00"),
        ("2024-03-05 10:00:00.25-02:00", "2024-03-05T12:00:00.25"),
    ],
)
def test_times_are_read_as_iso_8601(text, expected):
    assert scope_of(View(since=text)).since == day(expected)


def test_a_span_counts_back_from_now():
    scope = scope_of(View(since="1.5d", until="30m"))
    assert scope.until - scope.since == (36 * 60 - 30) * 60 * SECOND
    assert scope_of(View(since="999999y")).since == EARLIEST


@pytest.mark.parametrize(
    "view",
    [
        *({"since": time} for time in ["", "3/4/2024", "1701011200000", "6M", "2024-13", "-1d", 7]),
        *({"source": source} for source in ["", [], [""], "\ud800"]),
        {"since": "1d", "until": "2d"},
        {"from": "2024"},
    ],
)
def test_a_view_that_could_be_misread_is_refused(view):
    with Store() as store, pytest.raises(InputError, match="view"):
        store.similarity("a", "b", view=view)


def test_commands_take_a_view_from_flags_alone(dated, tmp_path, monkeypatch):
    folder, texts = dated
    monkeypatch.setenv("STREAMER_SINCE", "2999")
    flags = "--store", folder, "--until", "2020-02-01", "--source", "a", "--source", "c"
    chosen = [each for each in texts[:31] if each.source == "a"]
    with Reader(learn(tmp_path / "only", [chosen])) as only:
        expected = {" ".join(each): count for count, each in frequent_phrases(Corpus.of(only), 5)}
    run("export", tmp_path / "view.parquet", *flags)
    rows = parquet.read_table(tmp_path / "view.parquet").to_pylist()
    assert {row["phrase"]: row["count"] for row in rows} == expected
    [month] = run_json("phrase", "the", "--timeline", "month", *flags)["timeline"]
    assert (month["start"], month["count"]) == ("2020-01-01T00:00:00Z", expected["the"])
    assert "2020-01-01 to 2020-01-31" in run("info", *flags).stdout


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        (["--source", "a", "--source", "B"], "Warning: the view holds no text from 'B'"),
        (["--since", "2999"], "Warning: the view holds no text"),
        (["--source", "a"], ""),
    ],
)
def test_a_command_warns_of_a_view_or_a_source_without_text(dated, flags, warning):
    done = run("phrase", "the", "--store", dated[0], *flags)
    assert (done.returncode, done.stderr.partition(".")[0]) == (0, warning)


def test_words_are_spelled_with_their_usual_capitals(tmp_path):
    texts = ["IMF loans help the United States.", "Loans suit these states, and those states."]
    texts += ["We use an iPhone from GlaxoSmithKline.", *["we like the imf, the imf"] * 3]
    batches = [[Texts(texts, source="a")], [Texts(["An Iphone, an Iphone."], source="b")]]
    phrases = [
        "imf",
        "loans",
        "states",
        "the united states",
        "iphone",
        "glaxosmithkline",
        "we",
        "x",
    ]
    with Reader(learn(tmp_path, batches)) as reader:
        corpus = Corpus.of(reader)
        found = corpus.through(Scope(sources=("a",))).spellings([tuple(p.split()) for p in phrases])
        assert corpus.spellings([("iphone",)]) == [("Iphone",)]
    expected = "IMF|loans|states|the United States|iPhone|GlaxoSmithKline|we|x"
    assert "|".join(map(" ".join, found)) == expected
