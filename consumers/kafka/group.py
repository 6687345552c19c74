"""Makes sure that a node is in its consumer group, and that the group reads every partition."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer
from kafka.admin import MemberToRemove
from kafka.errors import (
    FencedInstanceIdError,
    GroupIdNotFoundError,
    KafkaError,
    RebalanceInProgressError,
    UnknownMemberIdError,
)

from consumers.kafka.waiting import within

_CHECK_SECONDS = 4
_METADATA_SECONDS = 10


class GroupWatch:
    """Detects the faults of a consumer group that kafka-python passes over in silence.

    It only logs a heartbeat that is fenced or denied. And only a group's leader looks for new
    partitions, which it misses if it restarts and is handed its old assignment.
    """

    def __init__(
        self, admin: KafkaAdminClient, consumer: KafkaConsumer, topics: Sequence[str]
    ) -> None:
        self._admin, self._consumer, self._topics = admin, consumer, list(topics)
        self._group = consumer.config["group_id"]
        self._instance = consumer.config["group_instance_id"]
        self._checked_at = 0.0
        self._suspect = False

    def subscribe(self, listener: object) -> None:
        self._consumer.subscribe(self._topics, listener=listener)
        # Fetch the partitions now, or the first assignment is made before they are known.
        for topic in self._topics:
            within(_METADATA_SECONDS, self._consumer.partitions_for_topic, topic)
        self._checked_at = time.monotonic()

    def check(self) -> None:
        """Raises a fault that two checks in a row have found, and forces a rebalance."""
        if time.monotonic() - self._checked_at < _CHECK_SECONDS:
            return
        fault = self._fault()
        if fault and self._suspect:
            self.leave()
            raise fault
        self._checked_at, self._suspect = time.monotonic(), fault is not None

    def leave(self) -> None:
        """Removes this static member from the group, so its partitions move without a timeout."""
        with suppress(UnknownMemberIdError, GroupIdNotFoundError):
            member = MemberToRemove(group_instance_id=self._instance)
            self._admin.remove_group_members(self._group, [member])

    def _fault(self) -> KafkaError | None:
        group = self._admin.describe_groups([self._group])[self._group]
        if group["error"]:
            return KafkaError(f"the group {self._group}: {group['error']}")
        if group["group_state"] not in ("Stable", "Empty"):
            return None
        holders = {each["group_instance_id"]: each["member_id"] for each in group["members"]}
        if self._instance not in holders:
            return UnknownMemberIdError(f"this node was dropped from the group {self._group}")
        if holders[self._instance] != self._consumer.group_metadata().member_id:
            return FencedInstanceIdError(f"this node's place in the group {self._group} was taken")
        if self._has_unread_partitions(group["members"]):
            return RebalanceInProgressError("a partition was assigned to no node")
        return None

    def _has_unread_partitions(self, members: list[dict[str, Any]]) -> bool:
        assigned = {
            (topic["topic"], partition)
            for member in members
            for topic in (member["member_assignment"] or {}).get("assigned_partitions", ())
            for partition in topic["partitions"]
        }
        return any(
            (topic["name"], partition["partition_index"]) not in assigned
            for topic in self._admin.describe_topics(self._topics)
            for partition in topic["partitions"]
        )
