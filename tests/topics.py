"""A fresh set of Streamer's topics, and plain Kafka clients on them."""

import json
from contextlib import closing
from uuid import uuid4

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import (
    ACL,
    ACLFilter,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourceType,
)

from consumers.kafka.clients import SENTENCES, create_topics
from consumers.settings import KafkaSettings
from tests.broker import LIMITED_USER
from tests.service import until


class Topics:
    def __init__(self, broker, partitions=3, prefix="t"):
        self.address, self.prefix = broker.address, f"{prefix}{uuid4().hex[:8]}"
        self.settings = KafkaSettings(
            brokers=self.address, topic_prefix=self.prefix, partitions=partitions
        )
        self.options = ["--brokers", self.address, "--topic-prefix", self.prefix]
        self.sentences = self.settings.topic(SENTENCES)
        self.admin = KafkaAdminClient(bootstrap_servers=self.address)
        self.create()

    def create(self):
        create_topics(self.admin, self.settings, [SENTENCES])

    def producer(self, **config):
        config = {"max_request_size": 8 << 20, "linger_ms": 5} | config
        return closing(KafkaProducer(bootstrap_servers=self.address, **config))

    def send(self, values, topic=SENTENCES, partition=None, headers=None, **config):
        with self.producer(**config) as producer:
            name = self.settings.topic(topic)
            count = len(producer.partitions_for(name))
            sent = [
                producer.send(
                    name,
                    value.encode() if isinstance(value, str) else value,
                    key=b"%d" % number,
                    headers=headers,
                    partition=number % count if partition is None else partition,
                )
                for number, value in enumerate(values)
            ]
            for each in sent:
                each.get()

    def read(self, topic, count):
        """Waits for that many committed records, and gives all that came."""
        name, records = self.settings.topic(topic), []
        config = {"auto_offset_reset": "earliest", "isolation_level": "read_committed"}
        with closing(KafkaConsumer(bootstrap_servers=self.address, **config)) as consumer:
            consumer.assign(
                [TopicPartition(name, each) for each in consumer.partitions_for_topic(name)]
            )

            def poll():
                polled = [each for batch in consumer.poll(300).values() for each in batch]
                records.extend(polled)
                return not polled and len(records) >= count

            until(poll)
        return records

    def ask(self, requests):
        """Sends requests, and gives the first reply to each, in the order in which they came."""
        ids = [uuid4().hex for _ in requests]
        self.send(
            [json.dumps(each | {"id": id}) for each, id in zip(requests, ids, strict=True)],
            "requests",
        )
        return self.replies(ids)

    def replies(self, ids):
        def first_replies():
            replies = {}
            for record in sorted(self.read("replies", 0), key=lambda each: each.timestamp):
                if isinstance(reply := json.loads(record.value), dict) and reply["id"] in ids:
                    replies.setdefault(reply["id"], reply)
            return len(replies) == len(ids) and list(replies.values())

        return until(first_replies)

    def permit(self, kind, name, *operations, permission="ALLOW", pattern="LITERAL"):
        """Adds ACLs for the limited user, and gives a function that removes them."""
        user = f"User:{LIMITED_USER}"
        resource = ResourcePattern(ResourceType[kind], name, ACLResourcePatternType[pattern])
        rules = [
            (user, "*", ACLOperation[each], ACLPermissionType[permission], resource)
            for each in operations
        ]
        assert not self.admin.create_acls([ACL(*rule) for rule in rules])["failed"]
        return lambda: self.admin.delete_acls([ACLFilter(*rule) for rule in rules])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.admin.close()
