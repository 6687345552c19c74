import ssl
import subprocess
from dataclasses import replace

import pytest

from consumers.kafka import clients
from consumers.kafka.tls import tls_context
from consumers.settings import KafkaSettings
from streamer.errors import InputError, UnavailableError
from tests.broker import PASSWORD, USER


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    for name, protection in {"locked": ["-passout", "pass:secret"], "open": ["-nodes"]}.items():
        made = ["-subj", "/CN=client", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", *made, *protection]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"tls_key": "open.key"}, "needs its certificate"),
        ({"tls_cert": "open.pem"}, "needs --tls-key"),
        ({"tls_cert": "open.key", "tls_key": "open.pem"}, "PEM format"),
        ({"tls_cert": "locked.pem", "tls_key": "open.key"}, "belongs to another certificate"),
        ({"tls_cert": "locked.pem", "tls_key": "locked.key"}, "encrypted"),
        ({"tls_cert": "locked.pem", "tls_key": "locked.key", "tls_key_password": "x"}, "is wrong"),
        ({"tls_ca": "absent.pem"}, r"absent\.pem: No such file"),
        ({"tls_ca": "open.key"}, "holds no certificate"),
    ],
)
def test_a_mistake_with_the_files_is_named(files, monkeypatch, given, message):
    monkeypatch.chdir(files)
    with pytest.raises(InputError, match=message):
        clients.connection(KafkaSettings(brokers="127.0.0.1:1", **given))


def test_an_encrypted_key_opens_with_its_password(files):
    given = {"tls_cert": files / "locked.pem", "tls_key": files / "locked.key"}
    assert tls_context(KafkaSettings(**given, tls_key_password="secret"))


def list_topics(settings):
    with clients.kafka_errors(settings), clients.open_admin(settings) as admin:
        return admin.list_topics()


def test_a_private_ca_is_trusted_under_the_strict_default_of_newer_pythons(
    broker, topics, monkeypatch
):
    def strict(create=ssl.create_default_context, **options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    login = KafkaSettings(brokers=broker.secure_address, sasl_username=USER, sasl_password=PASSWORD)
    assert topics.sentences in list_topics(replace(login, tls_ca=broker.certificate))
    monkeypatch.setattr(clients, "_TIMEOUT_MS", 4_000)
    with pytest.raises(UnavailableError, match="Name the brokers' CA with --tls-ca"):
        list_topics(replace(login, tls=True))
    with pytest.raises(UnavailableError, match="whether its listener needs --tls"):
        list_topics(login)
