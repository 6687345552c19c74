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

    def assignor(self) -> type[RangePartitionAssignor]:
        """Returns the strategy with which a node of this standing joins the consumer group."""
        announced = bytes(astuple(self))

        class BestStandingAssignor(RangePartitionAssignor):  # type: ignore[misc]
            @classmethod
            def metadata(cls, topics: Any) -> Any:
                return ConsumerProtocolSubscription(cls.version, list(topics), announced)

            @classmethod
            def assign(cls, cluster: Any, members: list[Any]) -> dict[str, Any]:
                best = min(map(_announced, members))
                chosen = [member for member in members if _announced(member) == best]
                nothing = ConsumerProtocolAssignment(cls.version, [], b"")
                idle = {member.member_id: nothing for member in members}
                return idle | dict(super().assign(cluster, chosen))

        return BestStandingAssignor


def _announced(member: Any) -> bytes:
    return bytes(member.metadata.user_data or b"")
