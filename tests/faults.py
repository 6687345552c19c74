"""`streamer`, with a fault at the call named in FAULT: `module:Class.method:before|after:kind`.

The fault strikes when the file named in FAULT_TRIGGER exists: `crash` once, `hold` until the file
is gone, and a number as a pause in seconds. Spawned processes import this module again, so it
reaches the writer.
"""

import os
import signal
import time
from importlib import import_module
from pathlib import Path

module, attribute, moment, kind = os.environ["FAULT"].split(":")
owner_name, method = attribute.split(".")
owner = getattr(import_module(module), owner_name)
original = getattr(owner, method)


def strike(now):
    trigger = Path(os.environ["FAULT_TRIGGER"])
    if now == moment and trigger.exists():
        if kind == "crash":
            trigger.unlink()
            os.killpg(0, signal.SIGKILL)
        elif kind == "hold":
            while trigger.exists():
                time.sleep(0.05)
        else:
            time.sleep(float(kind))


def faulty(*arguments, **options):
    strike("before")
    result = original(*arguments, **options)
    strike("after")
    return result


setattr(owner, method, faulty)

if __name__ == "__main__":
    from consumers.cli.main import main

    main()
