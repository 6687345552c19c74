"""Answers `repair` and `summarize`."""

from streamer.compression.compressor import Compressor
from streamer.errors import InputError
from streamer.evidence import Evidence
from streamer.repair.documents import Document, read_documents
from streamer.repair.people.frames import Frames
from streamer.repair.redundancy import Redundancy
from streamer.repair.request import (
    RepairRequest,
    RepairResult,
    SummarizeRequest,
    SummarizeResult,
    TranslatedDocument,
)
from streamer.repair.summary.summarizer import summarize
from streamer.repair.translation import repair
from streamer.settings import EngineSettings
from streamer.text.parser import Parser


class Repairer:
    """Call its methods inside `parser.scope()`."""

    def __init__(self, parser: Parser, settings: EngineSettings, compressor: Compressor) -> None:
        self._parser = parser
        self._compressor = compressor
        self.frames = Frames.load(settings.frames)

    def repair(self, request: RepairRequest, evidence: Evidence) -> RepairResult:
        if request.base is not None and request.base not in request.translations:
            names = ", ".join(request.translations)
            raise InputError(f"The base, {request.base}, is none of the translations: {names}.")
        documents = read_documents([request.translations], self._parser)
        return repair(self.study(documents, evidence), request.base, request.selector)

    def summarize(self, request: SummarizeRequest, evidence: Evidence) -> SummarizeResult:
        given = [
            each.translations if isinstance(each, TranslatedDocument) else each
            for each in request.documents
        ]
        redundancy = self.study(read_documents(given, self._parser), evidence)
        return summarize(redundancy, request.max_words, self._compressor)

    def study(self, documents: list[Document], evidence: Evidence) -> Redundancy:
        if not any(document.names for document in documents):
            causes = [warning for document in documents for warning in document.warnings]
            raise InputError(" ".join(["There is no English text to work on.", *causes[:10]]))
        return Redundancy(documents, evidence, self._compressor.language_model, self.frames)
