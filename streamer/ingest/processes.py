"""How Streamer's processes start, give memory back, and never outlive their parent."""

import atexit
import ctypes
import gc
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import Executor
from threading import Thread
from typing import cast

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
RELEASE_SECONDS = 5
_USUAL_GC_THRESHOLD = gc.get_threshold()


def start_quickly() -> None:
    """Without this, a short command spends a third of its time looking for garbage among what
    numba and spaCy have imported, and again as it exits."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def settle_in() -> None:
    """For a long run: collects as usual, but never pauses to scan what is loaded by now."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_USUAL_GC_THRESHOLD)


def release_memory() -> None:
    """glibc keeps what a merge or an index build has freed, unless it is asked for it."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def follow_parent(parent: int) -> None:
    """Leaves stop signals to the parent, which ends its children in order; dies if it does."""

    def watch() -> None:
        while True:
            for _ in range(10 * RELEASE_SECONDS):
                time.sleep(0.1)
                if os.getppid() != parent:
                    os._exit(1)
            release_memory()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def worker_pool(workers: int, prepare: Callable[[], None] | None = None) -> Executor:
    """loky's, because the standard pool runs a user's script again in each worker."""
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(), prepare), env=ONE_THREAD
    )
    return cast(Executor, pool)


def _start_worker(parent: int, prepare: Callable[[], None] | None) -> None:
    follow_parent(parent)
    if prepare:
        prepare()
