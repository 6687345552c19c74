"""A fresh set of Streamer's topics, and plain Kafka clients on them."""

from contextlib import closing
from uuid import uuid4

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition

from consumers.kafka.clients import SENTENCES, create_topics
from consumers.settings import KafkaSettings
from tests.service import until


class Topics:
    def __init__(self, broker, partitions=3):
        self.address, self.prefix = broker.address, f"t{uuid4().hex[:8]}"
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

    def send(self, values, topic=SENTENCES, partition=None, **config):
        with self.producer(**config) as producer:
            name = self.settings.topic(topic)
            count = len(producer.partitions_for(name))
            sent = [
                producer.send(
                    name,
                    value.encode() if isinstance(value, str) else value,
                    key=b"%d" % number,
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

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.admin.close()
