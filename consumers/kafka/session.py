"""Connects the sentence consumer to Kafka, and makes its transactions there."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack

from kafka import OffsetAndMetadata, TopicPartition

from consumers.kafka import clients
from consumers.kafka.dead_letters import DeadLetter
from consumers.kafka.intake import Intake, Refusal
from consumers.kafka.ledger import Ledger
from consumers.kafka.membership import Membership
from consumers.kafka.messages import MessageReader
from consumers.kafka.orders import OrderKeeper
from consumers.kafka.shared_receipts import SharedReceipts
from consumers.kafka.topic_checks import require_cleanup_policy
from consumers.kafka.topics import Topics
from consumers.settings import ServiceSettings
from streamer.errors import InputError
from streamer.ingest.coverage import Coverage
from streamer.ingest.learner import Learner
from streamer.ingest.receipts import Receipt
from streamer.ingest.sieve import Sieve

_TOPICS = (
    clients.SENTENCES,
    clients.REQUESTS,
    clients.REPLIES,
    clients.DEAD_LETTERS,
    clients.LEDGER,
)


class Session:
    """Holds the Kafka clients of one connection. The given exit stack closes them."""

    def __init__(
        self,
        stack: ExitStack,
        learner: Learner,
        settings: ServiceSettings,
        url: str,
        stopping: Callable[[], bool],
    ) -> None:
        self._settings, self._stopping = settings, stopping
        self._messages = MessageReader(settings.reading)
        kafka, options = settings.kafka, settings.consumer
        self.admin = admin = stack.enter_context(clients.open_admin(kafka))
        clients.create_topics(admin, kafka, _TOPICS)
        for name in (clients.LEDGER, clients.SENTENCES):
            require_cleanup_policy(admin, kafka, name)
        clients.require_permission(admin, kafka.topic(clients.DEAD_LETTERS), "WRITE")
        self._largest_letter = clients.largest_value(admin, kafka.topic(clients.DEAD_LETTERS))
        names = dict.fromkeys([kafka.topic(clients.SENTENCES), *options.topic])
        self.topics = Topics(admin, list(names), accept_gaps=options.accept_gaps)

        self._producer = stack.enter_context(
            clients.open_producer(
                kafka, transactional_id=learner.writer.manifest.id, transaction_timeout_ms=15_000
            )
        )
        self._producer.init_transactions()  # This ends any transaction of an earlier run.
        self._reader = stack.enter_context(clients.open_consumer(kafka, fetch_max_wait_ms=20))
        ledger = Ledger(self._reader, kafka.topic(clients.LEDGER))
        self.member = Membership(learner, ledger, options.cluster, url)
        self.receipts = SharedReceipts(stack, admin, self.member, settings, stopping)
        self.orders = OrderKeeper(self.member, self._producer, kafka.topic(clients.LEDGER))
        self._sieve = Sieve(ledger.orders.values())

    def register(self) -> None:
        """Applies or drops a batch that a crash left pending, and adds the store to the ledger."""
        member = self.member
        self.read_ledger()
        if self._settings.consumer.replace and member.store not in member.ledger.entries:
            raise InputError(f"The ledger knows no store {member.store} to replace.")
        member.require_valid_member()
        member.settle_pending()
        self.orders.settle()
        member.learner.maintenance.follows_topics = True
        self.topics.require_same(member.claimed)
        self.claim(member.claimed | self.topics.starts(self._reader, member.claimed_by_all))
        self.read_ledger()
        self.receipts.join(self._producer)

    def begin_batch(self) -> Intake:
        self.receipts.begin_batch()
        return Intake(self.member.learner, self._sieve, self.topics.key, self._messages)

    def ends(self) -> dict[str, int]:
        return self.topics.ends(self._reader)

    def read_ledger(self) -> None:
        self.member.ledger.catch_up(self.admin, self._stopping)

    def claim(
        self,
        coverage: Coverage,
        refusals: Iterable[Refusal] = (),
        positions: Mapping[TopicPartition, int] | None = None,
        generation: object = None,
        receipts: Sequence[Receipt] = (),
    ) -> bool:
        """Writes the store's ledger entry, dead letters and group offsets in one transaction.

        With `positions`, it fails if the group has rebalanced since `generation`. It writes
        nothing, and returns False, if another store has just issued one of the receipts.
        """
        kafka, producer, entry = self._settings.kafka, self._producer, self.member.entry(coverage)
        producer.begin_transaction()
        # The entry goes first, so that a partition's next owner waits for this transaction to end.
        topic, value = kafka.topic(clients.LEDGER), entry.model_dump_json().encode()
        producer.send(topic, value, key=entry.store.encode(), partition=0).get(producer.timeout)
        if not self.receipts.share(producer, receipts):
            producer.abort_transaction()
            return False
        for refusal in refusals:
            letter = DeadLetter.of(refusal, self._largest_letter)
            topic = kafka.topic(clients.DEAD_LETTERS)
            producer.send(topic, letter.value, key=letter.origin.encode(), headers=letter.headers)
        if positions:
            offsets = {each: OffsetAndMetadata(offset) for each, offset in positions.items()}
            producer.send_offsets_to_transaction(offsets, generation)
        producer.commit_transaction()
        return True
