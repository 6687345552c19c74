"""Gives the requests topic to those nodes whose answers are the most complete."""

from dataclasses import astuple, dataclass
from typing import Any

from kafka.coordinator.assignors.range import RangePartitionAssignor
from kafka.protocol.consumer.metadata import (
    ConsumerProtocolAssignment,
    ConsumerProtocolSubscription,
)


@dataclass(frozen=True)
class Standing:
    """Says what a node's answers lack, with the worst first. Less is better."""

    store_down: bool = False
    behind: bool = False
    lacking_magnitude: int = 0  # This is a number of bits, so that it seldom changes.


class StandingAssignor(RangePartitionAssignor):  # type: ignore[misc]
    """Announces a node's standing when it joins the group, and shares out among the best."""

    def __init__(self, standing: Standing) -> None:
        self.standing = standing

    def metadata(self, topics: Any) -> Any:
        announced = bytes(astuple(self.standing))
        return ConsumerProtocolSubscription(self.version, list(topics), announced)

    def assign(self, cluster: Any, members: list[Any]) -> dict[str, Any]:
        best = min(map(_announced, members))
        chosen = [member for member in members if _announced(member) == best]
        nothing = ConsumerProtocolAssignment(self.version, [], b"")
        idle = {member.member_id: nothing for member in members}
        return idle | dict(super().assign(cluster, chosen))


def _announced(member: Any) -> bytes:
    return bytes(member.metadata.user_data or b"")
