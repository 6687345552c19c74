"""Runs the broker until it is interrupted: `make broker`."""

import signal
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory

from tests.broker import Broker

signal.signal(signal.SIGTERM, signal.default_int_handler)
with (
    suppress(KeyboardInterrupt),
    TemporaryDirectory(prefix="streamer-broker-") as folder,
    Broker(folder, port=int(sys.argv[1])) as broker,
):
    print(
        f"Kafka is ready at {broker.address}. Ctrl-C stops it and deletes its topics.", flush=True
    )
    broker.process.wait()
