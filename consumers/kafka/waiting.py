"""Bounds the waits of kafka-python that would last as long as a broker stays frozen."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from kafka import KafkaProducer
from kafka.errors import KafkaTimeoutError

T = TypeVar("T")


def within(seconds: float, call: Callable[..., T], *arguments: Any) -> T:
    """Makes a call in a thread of its own, and stops waiting for it after some seconds."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise KafkaTimeoutError(f"no answer in {seconds:g} seconds") from None


class Producer(KafkaProducer):  # type: ignore[misc]
    """This producer's transactions time out, and it closes even if its messages are stuck."""

    _unconfirmed: list[Any] | None = None  # These are the futures of the open transaction.

    @property
    def timeout(self) -> float:
        return float(self.config["delivery_timeout_ms"] / 1000)

    def begin_transaction(self) -> None:
        super().begin_transaction()
        self._unconfirmed = []

    def send(self, *arguments: Any, **options: Any) -> Any:
        sent = super().send(*arguments, **options)
        if self._unconfirmed is not None:
            self._unconfirmed.append(sent)
        return sent

    def send_offsets_to_transaction(self, *arguments: Any) -> None:
        within(self.timeout, super().send_offsets_to_transaction, *arguments)

    def commit_transaction(self) -> None:
        """Commits only once every message has arrived.

        If one fails during the commit, because the brokers have aborted a slow transaction,
        kafka-python starts a new epoch and reports success without having committed anything.
        """
        for sent in self._unconfirmed or ():
            sent.get(self.timeout)
        within(self.timeout, super().commit_transaction)

    def abort_transaction(self) -> None:
        within(self.timeout, super().abort_transaction)

    def flush(self, timeout: float | None = None) -> None:
        """Waits for the messages that were sent. Only their futures tell whether they arrived."""
        with suppress(KafkaTimeoutError):  # `close` flushes first, and would give up here.
            super().flush(timeout)
