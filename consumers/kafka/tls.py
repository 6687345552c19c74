"""Loads the TLS files with which the brokers are reached, and says what is wrong with them."""

import ssl

from consumers.settings import KafkaSettings
from streamer.errors import InputError


def tls_context(settings: KafkaSettings) -> ssl.SSLContext | None:
    """Returns None if the settings ask for no TLS."""
    if not (settings.tls or settings.tls_ca or settings.tls_cert or settings.tls_key):
        return None
    if settings.tls_key and not settings.tls_cert:
        raise InputError("--tls-key needs its certificate: name that with --tls-cert.")
    try:
        context = ssl.create_default_context(cafile=settings.tls_ca)
    except OSError as error:
        cause = _cause(error, "it holds no certificate in PEM format")
        raise InputError(f"Cannot load --tls-ca {settings.tls_ca}: {cause}.") from None
    if settings.tls_ca:
        # Python 3.13 demands extensions that private CAs often lack, and Kafka's clients do not.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if settings.tls_cert:
        _load_client_certificate(context, settings)
    return context


def _load_client_certificate(context: ssl.SSLContext, settings: KafkaSettings) -> None:
    certificate, key = settings.tls_cert, settings.tls_key or settings.tls_cert
    likely = "they must be in PEM format, and a key in a file of its own needs --tls-key"

    def password() -> str:
        nonlocal likely
        if not settings.tls_key_password:
            raise InputError(f"The key {key} is encrypted: set STREAMER_TLS_KEY_PASSWORD.")
        likely = "the key's password is wrong"
        return settings.tls_key_password

    try:
        context.load_cert_chain(str(certificate), key, password)
    except OSError as error:
        if getattr(error, "reason", None) == "KEY_VALUES_MISMATCH":
            likely = "the key belongs to another certificate"
        raise InputError(
            f"Cannot load the certificate {certificate} with the key {key}: "
            f"{_cause(error, likely)}."
        ) from None


def _cause(error: OSError, if_malformed: str) -> str:
    return if_malformed if isinstance(error, ssl.SSLError) else str(error.strerror)
