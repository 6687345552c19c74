"""Answers the `repair` request."""

from streamer.models.toolkit import Toolkit
from streamer.repair.repairer import Repairer
from streamer.repair.request import RepairRequest, RepairResult
from streamer.similarity.evidence import Evidence


def repair(request: RepairRequest, evidence: Evidence, toolkit: Toolkit) -> RepairResult:
    with toolkit.parser.scope():
        return toolkit.shared(Repairer).repair(request, evidence)
