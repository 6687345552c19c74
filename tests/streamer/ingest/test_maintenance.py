import time
from threading import Event

import pytest

from storage.reader import Reader
from storage.segment import Segment
from streamer import IngestSettings, Store
from streamer.corpus.verify import verify
from streamer.errors import InputError
from streamer.ingest.learner import Learner
from streamer.text.tokens import tokenize
from tests import reference
from tests.corpus import sentences


def test_retention_by_size_forgets_rare_phrases_and_keeps_accumulators_whole(tmp_path):
    texts = ["A quokka was here first.", *sentences(3_000)]
    with Store(tmp_path, ingest=IngestSettings(batch_tokens=3_000, retain_gb=0.0003)) as store:
        store.add(texts)
    the = reference.contexts(map(tokenize, texts))["the",]
    with Store(tmp_path) as store:
        assert store.phrase("quokka").count == 0
        assert store.phrase("the").signature == reference.signature(the)
        assert 0 < store.info().retained_tokens < store.info().tokens / 2
    assert sum(path.stat().st_size for path in (tmp_path / "segments").iterdir()) <= 300_000
    with Reader(tmp_path) as reader:
        found = verify(reader)
    assert found.recomputed < found.accumulators


def test_retention_by_age_drops_old_segments(tmp_path, monkeypatch):
    with Store(tmp_path, ingest=IngestSettings(retain_days=1)) as store:
        store.add(["Old news."])
        tomorrow = time.time() + 90_000
        monkeypatch.setattr(time, "time", lambda: tomorrow)
        store.add(["Fresh news."])
        assert [store.phrase(word).count for word in ("old", "fresh", "news")] == [0, 1, 1]


@pytest.mark.parametrize("name", ["retain_gb", "retain_days"])
def test_a_limit_of_zero_is_refused(name):
    with pytest.raises(InputError, match=f"{name} must be more than 0. Leave it unset"):
        IngestSettings(**{name: 0})


def test_commits_go_on_during_a_merge_and_count_in_the_accumulators_that_it_starts(
    tmp_path, monkeypatch
):
    may_merge, merge = Event(), Segment.merge
    monkeypatch.setattr(Segment, "merge", lambda parts: may_merge.wait() and merge(parts))
    with Learner(tmp_path, IngestSettings(threshold=4)) as learner:
        try:
            for number in range(6):  # The fourth commit starts a merge.
                learner.add(f"The wombat dug hole {number}.")
                learner.commit()
            assert not learner.writer.has_accumulators("ngram", [b"wombat"]).any()
        finally:
            may_merge.set()
        learner.maintenance.finish_merge()
        assert learner.writer.accumulators("ngram", [b"wombat"], 256).counts.tolist() == [6]
        verify(learner.writer)


@pytest.mark.parametrize(("large", "expected"), [(1_000, True), (10, False)])
def test_the_threshold_grows_with_a_large_segment(tmp_path, monkeypatch, large, expected):
    monkeypatch.setattr("streamer.ingest.accumulation._LARGE_SEGMENT", large)
    with Learner(tmp_path, IngestSettings(threshold=4)) as learner:
        learner.add("wombat " * 5 + "the " * 15)
        learner.commit()
        found = learner.writer.has_accumulators("ngram", [b"wombat", b"the"])
    assert found.tolist() == [expected, True]
