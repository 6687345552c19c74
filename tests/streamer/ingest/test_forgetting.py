import json
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storage.phrases import hash_words
from storage.reader import Reader
from storage.scope import EVERYTHING, Scope
from storage.writer import Writer
from streamer import EngineSettings, IngestSettings, Model, Store
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.request import ForgetRequest
from streamer.corpus.selection import Selection
from streamer.corpus.verify import verify
from streamer.engine import Engine
from streamer.errors import ForbiddenError, InputError
from streamer.ingest.learner import Learner
from streamer.ingest.texts import Texts
from streamer.similarity.preparation import prepare_for_requests
from streamer.text.tokens import tokenize
from tests.corpus import (
    BATCHES,
    SCOPES,
    assert_holds,
    files_holding,
    holds,
    learn,
    observed,
    sentences,
)
from tests.crashes import crashes
from tests.service import STREAMER, run
from tests.storage.test_released import unpack

# One of its words is the database's last key, which RocksDB also names in its own manifest.
SECRET = Texts(
    ["Then aardvarkian Quokkaton met \u1e93yzzogeton. It was midnight."] * 70, 7, "whistleblower"
)
TRACES = ["aardvarkian", "quokkaton", "yzzogeton", "whistleblower"]
FORGETS = st.tuples(
    SCOPES.map(lambda scope: replace(scope, outside=False)) | st.just(EVERYTHING),
    st.lists(st.sampled_from(["ant", "bee", "cow"]), max_size=5).map(tuple),
).filter(lambda each: each != (EVERYTHING, ()))


def without(texts, scope, phrase):
    def is_chosen(text):
        return holds(scope, texts) and " ".join(phrase) in " ".join(tokenize(text))

    return replace(texts, texts=[text for text in texts.texts if not is_chosen(text)])


@settings(max_examples=40)
@given(BATCHES, st.lists(FORGETS, min_size=1, max_size=2), st.integers(1, 4))
def test_a_store_that_forgot_equals_one_that_never_saw(batches, forgets, threshold):
    """The last batch is added in the very commit that forgets, and must stay whole."""
    *earlier, last = batches
    kept = [each for batch in earlier for each in batch]
    with TemporaryDirectory() as scratch:
        folder = learn(Path(scratch, "forgot"), earlier, threshold=threshold)
        with Learner(folder, IngestSettings(threshold=2)) as learner:
            for scope, phrase in forgets:
                learner.forget(Selection.of(scope, phrase))
                kept = [without(each, scope, phrase) for each in kept]
            for texts in last:
                learner.add(texts)
            learner.commit()
        with Reader(folder) as forgot, Reader(learn(Path(scratch, "fresh"), [kept, last])) as fresh:
            assert observed(Corpus.of(forgot)) == observed(Corpus.of(fresh))
            assert (found := verify(forgot)).recomputed == found.accumulators


@pytest.fixture
def folder(tmp_path):
    """Holds the secret in a segment with other text, in accumulators and in the neighbour index."""
    batches = [[Texts(sentences(300)[:200], 5, "a"), SECRET], [Texts(sentences(300)[200:], 9, "a")]]
    with Reader(folder := learn(tmp_path / "store", batches, threshold=20)) as reader:
        prepare_for_requests(reader, index=True)
    places = {path.relative_to(folder).parts[0] for path in files_holding(folder, TRACES)}
    assert places == {"segments", "db", "derived-3.arrays"}
    return folder


@pytest.mark.parametrize(
    "what",
    [
        {"containing": "QUOKKATON met"},
        {"view": {"source": "whistleblower"}},
        {"view": {"since": "1970-01-01T00:00:00.000007", "until": "1970-01-01T00:00:00.000009"}},
    ],
)
def test_no_file_and_no_answer_keeps_a_trace(folder, tmp_path, what):
    hashes = [each.tobytes() for each in hash_words(["quokkaton", "whistleblower"])]
    fresh = learn(
        tmp_path / "fresh",
        [[Texts(sentences(300)[:200], 5, "a")], [Texts(sentences(300)[200:], 9, "a")]],
    )
    with Store(folder) as store, Store(folder) as reader, Store(fresh) as expected:
        assert reader.neighbors("night").neighbors[0].phrase == "midnight"
        planned = store.forget(**what, dry_run=True)
        assert store.phrase("quokkaton").count == 70
        done = store.forget(**what)
        assert (done.texts, done.sentences, done.dry_run) == (70, 140, False)
        assert planned == done.model_copy(update={"dry_run": True, "view": planned.view})
        assert files_holding(folder, [*TRACES, *hashes]) == []
        for ask in (
            lambda it: it.neighbors("night"),
            lambda it: it.phrase("it was", timeline="day"),
            lambda it: it.similarity("america", "country", explain=True),
            lambda it: it.info().model_dump(include={"tokens", "sentences", "sources", "latest"}),
        ):
            assert ask(reader) == ask(expected)
    assert files_holding(folder, TRACES) == []


def test_a_kill_at_any_step_leaves_all_or_nothing_and_the_next_writer_purges(folder):
    outcomes = set()
    with Store(folder) as store:
        crashed = crashes(folder, lambda: store.forget(containing="quokkaton"))
    for each in crashed:
        with Reader(each) as reader:
            verify(reader)
            [count] = Corpus.of(reader).counts([("quokkaton",)])
        outcomes.add((count, bool(files_holding(each, TRACES))))
        Writer(each).close()
        assert bool(files_holding(each, TRACES)) == bool(count)
    assert outcomes == {(70, True), (0, True), (0, False)}


def test_an_index_that_was_begun_before_forgetting_is_not_saved(folder):
    with Reader(folder) as earlier:
        with Learner(folder, IngestSettings()) as learner:
            learner.forget(Selection.of(EVERYTHING, ("quokkaton",)))
            learner.commit()
        prepare_for_requests(earlier, index=True)
    assert files_holding(folder, TRACES) == []


def test_a_running_merge_does_not_bring_the_text_back(tmp_path):
    with Learner(tmp_path, IngestSettings()) as learner:
        for texts in [SECRET, "One.", "Two.", "Three."]:
            learner.add(replace(texts, time=None) if texts is SECRET else texts)
            learner.commit()
        assert learner.maintenance._running
        learner.forget(Selection.of(Scope(sources=("whistleblower",))))
        learner.commit()
        learner.finish()
    with Store(tmp_path) as store:
        assert_holds(store, ["One.", "Two.", "Three."])


def test_text_that_comes_later_is_kept_and_the_store_can_be_emptied(folder):
    with Store(folder) as store:
        store.forget(containing="quokkaton")
        store.add(SECRET.texts)
        assert_holds(store, [*sentences(300), *SECRET.texts], probes=10)
        store.forget(view={"until": "9999"})
        assert (store.info().tokens, store.info().accumulators, store.info().segments) == (0, 0, 0)
        assert store.neighbors("the").neighbors == []


@pytest.mark.parametrize(
    "what",
    [
        {},
        {"view": {}},
        {"view": {"source": None}},
        {"containing": " \u200b", "view": {"source": "a"}},
        {"containing": ""},
    ],
)
def test_a_request_that_names_nothing_forgets_nothing(tmp_path, what):
    with Store(learn(tmp_path, [[Texts(["Kept."], source="a")]])) as store:
        with pytest.raises(InputError):
            store.forget(**what)
        assert store.info().sentences == 1


def test_an_engine_never_forgets(folder):
    engine = Engine(folder, EngineSettings())
    with pytest.raises(ForbiddenError, match="token"):
        engine.reply(ForgetRequest(containing="quokkaton")).unwrap()
    engine.close()


def test_the_parses_of_a_text_go_with_it_even_if_its_phrase_was_not_parsed(tmp_path):
    lines = sentences(120)
    texts = [" ".join(lines[at : at + 3]) for at in range(0, 120, 3)]
    kept = [text for text in texts if "country" not in tokenize(text)]
    options = {"syntax_share": 0.5, "threshold": 5}
    with Store(learn(tmp_path / "all", [[Texts(texts)]], **options)) as store:
        assert store.forget(containing="country").texts == len(texts) - len(kept) > 3
    with (
        Reader(tmp_path / "all") as forgot,
        Reader(learn(tmp_path / "kept", [[Texts(kept)]], **options)) as fresh,
    ):
        verify(forgot)
        found, expected = (
            lookups.accumulators(Corpus.of(each), Model.SYNTAX, [("the",), (".",)]).sums.tolist()
            for each in (forgot, fresh)
        )
    assert found == expected


def test_format_1_text_is_forgotten_a_sentence_at_a_time(tmp_path):
    with Store(folder := unpack("format-1", tmp_path)) as store:
        before = store.info().sentences
        assert files_holding(folder, ["inflation"])
        removed = store.forget(containing="inflation")
        assert removed.texts == removed.sentences == before - store.info().sentences
    assert files_holding(folder, ["inflation"]) == []
    with Reader(folder) as reader:
        verify(reader)


def test_a_phrase_of_text_that_retention_dropped_loses_its_accumulators(tmp_path):
    batches = [[SECRET], *([Texts(sentences(600)[at::3])] for at in range(3))]
    with Store(learn(tmp_path, batches, retain_gb=0.0001)) as store:
        assert (store.phrase("quokkaton").count, store.phrase("quokkaton").examples) == (70, [])
        result = store.forget(containing="quokkaton")
        assert (result.texts, result.expired_tokens > 0) == (0, True)
        assert store.phrase("quokkaton").count == 0
    assert files_holding(tmp_path, ["quokkaton"]) == []
    with Reader(tmp_path) as reader:
        verify(reader)


def test_a_retraction_takes_back_one_whole_text_of_its_source(tmp_path):
    kept = [Texts(["Half a li", "Half a line", "Half a"], 1, "a"), Texts(["Half a li"], 3, "b")]
    folder = learn(tmp_path / "store", [kept, [Texts(["half a li"], 2, "a")]], threshold=1)
    with Learner(folder, IngestSettings()) as learner:
        learner.retract(Texts(["Half a li", "Never sent"], source="a"))
        learner.retract(Texts(["Half a"], 2, "a"))
        learner.commit()
        verify(learner.writer)
        with Reader(learn(tmp_path / "expected", [kept])) as expected:
            assert observed(Corpus.of(learner.writer)) == observed(Corpus.of(expected))


def test_the_command_says_how_much_and_asks(folder):
    command = [*STREAMER, "forget", "--store", folder, "--containing", "quokkaton", "--until", "1d"]
    for answer in ("", "n\n"):
        done = subprocess.run(command, input=answer, capture_output=True, text=True)
        assert (done.returncode, done.stdout.strip()) == (1, "")
        assert "would forget 70 texts (140 sentences" in done.stderr
    done = run(*command[len(STREAMER) :], "--json", input="y\n")
    assert json.loads(done.stdout)["texts"] == 70
    assert files_holding(folder, TRACES) == []


def test_example_sentences_can_be_turned_off(folder, monkeypatch):
    monkeypatch.setattr("streamer.rules.scorer._IN_DOUBT", (-1, 2))  # Each rule gets an example.
    with Store(folder) as store, Store(folder, engine=EngineSettings(no_examples=True)) as quiet:
        for view in (None, {"source": "whistleblower"}):
            assert store.phrase("quokkaton", view=view).examples
            assert quiet.phrase("quokkaton", view=view).examples == []
        assert store.rule("country -> nation").contexts
        assert quiet.rule("country -> nation").contexts == []
