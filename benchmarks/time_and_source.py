"""Measures what times and sources cost: in ingest, on disk, through a view, and in forgetting.

python -m benchmarks.time_and_source ingest DATA WORK [CHECKOUT]
python -m benchmarks.time_and_source views|forget WORK

`ingest` leaves WORK/dated for the other two. CHECKOUT is a version to compare with.
"""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.measure import cpu_timed, measure, say, write_lines
from storage.state import DATABASE, SEGMENTS, size_on_disk
from streamer import Store
from streamer.similarity.candidates import frequent_phrases
from streamer.text.files import read_lines
from training.manifest import ROOT, STANDARD_CORPUS

ORIGINS = [("sotu", 1790, 1946), ("sotu", 1946, 2027), ("un", 1994, 2025), ("europarl", 2010, 2012)]
PAIRS = 500
VIEWS = {
    "a source": {"source": "un"},
    "a period across all segments": {"since": "2000", "until": "2011-09"},
    "one year of a source": {"source": "un", "since": "2020", "until": "2021"},
}
FORGETS = {
    "a period": ["--since", "2011-03-01", "--until", "2011-03-23"],
    "a phrase, in every segment": ["--containing", "peace and security"],
}


def dated_lines(data):
    """Spreads each file's lines evenly over its years, so that each has a time of its own."""
    for name, (source, *years) in zip(STANDARD_CORPUS, ORIGINS, strict=True):
        lines = list(read_lines(Path(data, name)))
        first, end = (datetime(year, 1, 1) for year in years)
        for at, line in enumerate(lines):
            time = first + (end - first) * (at / len(lines))
            yield line.strip(), time.isoformat(timespec="seconds"), source


def command(checkout):
    return ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "consumers"]


def ingest(data, work, other=None):
    """The undated file has the same fields under other names, so only their use differs."""
    work.mkdir(parents=True, exist_ok=True)
    lines, files = list(dated_lines(data)), {}
    for name, fields in [("dated", "text time source"), ("undated", "text key1 field2")]:
        records = (json.dumps(dict(zip(fields.split(), line, strict=True))) for line in lines)
        files[name] = write_lines(work / f"{name}.jsonl", (f"{each}\n" for each in records))
    runs = {"undated": (ROOT, files["undated"]), "dated": (ROOT, files["dated"])}
    runs |= {"other": (other.resolve(), files["undated"])} if other else {}
    small = write_lines(work / "small.jsonl", islice(read_lines(files["dated"]), 3_000))

    def run(name, checkout, file):
        shutil.rmtree(work / name, ignore_errors=True)
        cost = measure(*command(checkout), "ingest", file, "--store", work / name)
        return cost, sum(size_on_disk(work / name / part) for part in (DATABASE, SEGMENTS))

    for checkout in {checkout for checkout, _ in runs.values()}:
        run("small", checkout, small)  # This compiles the kernels.
    with ThreadPoolExecutor() as threads:  # Side by side, the runs meet the same other load.
        started = {name: threads.submit(run, name, *each) for name, each in runs.items()}
    dated, dated_size = started["dated"].result()
    for name, each in started.items():
        cost, size = each.result()
        say(
            name,
            f"{cost.cpu_seconds:.1f} CPU-s, {size / 1e6:.1f} MB, {cost.peak_bytes / 1e9:.2f} GB",
        )
        ratios = f"{dated.cpu_seconds / cost.cpu_seconds:.3f}, {dated_size / size:.3f}"
        say("  dated over it: time, disk", ratios)


def views(work):
    """Asks about pairs of common words that have not been asked about through that view."""
    with Store(work / "dated") as store:
        common = frequent_phrases(store.evidence().corpus, 200)
        words = sorted(each[0] for _, each in common if len(each) == 1 and each[0].isalpha())
        random = Random(0)

        def ask(pair, model, view=None):
            return cpu_timed(store.similarity, *pair, model=model, view=view)[1] * 1000

        for model in ("blend", "ngram"):
            for name, view in VIEWS.items():
                first = ask(("peace", "war"), model, view)
                pairs = [random.sample(words, 2) for _ in range(PAIRS)]
                times = [(ask(pair, model, view), ask(pair, model)) for pair in pairs]
                through, without = map(mean, zip(*times, strict=True))
                figures = f"{through:.2f} / {without:.2f} ms = {through / without:.2f}"
                say(f"{model}, {name}", f"{figures}; the first took {first:.0f} ms")
        starts = (datetime(2005, 1, 1) + timedelta(days) for days in range(50))
        moving = mean(ask(random.sample(words, 2), "blend", {"since": each}) for each in starts)
        say("blend, a new view each time", f"{moving:.1f} ms")


def forget(work):
    with Store(work / "dated") as store:
        tokens = store.info().tokens
    for name, flags in FORGETS.items():
        shutil.rmtree(work / "forgetful", ignore_errors=True)
        copy = shutil.copytree(work / "dated", work / "forgetful")
        cost = measure(*command(ROOT), "forget", "--yes", *flags, "--store", copy)
        with Store(copy) as store:
            share = 1 - store.info().tokens / tokens
        say(f"{name}: {share:.1%}", f"{cost.cpu_seconds:.1f} CPU-s, {cost.peak_bytes / 1e9:.2f} GB")


if __name__ == "__main__":
    {"ingest": ingest, "views": views, "forget": forget}[sys.argv[1]](*map(Path, sys.argv[2:]))
