import pytest

from streamer.repair.repairer import Repairer
from streamer.repair.request import RepairRequest
from streamer.similarity.evidence import Evidence


@pytest.fixture(scope="session")
def repairer(toolkit):
    return toolkit.shared(Repairer)


@pytest.fixture
def repair(repairer):
    """Takes each translation as a list of sentences, or as its only one."""

    def ask(base=None, selector="consensus", **translations):
        listed = {k: [each] if isinstance(each, str) else each for k, each in translations.items()}
        request = RepairRequest(translations=listed, base=base, selector=selector)
        return repairer.repair(request, Evidence())

    return ask
