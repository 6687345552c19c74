"""Gathers what comparing documents reveals: which to trust, who is who, and the best phrases."""

from collections.abc import Sequence
from functools import cache

from streamer.models.language_model.model import LanguageModel
from streamer.repair.consensus import Consensus
from streamer.repair.documents import Document
from streamer.repair.fluency import Fluency
from streamer.repair.people.frames import Frames
from streamer.repair.people.generation import find_people
from streamer.repair.people.references import References
from streamer.repair.phrases.selection import ConsensusSelector, MutualInformation, PhraseSelector
from streamer.repair.phrases.swaps import propose_swaps
from streamer.repair.request import Selector
from streamer.repair.rewriting import Replacement
from streamer.repair.versions import Draft
from streamer.similarity.evidence import Evidence


class Redundancy:
    def __init__(
        self,
        documents: Sequence[Document],
        evidence: Evidence,
        model: LanguageModel,
        frames: Frames,
    ) -> None:
        self.documents = documents
        self.evidence = evidence
        self.fluency = Fluency(model, evidence)
        self.consensus = Consensus(documents, self.fluency)
        self.profiles = find_people(documents, frames)
        self.references = References(self.profiles)
        self.selector = cache(self._selector)

    @property
    def warnings(self) -> list[str]:
        return [warning for document in self.documents for warning in document.warnings]

    def propose(self, draft: Draft, kind: Selector = Selector.CONSENSUS) -> list[Replacement]:
        """Proposes replacements for a draft, the best first."""
        return propose_swaps(draft, self.selector(kind), self.fluency)

    def _selector(self, kind: Selector) -> PhraseSelector:
        if kind is Selector.MUTUAL_INFORMATION:
            return MutualInformation(self.documents)
        return ConsensusSelector(self.documents, self.fluency)
