"""Answers the `summarize` request."""

import re

from streamer.compression.compressor import Compressor
from streamer.models.toolkit import Toolkit
from streamer.repair.documents import read_documents
from streamer.repair.repairer import Repairer
from streamer.similarity.evidence import Evidence
from streamer.summary.request import SummarizeRequest, SummarizeResult, TranslatedDocument
from streamer.summary.summarizer import write_summary
from streamer.text.tokens import FOOTNOTE_MARKS

# A summary has no footnotes. A mark straight after a word stays: it may be an index or a power.
_NOTES = re.compile(rf"(?<=[.,;:!?\"”])(?:{FOOTNOTE_MARKS}|\[[a-z ]{{1,20}} needed])+")


def summarize(request: SummarizeRequest, evidence: Evidence, toolkit: Toolkit) -> SummarizeResult:
    documents = (
        each.translations if isinstance(each, TranslatedDocument) else each
        for each in request.documents
    )
    given = [_NOTES.sub("", each) if isinstance(each, str) else each for each in documents]
    with toolkit.parser.scope():
        redundancy = toolkit.shared(Repairer).study(read_documents(given, toolkit.parser), evidence)
        return write_summary(redundancy, request.max_words, toolkit.shared(Compressor))
