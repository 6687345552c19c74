"""Lets test processes that run side by side share the processor, files and ports."""

import fcntl
import random
import socket
from contextlib import contextmanager, suppress

# The seconds that a test waits for anything. Only a hang takes so long, even on a busy machine.
TIMEOUT = 600

# These lie below the ports that the system gives to outgoing connections.
_PORTS = range(20_000, 32_000)
_port_claims = []


@contextmanager
def locked(path, *, shared=False):
    """Waits for a lock on the file, which the system also releases if the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


def free_port():
    """Gives a TCP port that no other test process gets for as long as this one lives.

    The claim is a UDP socket on the same number, so it holds while a server starts or restarts.
    """
    for port in random.SystemRandom().sample(_PORTS, 100):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        with suppress(OSError), socket.socket() as probe:
            claim.bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            _port_claims.append(claim)
            return port
        claim.close()
    raise RuntimeError("There is no free port.")
