"""Makes sure that a consumer group reads all of its topics' partitions."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from kafka import KafkaAdminClient, KafkaConsumer
from kafka.admin import MemberToRemove
from kafka.errors import RebalanceInProgressError

_CHECK_SECONDS = 4


@dataclass
class GroupWatch:
    """Detects partitions that no member of a consumer group reads, and forces a rebalance.

    Only a group's leader looks for new partitions, and it can miss them. For example, a static
    leader that restarts is handed its old assignment.
    """

    admin: KafkaAdminClient
    group: str
    instance: str
    topics: Sequence[str]
    _checked_at: float = 0.0
    _misses: int = 0

    def subscribe(self, consumer: KafkaConsumer, listener: object = None) -> None:
        consumer.subscribe(self.topics, listener=listener)
        # Fetch the partitions now, or the first assignment is made before they are known.
        for topic in self.topics:
            consumer.partitions_for_topic(topic)
        self._checked_at = time.monotonic()

    def check(self) -> None:
        """Forces a rebalance if a partition has gone unread for two checks in a row."""
        if time.monotonic() - self._checked_at < _CHECK_SECONDS:
            return
        self._checked_at = time.monotonic()
        self._misses = self._misses + 1 if self._has_unread_partitions() else 0
        if self._misses > 1:
            self.leave()
            raise RebalanceInProgressError("a partition was assigned to no node")

    def leave(self) -> None:
        """Removes this static member from the group, so its partitions move without a timeout."""
        self.admin.remove_group_members(
            self.group, [MemberToRemove(group_instance_id=self.instance)]
        )

    def _has_unread_partitions(self) -> bool:
        group = self.admin.describe_groups([self.group])[self.group]
        if group["group_state"] != "Stable":
            return False
        assigned = {
            (topic["topic"], partition)
            for member in group["members"]
            for topic in (member["member_assignment"] or {}).get("assigned_partitions", ())
            for partition in topic["partitions"]
        }
        return any(
            (topic["name"], partition["partition_index"]) not in assigned
            for topic in self.admin.describe_topics(list(self.topics))
            for partition in topic["partitions"]
        )
