import pytest

from streamer import Store
from tests.streamer.trends.planted import halves, planted, records


def _store(folder, texts):
    with Store(folder) as store:
        store.add(records(*texts))
        yield store


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    yield from _store(tmp_path_factory.mktemp("planted"), planted())


@pytest.fixture(scope="package")
def unplanted(tmp_path_factory):
    yield from _store(tmp_path_factory.mktemp("unplanted"), halves())
