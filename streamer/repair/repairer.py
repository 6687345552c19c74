"""Studies a set of documents, and repairs a translation from what they agree on."""

from streamer.errors import InputError
from streamer.models.toolkit import Toolkit
from streamer.repair.documents import Document, read_documents
from streamer.repair.people.frames import Frames
from streamer.repair.redundancy import Redundancy
from streamer.repair.request import (
    RepairRequest,
    RepairResult,
)
from streamer.repair.translation import repair
from streamer.similarity.evidence import Evidence


class Repairer:
    """Answers repair requests. Its methods must be called inside `parser.scope()`."""

    def __init__(self, toolkit: Toolkit) -> None:
        self._parser = toolkit.parser
        self._language_model = toolkit.language_model
        self.frames = Frames.load(toolkit.settings.frames)

    def repair(self, request: RepairRequest, evidence: Evidence) -> RepairResult:
        if request.base is not None and request.base not in request.translations:
            names = ", ".join(request.translations)
            raise InputError(f"The base, {request.base}, is none of the translations: {names}.")
        documents = read_documents([request.translations], self._parser)
        return repair(self.study(documents, evidence), request.base, request.selector)

    def study(self, documents: list[Document], evidence: Evidence) -> Redundancy:
        if not any(document.names for document in documents):
            causes = [warning for document in documents for warning in document.warnings]
            raise InputError(" ".join(["There is no English text to work on.", *causes[:10]]))
        return Redundancy(documents, evidence, self._language_model, self.frames)
