from hypothesis import given
from hypothesis import strategies as st

from streamer.ingest.coverage import Coverage

SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(0, 6)).map(lambda s: (s[0], sum(s))))


def offsets(spans):
    return {offset for start, end in spans for offset in range(start, end)}


@given(SPANS, SPANS)
def test_coverage_behaves_as_a_set_of_offsets(ours, theirs):
    first, second = (Coverage() | Coverage(spans={"p": spans}) for spans in (ours, theirs))
    assert offsets((first | second).spans["p"]) == offsets(ours) | offsets(theirs)
    assert offsets(first.without(second).get("p", [])) == offsets(ours) - offsets(theirs)
    assert first.overlaps(second) == bool(offsets(ours) & offsets(theirs))
