import pytest

from streamer import Store
from streamer.rules.discovery import judging, search
from streamer.rules.discovery.search import all_pairs, update_table
from streamer.rules.discovery.table import FILE, Table
from streamer.similarity import snapshot
from tests.corpus import files_holding
from tests.streamer.rules.discovery.planted import found, notes


def update(store, seconds=float("inf")):
    evidence = store.evidence()
    return update_table(evidence, Table.of(evidence), seconds)


@pytest.fixture
def judged(monkeypatch):
    """Lists the trials that the judge is asked about."""
    trials, judge = [], judging.judge_trials
    monkeypatch.setattr(judging, "judge_trials", lambda some: trials.extend(some) or judge(some))
    return trials


def test_the_table_gives_the_same_answers_without_the_judge(folder, judged):
    with Store(folder) as store:
        before = store.paraphrases("doctors")
        assert judged
        table = update(store)
        judged.clear()
        assert store.paraphrases("doctors") == before
        assert update(store).findings == table.findings
        assert judged == []
        assert table.size == len(all_pairs(store.evidence(), table)) > 5
    assert (folder / snapshot.FILE).exists()


def test_turns_add_up_to_the_whole_table(folder, monkeypatch):
    monkeypatch.setattr(search, "_JUDGED_AT_ONCE", 8)
    with Store(folder) as store:
        whole = update(store)
        (folder / FILE).write_bytes(b'{"findings": {"damaged')
        turns = [update(store, 0)]
        while turns[-1].pending:
            turns.append(update(store, 0))
    assert len(turns) > 1
    assert turns[-1].findings == whole.findings


def test_a_pair_is_judged_again_when_its_evidence_has_grown(folder, judged):
    with Store(folder) as store:
        update(store)
        judged.clear()
        store.add(each for each in notes() if "physicians" in each)
        assert "doctors" in found(store, "physicians")
        assert ("doctors",) in [each.source for each in judged]


def test_forgetting_drops_a_pair_and_leaves_no_trace(folder):
    traces = ["physicians", "dredging"]
    with Store(folder) as store:
        stale = update(store)
        assert folder / FILE in files_holding(folder, traces)
        store.forget(view={"source": "notes"})
        stale.save(folder)  # as a writer would that began before
        assert files_holding(folder, traces) == []
        assert found(store, "HDA") == found(store, "doctors") == {}
        assert update(store).findings
    assert files_holding(folder, traces) == []
