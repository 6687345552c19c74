import pytest

from streamer.similarity.evidence import Evidence
from streamer.summary import answers
from streamer.summary.request import SummarizeRequest


@pytest.fixture
def summarize(toolkit):
    def ask(*documents, max_words=100):
        request = SummarizeRequest(documents=documents, max_words=max_words)
        return answers.summarize(request, Evidence(), toolkit)

    return ask
