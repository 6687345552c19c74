"""Starts worker processes that give freed memory back and never outlive their parent."""

import ctypes
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from threading import Thread
from typing import cast

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
RELEASE_SECONDS = 5
_TRIM_THRESHOLD, _MMAP_MAX = -1, -4  # These number the options of `mallopt`.


def release_memory() -> None:
    """Returns freed memory to the system. glibc would keep what a merge or an index build frees."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def keep_freed_memory() -> None:
    """Has glibc reuse large blocks. A fresh one costs as much to clear as a batch does to fill."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_MMAP_MAX, 0)
        set_option(_TRIM_THRESHOLD, 1 << 30)


def give_way() -> None:
    """Lets any other process go first. Niceness alone would make one that wakes wait for a turn."""
    os.nice(19)
    with suppress(AttributeError, OSError):  # Only Linux has this policy, and a sandbox may not.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def follow_parent(parent: int) -> None:
    """Makes this process exit when its parent dies, and release freed memory now and then.

    It ignores stop signals from here on, because the parent ends its children in the right order.
    """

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
    """Starts a pool of worker processes, each of which first calls `prepare`.

    The pool is loky's, because the standard one runs a user's script again in each worker.
    """
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(), prepare), env=ONE_THREAD
    )
    return cast(Executor, pool)


def _start_worker(parent: int, prepare: Callable[[], None] | None) -> None:
    follow_parent(parent)
    if prepare:
        prepare()
