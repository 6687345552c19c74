import pytest

from streamer.compression.compressor import Compressor
from streamer.evidence import Evidence
from streamer.repair.repairer import Repairer
from streamer.repair.request import RepairRequest, SummarizeRequest
from streamer.settings import EngineSettings


@pytest.fixture(scope="session")
def repairer(parser):
    settings = EngineSettings()
    return Repairer(parser, settings, Compressor(parser, settings))


@pytest.fixture
def repair(repairer):
    """Takes each translation as a list of sentences, or as its only one."""

    def ask(base=None, selector="consensus", **translations):
        listed = {k: [each] if isinstance(each, str) else each for k, each in translations.items()}
        request = RepairRequest(translations=listed, base=base, selector=selector)
        return repairer.repair(request, Evidence())

    return ask


@pytest.fixture
def summarize(repairer):
    def ask(*documents, max_words=100):
        request = SummarizeRequest(documents=documents, max_words=max_words)
        return repairer.summarize(request, Evidence())

    return ask
