"""Answers the `summarize` request."""

import re

from streamer.compression.compressor import Compressor
from streamer.compression.length import count_words
from streamer.models.encoder import load_encoder
from streamer.models.entailment import load_entailment
from streamer.models.toolkit import Toolkit
from streamer.repair.documents import read_documents
from streamer.repair.repairer import Repairer
from streamer.similarity.evidence import Evidence
from streamer.summary.agreement.comparing import Comparer
from streamer.summary.disputes import CrossCheck
from streamer.summary.doubts import Doubts
from streamer.summary.request import SummarizeRequest, SummarizeResult, TranslatedDocument
from streamer.summary.statements import Reports
from streamer.summary.summarizer import write_summary
from streamer.summary.wording import DATELINE, Wording
from streamer.text.tokens import FOOTNOTE_MARKS

# A summary has no footnotes. A mark straight after a word stays: it may be an index or a power.
_NOTES = re.compile(rf"(?<=[.,;:!?\"”])(?:{FOOTNOTE_MARKS}|\[[a-z ]{{1,20}} needed])+")


def summarize(request: SummarizeRequest, evidence: Evidence, toolkit: Toolkit) -> SummarizeResult:
    documents = (
        each.translations if isinstance(each, TranslatedDocument) else each
        for each in request.documents
    )
    given = [_plain(each) if isinstance(each, str) else each for each in documents]
    with toolkit.parser.scope():
        redundancy = toolkit.shared(Repairer).study(read_documents(given, toolkit.parser), evidence)
        entailment = load_entailment(toolkit.settings.entailment)
        reports = Reports(redundancy, load_encoder(toolkit.settings.encoder))
        comparer = Comparer(entailment)
        check = CrossCheck(reports, comparer)
        doubts = Doubts(comparer, check)
        wording = Wording(redundancy, toolkit.shared(Compressor), entailment)
        sentences = write_summary(reports, check, doubts, wording, request.max_words)
    text = " ".join(each.text for each in sentences)
    return SummarizeResult(
        text=text,
        words=count_words(text),
        sentences=sentences,
        disagreements=[each.disagreement() for each in check.disputes],
        people=[
            each.person.model_copy(update={"reference": each.introduction})
            for each in redundancy.profiles
        ],
        warnings=[*redundancy.warnings, *([] if text else [_why_empty(check, request.max_words)])],
    )


def _plain(text: str) -> str:
    """Removes the footnote marks, and the dateline, which the parser takes for part of a name."""
    return DATELINE.sub("", _NOTES.sub("", text))


def _why_empty(check: CrossCheck, max_words: int) -> str:
    has_a_tie = any(not each.winner for each in check.disputes)
    subject = "undisputed sentence" if has_a_tie else "sentence"
    return f"No {subject} fits in {max_words} word{'s' * (max_words > 1)}."
