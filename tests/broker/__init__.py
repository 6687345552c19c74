"""A real Apache Kafka: one KRaft node on loopback."""

import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kafka import KafkaAdminClient
from kafka.errors import KafkaError

from tests.programs import CACHE, cache_for, installing, maven_jars, program
from tests.sharing import TIMEOUT, free_port

POM = Path(__file__).with_name("pom.xml")
USER, PASSWORD = "streamer", "only-for-tests"
LIMITED_USER = "limited"  # This user may do only what a test grants it.
POLICY = Path(__file__).with_name("ManagedPolicy.java")


def _compile_policy(jars, classes):
    with TemporaryDirectory(dir=CACHE) as scratch:
        options = ["--release", "11", "-proc:none", "-cp", f"{jars}/*", "-d", f"{scratch}/classes"]
        subprocess.run([program("javac"), *options, POLICY], check=True)
        Path(scratch, "classes").rename(classes)


def java(*arguments, heap="512m"):
    jars, classes = maven_jars("kafka", POM), cache_for("policy", POLICY)
    with installing("maven"):
        if not classes.exists():
            _compile_policy(jars, classes)
    quick = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", f"-Xmx{heap}"]
    quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
    return [program("java"), *quick, quiet, "-cp", f"{jars}/*:{classes}", *map(str, arguments)]


class Broker:
    """With `secure`, it also listens with TLS and SASL/SCRAM at `secure_address`.

    ACLs are on, and bind all but `USER` and the plain listener. Topics whose names start with
    `managed` have a managed service's limits.
    """

    def __init__(self, folder, port=None, secure=False):
        self.folder, self.process = Path(folder), None
        self.address = f"127.0.0.1:{port or free_port()}"
        self.secure_address = f"127.0.0.1:{free_port()}"
        self.certificate = self.folder / "broker.pem"
        controller = f"127.0.0.1:{free_port()}"
        listeners = f"PLAINTEXT://{self.address}" + f",SASL_SSL://{self.secure_address}" * secure
        protocols = "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL"
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "advertised.listeners": listeners,
            "listener.security.protocol.map": protocols,
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "log.cleaner.backoff.ms": 1000,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": f"User:ANONYMOUS;User:{USER}",
            "create.topic.policy.class.name": POLICY.stem,
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 500,
            **(self._security() if secure else {}),
        }
        self._config = self.folder / "server.properties"
        self._config.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        options = ["-t", "c3RyZWFtZXItYnJva2VyMQ", "-c", self._config]
        for user in (USER, LIMITED_USER):
            options += ["--add-scram", f"SCRAM-SHA-512=[name={user},password={PASSWORD}]"]
        command = java("kafka.tools.StorageTool", "format", *options)
        subprocess.run(command, check=True, capture_output=True)

    def start(self):
        with (self.folder / "broker.log").open("a") as log:
            command = java("kafka.Kafka", self._config)
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + TIMEOUT
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                KafkaAdminClient(bootstrap_servers=self.address, bootstrap_timeout_ms=1000).close()
                return
            except KafkaError:
                time.sleep(0.2)
        self.stop()
        raise RuntimeError((self.folder / "broker.log").read_text()[-3000:])

    def stop(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def _security(self):
        keystore = self.folder / "broker.p12"
        keytool = [program("keytool"), "-keystore", keystore, "-storepass", PASSWORD, "-alias", "k"]
        subject = ["-dname", "CN=localhost", "-ext", "san=ip:127.0.0.1", "-ext", "bc=ca:true"]
        for step in (
            ["-genkeypair", "-keyalg", "EC", *subject],
            ["-exportcert", "-rfc", "-file", self.certificate],
        ):
            subprocess.run([*keytool, *step], check=True, capture_output=True)
        return {
            "ssl.keystore.location": keystore,
            "ssl.keystore.password": PASSWORD,
            "sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                "org.apache.kafka.common.security.scram.ScramLoginModule required;"
            ),
        }
