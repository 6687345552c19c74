import pytest

from streamer.repair.repairer import Repairer
from streamer.repair.request import RepairRequest
from streamer.similarity.evidence import Evidence
from streamer.summary import answers
from streamer.summary.request import SummarizeRequest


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


@pytest.fixture
def summarize(toolkit):
    def ask(*documents, max_words=100):
        request = SummarizeRequest(documents=documents, max_words=max_words)
        return answers.summarize(request, Evidence(), toolkit)

    return ask
