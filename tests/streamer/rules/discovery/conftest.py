import shutil

import pytest

from streamer import Store
from tests.streamer.rules.discovery.planted import records


@pytest.fixture(scope="session")
def planted_folder(tmp_path_factory):
    with Store(folder := tmp_path_factory.mktemp("planted") / "store") as store:
        store.add(records())
        store.neighbors("we")
    return folder


@pytest.fixture
def folder(planted_folder, tmp_path):
    """A copy of the planted store, for a test that writes."""
    return shutil.copytree(planted_folder, tmp_path / "store")


@pytest.fixture(scope="module")
def store(planted_folder):
    with Store(planted_folder) as opened:
        yield opened
