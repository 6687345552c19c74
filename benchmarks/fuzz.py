"""Fuzzes a reader with atheris, which mutates its inputs towards code that has not yet run.

python -m benchmarks.fuzz records|rules|requests SECONDS WORK

It fails on a traceback, on an input that takes 10 seconds, and at 2 GB of memory. That input is
saved in WORK, and so are those that reached new code, which a later run starts from.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["consumers", "streamer"]):
    from tests.fuzzing import TARGETS


def fuzz(name, seconds, work):
    target, corpus = TARGETS[name], Path(work, name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = {
        "max_total_time": seconds,
        "timeout": 10,
        "rss_limit_mb": 2_000,
        "max_len": 1 << 16,
        "print_final_stats": 1,
        "artifact_prefix": f"{work}/{name}-",
    }
    flags = [f"-{option}={value}" for option, value in options.items()]
    with TemporaryDirectory(dir=work) as scratch:
        atheris.Setup([name, str(corpus), *flags], lambda data: target.read(data, Path(scratch)))
        atheris.Fuzz()


if __name__ == "__main__":
    fuzz(*sys.argv[1:])
