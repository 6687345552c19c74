import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def toolkit():
    from streamer.models.toolkit import Toolkit

    return Toolkit()


@pytest.fixture(scope="session")
def parser(toolkit):
    return toolkit.parser


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    from tests.broker import Broker

    with Broker(tmp_path_factory.mktemp("broker"), secure=True) as running:
        yield running


@pytest.fixture
def service(tmp_path):
    """Makes services, each with a store of its own, and kills them after the test."""
    from tests.service import Service

    made = []

    def make(*options, **settings):
        made.append(Service(tmp_path / f"store-{len(made)}", *options, **settings))
        return made[-1]

    yield make
    for each in made:
        each.kill()


@pytest.fixture
def topics(broker):
    from tests.topics import Topics

    with Topics(broker) as made:
        yield made


@pytest.fixture(scope="session")
def speeches_store(tmp_path_factory):
    """The folder of a store of 20,000 real sentences. Tests only read it."""
    from streamer import IngestSettings, Store
    from tests.corpus import sentences

    folder = tmp_path_factory.mktemp("speeches") / "store"
    with Store(folder, ingest=IngestSettings(batch_tokens=150_000)) as store:
        store.add(sentences(20_000))
    return folder
