"""Tunes Python's garbage collector for a short command or for a service that runs for long."""

import atexit
import gc

_YOUNG_OBJECTS = 20_000  # By default it is 700, and a batch is scanned many times as it is built.


def tune_for_short_run() -> None:
    """Makes collections rare, and skips the one at exit.

    Otherwise a short command spends a third of its time scanning what numba and spaCy import.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def tune_for_long_run() -> None:
    """Makes collections more frequent, but never again scans the objects that exist now."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
