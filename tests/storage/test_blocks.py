from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from storage.blocks import blocks, blocks_within, slices

ITEMS = st.lists(st.integers(1, 12))


@given(ITEMS, st.integers(1, 5))
def test_blocks_and_slices_cut_alike_and_lose_nothing(items, size):
    cut = list(blocks(items, size))
    assert cut == [items[each] for each in slices(len(items), size)]
    assert [item for block in cut for item in block] == items


@given(ITEMS)
def test_a_block_is_as_full_as_its_room_allows(items):
    cut = list(blocks_within(items, 10, size_of=int))
    assert [item for block in cut for item in block] == items
    assert all(sum(block) <= 10 or len(block) == 1 for block in cut)
    assert all(sum(block) + after[0] > 10 for block, after in pairwise(cut))
