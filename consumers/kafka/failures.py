"""Turns kafka-python's errors into messages that name the cause and what to do about it."""

import logging

from kafka.errors import KafkaError, KafkaTimeoutError

from consumers.settings import KafkaSettings

DENIAL = "AuthorizationFailed"
_TWIN = (
    "Another process, such as a backup served beside its original, has this store's id. Stop one "
    "of them. After a single pause that outlasted a transaction, this mends itself"
)
# The producer wraps one error in the text of another, so they are recognised by name.
_ADVICE = {
    DENIAL: "The Kafka user lacks a permission: docs/reference/operations.md lists them all",
    "InvalidSessionTimeout": (
        "Set --session-timeout between the brokers' group.min.session.timeout.ms and "
        "group.max.session.timeout.ms"
    ),
    "ProducerFenced": _TWIN,
    "InvalidProducerEpoch": _TWIN,
    "FencedInstanceId": _TWIN,
    "initializing transactional state": (
        "If the brokers are up, check that they are at least as many as their "
        "transaction.state.log.replication.factor"
    ),
    "CERTIFICATE_VERIFY_FAILED": (
        "Name the brokers' CA with --tls-ca, and reach them by a name that is in their certificate"
    ),
}


class _ConnectionLog(logging.Handler):
    """Captures why a connection failed, which kafka-python only logs before it raises a timeout."""

    cause: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for argument in record.args or ():
            if isinstance(argument, Exception) and not isinstance(argument, KafkaTimeoutError):
                self.cause = argument


_connection_log = _ConnectionLog()
_manager_log = logging.getLogger("kafka.net.manager")
_manager_log.addHandler(_connection_log)
_manager_log.setLevel(logging.WARNING)
_manager_log.propagate = False


def describe_failure(settings: KafkaSettings, error: KafkaError) -> str:
    cause, _connection_log.cause = _connection_log.cause, None
    message = f"Cannot use Kafka at {settings.brokers}: {error}" + (f" ({cause})" if cause else "")
    advice = next((advice for name, advice in _ADVICE.items() if name in message), None)
    # A broker hangs up on the wrong protocol or login, often before the client has read why.
    if not advice and (cause or "bootstrap" in message):
        advice = "Check the address, and whether its listener needs --tls" + (
            ". Check the SASL user and password" if settings.sasl_username else " or a SASL user"
        )
    return f"{message.removesuffix('.')}. {advice}" if advice else message
