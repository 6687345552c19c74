"""Refuses topics whose settings would make the service lose or repeat text."""

from kafka import KafkaAdminClient

from consumers.kafka import clients
from consumers.settings import KafkaSettings
from streamer.errors import InputError

_KEYLESS = "takes no message without a key, and drops all but the last of each key"
_POLICIES = {
    clients.LEDGER: ("compact", "lets the ledger's entries expire, so text would be counted twice"),
    clients.BOOKMARKS: ("compact", "lets bookmarks expire, so files would be sent twice"),
    clients.SENTENCES: ("delete", _KEYLESS),
    clients.REQUESTS: ("delete", _KEYLESS),
    clients.REPLIES: ("delete", _KEYLESS),
    clients.RECEIPTS: ("delete", _KEYLESS),
}


def require_cleanup_policy(admin: KafkaAdminClient, settings: KafkaSettings, name: str) -> None:
    topic, (wanted, harm) = settings.topic(name), _POLICIES[name]
    if (found := clients.topic_setting(admin, topic, "cleanup.policy")) != wanted:
        raise InputError(
            f"The topic {topic} has cleanup.policy={found}, which {harm}. "
            f"Set cleanup.policy={wanted} on it."
        )
