"""One connection of the sentence consumer to Kafka, and the transactions made in it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from kafka import OffsetAndMetadata, TopicPartition

from consumers.kafka import clients
from consumers.kafka.dead_letters import DeadLetter
from consumers.kafka.intake import Refusal
from consumers.kafka.ledger import Ledger
from consumers.kafka.membership import Membership
from consumers.kafka.topics import Topics
from consumers.settings import ServiceSettings
from streamer.errors import InputError
from streamer.ingest.coverage import Coverage
from streamer.ingest.learner import Learner

_TOPICS = (
    clients.SENTENCES,
    clients.REQUESTS,
    clients.REPLIES,
    clients.DEAD_LETTERS,
    clients.LEDGER,
)


class Session:
    """Its clients are closed by the stack."""

    def __init__(
        self,
        stack: ExitStack,
        learner: Learner,
        settings: ServiceSettings,
        url: str,
        stopping: Callable[[], bool],
    ) -> None:
        self._settings, self._stopping = settings, stopping
        kafka, options = settings.kafka, settings.consumer
        self.admin = admin = stack.enter_context(clients.open_admin(kafka))
        clients.create_topics(admin, kafka, _TOPICS)
        self._largest_letter = clients.largest_value(admin, kafka.topic(clients.DEAD_LETTERS))
        names = dict.fromkeys([kafka.topic(clients.SENTENCES), *options.topic])
        self.topics = Topics(admin, list(names), accept_gaps=options.accept_gaps)

        self._producer = stack.enter_context(
            clients.open_producer(
                kafka, transactional_id=learner.writer.manifest.id, transaction_timeout_ms=15_000
            )
        )
        self._producer.init_transactions()  # ends any transaction of an earlier run
        self._reader = stack.enter_context(clients.open_consumer(kafka, fetch_max_wait_ms=20))
        ledger = Ledger(self._reader, kafka.topic(clients.LEDGER))
        self.member = Membership(learner, ledger, options.cluster, url)

    def register(self) -> None:
        """Settles what a crash left open, and enters the store in the ledger."""
        member = self.member
        self.read_ledger()
        if self._settings.consumer.replace and member.store not in member.ledger.entries:
            raise InputError(f"The ledger knows no store {member.store} to replace.")
        member.require_standing()
        member.settle_pending()
        self.topics.require_same(member.claimed)
        self.claim(member.claimed | self.topics.starts(self._reader, member.claimed_by_all))
        self.read_ledger()

    def read_ledger(self) -> None:
        self.member.ledger.catch_up(self.admin, self._stopping)

    def claim(
        self,
        coverage: Coverage,
        refusals: Iterable[Refusal] = (),
        positions: Mapping[TopicPartition, int] | None = None,
        generation: object = None,
    ) -> None:
        """One transaction. With positions, it fails if the group has left that generation."""
        kafka, producer, entry = self._settings.kafka, self._producer, self.member.entry(coverage)
        producer.begin_transaction()
        # The entry goes first, so that a partition's next owner finds it and waits for its fate.
        topic, value = kafka.topic(clients.LEDGER), entry.model_dump_json().encode()
        producer.send(topic, value, key=entry.store.encode(), partition=0).get()
        for refusal in refusals:
            letter = DeadLetter.of(refusal, self._largest_letter)
            topic = kafka.topic(clients.DEAD_LETTERS)
            producer.send(topic, letter.value, key=letter.origin.encode(), headers=letter.headers)
        if positions:
            offsets = {each: OffsetAndMetadata(offset) for each, offset in positions.items()}
            producer.send_offsets_to_transaction(offsets, generation)
        producer.commit_transaction()
