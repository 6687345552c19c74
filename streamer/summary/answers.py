"""Answers the `summarize` request."""

from streamer.compression.compressor import Compressor
from streamer.models.toolkit import Toolkit
from streamer.repair.documents import read_documents
from streamer.repair.repairer import Repairer
from streamer.similarity.evidence import Evidence
from streamer.summary.request import SummarizeRequest, SummarizeResult, TranslatedDocument
from streamer.summary.summarizer import write_summary


def summarize(request: SummarizeRequest, evidence: Evidence, toolkit: Toolkit) -> SummarizeResult:
    given = [
        each.translations if isinstance(each, TranslatedDocument) else each
        for each in request.documents
    ]
    with toolkit.parser.scope():
        redundancy = toolkit.shared(Repairer).study(read_documents(given, toolkit.parser), evidence)
        return write_summary(redundancy, request.max_words, toolkit.shared(Compressor))
