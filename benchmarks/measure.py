"""Measures the time and memory of processes, and prints figures, for all the benchmarks."""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from streamer.ingest.processes import ONE_THREAD
from streamer.text.files import read_lines
from tests.service import family
from training.manifest import STANDARD_CORPUS


@dataclass(frozen=True)
class ProcessCost:
    cpu_seconds: float
    seconds: float
    peak_bytes: int


def standard_lines(data):
    return (line for name in STANDARD_CORPUS for line in read_lines(Path(data, name)))


def write_lines(path, lines):
    with path.open("w") as file:
        file.writelines(lines)
    return path


def memory(pid):
    """Returns the bytes that a process and its descendants hold, apart from mapped files."""
    total = 0
    for each in family(pid):
        with suppress(OSError, IndexError):
            total += int(Path(f"/proc/{each}/status").read_text().split("RssAnon:")[1].split()[0])
    return total * 1024


def cpu_seconds(pid):
    """Returns the CPU time so far of a running process and its descendants."""
    ticks = 0
    for each in family(pid):
        with suppress(OSError):
            ticks += sum(
                map(int, Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()[11:15])
            )
    return ticks / os.sysconf("SC_CLK_TCK")


def own_cpu_seconds(pid):
    """Returns one running process's CPU time to the nanosecond, where /proc counts only ticks."""
    return time.clock_gettime(~pid << 3 | 2)  # This is Linux's clock_getcpuclockid(pid).


def measure(*command):
    """Runs a command to its end, and returns its cost with its start-up included."""
    began, peak = time.monotonic(), 0
    process = subprocess.Popen(
        map(str, command), stdout=subprocess.DEVNULL, env=os.environ | ONE_THREAD
    )
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, memory(process.pid))
        time.sleep(0.05)
    process.returncode, usage = ended[1], ended[2]
    assert process.returncode == 0, command
    return ProcessCost(usage.ru_utime + usage.ru_stime, time.monotonic() - began, peak)


def timed(call, *arguments, **options):
    """Returns the seconds that a call takes."""
    began = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - began


def cpu_timed(call, *arguments, **options):
    """Returns a call's result and the CPU seconds that it took, which other work hardly changes."""
    began = time.process_time()
    result = call(*arguments, **options)
    return result, time.process_time() - began


def spread(seconds):
    """Describes durations by their median and their 95th and 99th percentiles."""
    median, p95, p99 = np.percentile(seconds, [50, 95, 99]) * 1000
    return f"median {median:.1f} ms, p95 {p95:.1f} ms, p99 {p99:.1f} ms (n = {len(seconds):,})"


def say(name, value):
    print(f"{name:52} {value}", flush=True)
