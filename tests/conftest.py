import json
import os
import shutil
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from streamer.ingest.processes import ONE_THREAD
from tests.sharing import TIMEOUT, locked

# The workers already fill the cores, so BLAS threads would only spin.
os.environ.update(ONE_THREAD)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SERVER_FIXTURES = {"broker", "own_broker", "service", "module_service", "console_service"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks each test by the fixtures that it uses, directly or through other fixtures."""
    for item in items:
        if SERVER_FIXTURES.intersection(item.fixturenames):
            item.add_marker("server")
        # One worker runs these in order, so that their fixture is built once.
        definitions = item._fixtureinfo.name2fixturedefs.values()
        scopes = {overrides[-1].scope for overrides in definitions}
        if "package" in scopes:
            item.add_marker(pytest.mark.xdist_group(item.module.__package__))
        elif "module" in scopes:
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))
    # Slow tests start first, so that none is left running alone at the end.
    items.sort(key=lambda item: not any(map(item.get_closest_marker, ("server", "installs"))))


@pytest.fixture(scope="session")
def shared_folder(request, tmp_path_factory):
    """A temporary folder that all workers of this run have in common."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if hasattr(request.config, "workerinput") else own


@pytest.fixture(scope="session")
def toolkit():
    from streamer.models.toolkit import Toolkit

    return Toolkit()


@pytest.fixture(scope="session")
def parser(toolkit):
    return toolkit.parser


@pytest.fixture(scope="session")
def broker(shared_folder, tmp_path_factory):
    """The addresses and the certificate of the broker that all workers share.

    The first worker to ask starts it, and stops it once the others have finished with it.
    """
    from tests.broker import Broker

    record, users = shared_folder / "broker.json", shared_folder / "broker-users.lock"
    with ExitStack() as owner:
        with locked(users, shared=True):
            with locked(shared_folder / "broker.lock"):
                if is_owner := not record.exists():
                    folder = tmp_path_factory.mktemp("broker")
                    running = owner.enter_context(Broker(folder, secure=True))
                    names = "address", "secure_address", "certificate"
                    record.write_text(json.dumps({n: str(getattr(running, n)) for n in names}))
            yield SimpleNamespace(**json.loads(record.read_text()))
        if is_owner:
            with locked(users):
                record.unlink()


@pytest.fixture
def own_broker(tmp_path_factory):
    """A broker that the test may stop and start."""
    from tests.broker import Broker

    with Broker(tmp_path_factory.mktemp("broker"), secure=True) as running:
        yield running


@pytest.fixture
def topics(broker):
    from tests.topics import Topics

    with Topics(broker) as made:
        yield made


@pytest.fixture
def consumer(tmp_path, topics):
    """Makes sentence consumers on `topics`, each in a thread and with a store of its own."""
    from tests.consumer import Consumer

    made = []

    def make(folder=None, **settings):
        made.append(
            Consumer(folder or tmp_path / f"store-{len(made)}", topics.settings, **settings)
        )
        return made[-1]

    yield make
    for each in made:
        each.stop()


@contextmanager
def service_maker(folder):
    from streamer.models.encoder import MINILM
    from tests.service import Service

    MINILM.locate()  # A service would start without the encoder if its download were slow.
    made = []

    def make(*options, **settings):
        store = folder / f"store-{len(made)}"
        made.append(Service(store, "--deadline", TIMEOUT, *options, **settings))
        return made[-1]

    try:
        yield make
    finally:
        for each in made:
            each.kill()


@pytest.fixture
def service(tmp_path):
    """Makes services, each with a store of its own, and kills them after the test."""
    with service_maker(tmp_path) as make:
        yield make


@pytest.fixture(scope="module")
def module_service(tmp_path_factory):
    """Makes services that the tests of one file share, and kills them after the last."""
    with service_maker(tmp_path_factory.mktemp("services")) as make:
        yield make


@pytest.fixture(scope="session")
def speeches_store(shared_folder):
    """The folder of a store of 20,000 real sentences, which all workers share and only read."""
    from streamer import IngestSettings, Store
    from tests.corpus import sentences

    folder, draft = shared_folder / "speeches", shared_folder / "speeches-draft"
    with locked(shared_folder / "speeches.lock"):
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            with Store(draft, ingest=IngestSettings(batch_tokens=150_000)) as store:
                store.add(sentences(20_000))
                store.neighbors("america")  # This saves the basis and the index for all readers.
            draft.rename(folder)
    return folder
