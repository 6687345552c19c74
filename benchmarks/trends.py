"""Times `trending` and `drift` on the dated standard corpus, and on every tenth line of it.

python -m benchmarks.trends DATA WORK    (`benchmarks.time_and_source ingest` makes WORK/dated)
"""

import sys
from itertools import islice
from pathlib import Path

from benchmarks.measure import cpu_timed, measure, say
from benchmarks.time_and_source import dated_lines
from storage.state import exists
from streamer import Store

VIEWS = {
    "half the text": {"source": "un"},
    "a period across all segments": {"since": "2000", "until": "2011-09"},
    "one year": {"since": "2020", "until": "2021"},
}


def seconds(folder, op, view):
    """Returns the CPU time of a whole command, and of a request in a process that has warmed up."""
    flags = [f"--{name}={value}" for name, value in view.items()]
    with Store(folder) as store:
        getattr(store, op)(view={"since": "2024"})
        warm = cpu_timed(getattr(store, op), view=view)[1]
    return measure(sys.executable, "-m", "consumers", op, *flags, "--store", folder), warm


def main(data, work):
    if not exists(work / "tenth"):
        with Store(work / "tenth") as store:
            lines = islice(dated_lines(data), 0, None, 10)
            store.add({"text": text, "time": time, "source": name} for text, time, name in lines)
    for op in ("trending", "drift"):
        for name, view in VIEWS.items():
            (cold, warm), (_, tenth) = (
                seconds(work / each, op, view) for each in ("dated", "tenth")
            )
            command = f"{cold.cpu_seconds:.2f} CPU-s, {cold.peak_bytes / 1e9:.2f} GB"
            say(
                f"{op}, {name}", f"command {command}; request {warm:.2f}, {warm / tenth:.1f} tenths"
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
