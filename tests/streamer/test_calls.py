import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from storage.errors import StoreError
from streamer import Store
from streamer.errors import InputError
from streamer.records import Failure

FIRSTS, SECONDS = ["tax", "peace", "our nation"], ["taxes", "war", "our country"]


@pytest.fixture(scope="module")
def store(speeches_store):
    with Store(speeches_store) as opened:
        yield opened


@pytest.mark.parametrize("column", [list, tuple, iter, np.array, pd.Series, pa.array])
def test_lists_of_any_kind_give_the_results_of_their_items(store, column):
    expected = [store.similarity(a, b, model="ppmi") for a, b in zip(FIRSTS, SECONDS, strict=True)]
    assert store.similarity(column(FIRSTS), column(SECONDS), model="ppmi") == expected
    assert store.similarity("tax", b=column(SECONDS), model="ppmi")[0] == expected[0]
    assert store.phrase(column([])) == []


def test_a_bad_item_gets_a_failure_and_a_warning_and_the_others_their_results(store):
    with pytest.warns(UserWarning, match="3 of 4 inputs got a Failure. The first is at 0") as said:
        results = store.phrase([None, "tax", "", float("nan")])
    assert said[0].filename == __file__
    assert [type(each) is Failure for each in results] == [True, False, True, True]
    frame = results.to_frame()
    assert frame["error.code"].notna().tolist() == [True, False, True, True]
    assert frame["count"][1] == store.phrase("tax").count


def test_a_mistake_that_is_not_one_item_is_raised(store):
    with pytest.raises(InputError, match="a and b: the lists should be equally long"):
        store.similarity(FIRSTS, SECONDS[1:])
    with pytest.raises(InputError, match="a and b: the Series have different indexes"):
        store.similarity(pd.Series(FIRSTS), pd.Series(SECONDS).sort_values())
    with pytest.raises(InputError, match="model"):
        store.similarity(FIRSTS, SECONDS, model="guess")
    with pytest.raises(InputError, match="one column"):
        store.phrase(pd.DataFrame({"phrase": FIRSTS}))
    with pytest.raises(StoreError):
        Store().phrase(FIRSTS)


def test_a_frame_has_flat_columns_and_the_index_of_its_input(store):
    pairs = pd.DataFrame({"a": FIRSTS, "b": SECONDS}, index=[7, 2, 5])
    pairs["score"] = store.similarity(pairs.a, pairs.b, model="ppmi").to_frame()["scores.ppmi"]
    assert pairs.score[2] == store.similarity("peace", "war", model="ppmi").score

    results = store.neighbors(pairs.a, k=2, model="ppmi")
    frame = results.to_frame("neighbors")
    assert frame.index.tolist() == [7, 7, 2, 2, 5, 5]
    assert frame.loc[2, "neighbors.phrase"].tolist() == [it.phrase for it in results[1].neighbors]
    assert frame.loc[2, "phrase"].tolist() == ["peace"] * 2
    with pytest.raises(InputError, match="no list named count"):
        results.to_frame("count")


def test_pandas_takes_any_list_of_records_as_it_is(store):
    frame = pd.DataFrame(store.neighbors("tax", k=3, model="ppmi").neighbors)
    assert (frame.shape[0], frame.score.dtype, frame["count"].dtype) == (3, float, int)
    assert pd.DataFrame(store.phrase(FIRSTS)).phrase.tolist() == FIRSTS
