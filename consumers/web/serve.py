"""Runs a node behind HTTP until a signal or a failure stops it."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address
from pathlib import Path
from threading import Thread

import uvicorn
from threadpoolctl import threadpool_limits

from consumers import garbage_collection
from consumers.kafka.clients import connection
from consumers.service.logs import log_as_json
from consumers.service.node import Node
from consumers.settings import HttpSettings, ServiceSettings
from consumers.web.app import make_app
from consumers.web.connections import IDLE_SECONDS, Connection
from streamer.errors import InputError, UnavailableError
from streamer.ingest.processes import ONE_THREAD, RELEASE_SECONDS, release_memory

log = logging.getLogger(__name__)


def serve(
    folder: Path, settings: ServiceSettings, on_start: Callable[[str], None] = lambda url: None
) -> None:
    _check(settings)
    with ExitStack() as stack:
        listener = stack.enter_context(_bind(settings.http))
        url = _url(listener)
        log_as_json()
        _share_the_processor()
        node = Node(folder, settings, (settings.consumer.advertise or url).rstrip("/"))
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: node.stopping.set())
        node.start(stack)
        with _port_errors(settings.http):
            listener.listen()
        server = uvicorn.Server(
            uvicorn.Config(
                make_app(node),
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                lifespan="off",
                timeout_graceful_shutdown=5,
                timeout_keep_alive=IDLE_SECONDS,
                http=Connection,
            )
        )
        garbage_collection.tune_for_long_run()
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        log.info("Serving the store %s at %s", folder, url)
        on_start(url)
        while thread.is_alive() and not node.stopping.wait(RELEASE_SECONDS):
            release_memory()
        server.should_exit = True
        thread.join()
    if node.failure:
        raise UnavailableError(node.failure)
    log.info("Stopped")


def _check(settings: ServiceSettings) -> None:
    consumer = settings.consumer
    if settings.kafka.brokers or consumer.cluster or consumer.replace or consumer.topic:
        connection(settings.kafka)
    if consumer.advertise and not consumer.advertise.startswith(("http://", "https://")):
        raise InputError("--advertise takes a URL, such as http://node-1:8000.")
    for path in settings.engine.grammar:
        if not path.exists():
            raise InputError(f"Cannot read {path}: there is no such file.")


def _bind(http: HttpSettings) -> socket.socket:
    """Binds the port before the slow start-up, so that a port in use is reported at once."""
    with _port_errors(http):
        found = socket.getaddrinfo(http.host, http.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = found[0]
        if not (http.token or ip_address(address[0]).is_loopback):
            raise InputError(f"To listen on {http.host}, set a token in STREAMER_TOKEN.")
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    return listener


@contextmanager
def _port_errors(http: HttpSettings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot listen on {http.host}:{http.port}: {error.strerror}.") from None


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = socket.getfqdn()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _share_the_processor() -> None:
    os.environ.update(ONE_THREAD)
    threadpool_limits(1)
    # By default, a busy thread would make a quick request wait 5 ms at each step.
    sys.setswitchinterval(0.00025)
