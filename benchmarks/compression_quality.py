"""Measures words saved against flaws on 600 sentences of 12 genres, beside two other systems.

python -m benchmarks.compression_quality WORK run today $DATA [--store STORE]
python -m benchmarks.compression_quality WORK run release $DATA --checkout CHECKOUT_OF_17bcfa5
python -m benchmarks.compression_quality WORK run llmlingua $DATA
python -m benchmarks.compression_quality WORK sheets
python -m benchmarks.compression_quality WORK collect
python -m benchmarks.compression_quality WORK report
python -m benchmarks.compression_quality WORK speed $DATA [--store STORE]

A language model labels each WORK/sheets/NN.txt by labels/compression-outputs.prompt.md, and its
answers go in NN.answers beside it. `run llmlingua` and `speed` need `pip install llmlingua`.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.compression_sentences import held_out_sentences
from benchmarks.measure import say
from streamer.compression.length import at_ratio, count_words
from streamer.ingest.processes import ONE_THREAD
from training.deletion.labels import hash_of
from training.manifest import ROOT

LABELS = Path(__file__).with_name("labels") / "compression-outputs.tsv"
RATIOS = {
    "today": (None, 0.9, 0.75, 0.6, 0.5),
    "release": (0.9, 0.75, 0.5),
    "llmlingua": (0.9, 0.75, 0.5),
}
WORDY_GENRES = ("wordy-mail", "official")
LETTERS, FLAWS = ("s", "d", "m", "b"), ("m", "b")
SHEET_ITEMS, TIMED_SENTENCES, RISK_BINS = 300, 120, 3


@dataclass(frozen=True)
class Output:
    genre: str
    source: str
    ratio: float | None
    text: str
    risk: float | None
    cpu_seconds: float

    @property
    def key(self):
        return hash_of(f"{self.source}\n{self.text}")

    @property
    def changed(self):
        return self.text != self.source

    @property
    def met(self):
        return count_words(self.text) <= at_ratio(count_words(self.source), self.ratio or 1)


def compress_all(system, sentences, ratios, store=None, checkout=ROOT):
    """Runs a system on one thread in a process of its own, and returns its lines of JSON."""
    tasks = (
        json.dumps({"genre": genre, "source": source, "ratio": ratio})
        for ratio in ratios
        for genre, source in sentences
    )
    script = Path(__file__).with_name("compression_systems.py")
    return subprocess.run(
        [sys.executable, "-P", script, system, *([store] if store else [])],
        input="\n".join(tasks),
        env=os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout.resolve())},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def parse_outputs(lines):
    return [Output(**json.loads(line)) for line in lines.splitlines()]


def read_outputs(work):
    paths = {system: work / f"{system}.jsonl" for system in RATIOS}
    return {name: parse_outputs(path.read_text()) for name, path in paths.items() if path.exists()}


def read_table(path):
    return dict(map(str.split, path.read_text().splitlines())) if path.exists() else {}


def write_table(path, table):
    path.write_text("".join(f"{key}\t{value}\n" for key, value in table.items()))


def run(work, system, data, store, checkout, every):
    if (system == "release") != bool(checkout):
        sys.exit("Give --checkout for the release, and for no other system.")
    sentences = held_out_sentences(data, work)[::every]
    lines = compress_all(system, sentences, RATIOS[system], store, checkout or ROOT)
    (work / f"{system}.jsonl").write_text(lines)
    seconds = [each.cpu_seconds for each in parse_outputs(lines)]
    say(system, f"{len(seconds):,} outputs in {sum(seconds):.0f} CPU s")


def sheets(work):
    """Adds sheets for the changed outputs that have no label and are on no earlier sheet."""
    folder = work / "sheets"
    folder.mkdir(exist_ok=True)
    keys = read_table(work / "sheet-keys.tsv")
    known = {*read_table(LABELS), *keys.values()}
    outputs = {each.key: each for ours in read_outputs(work).values() for each in ours}
    new = [each for key, each in sorted(outputs.items()) if each.changed and key not in known]
    Random(0).shuffle(new)
    for start in range(0, len(new), SHEET_ITEMS):
        items = dict(enumerate(new[start : start + SHEET_ITEMS], len(keys) + 1))
        path = folder / f"{len(list(folder.glob('*.txt'))) + 1:02}.txt"
        path.write_text(
            "\n".join(f"{n}\n{each.source}\n{each.text}\n" for n, each in items.items())
        )
        keys |= {str(number): each.key for number, each in items.items()}
        say(str(path), f"{len(items)} items")
    write_table(work / "sheet-keys.tsv", keys)


def collect(work):
    keys, labels = read_table(work / "sheet-keys.tsv"), read_table(LABELS)
    for path in sorted(work.glob("sheets/*.answers")):
        ids = set(path.with_suffix(".txt").read_text().splitlines()[::4])
        for line in filter(str.strip, path.read_text().splitlines()):
            match line.split():
                case [number, letter] if number in ids and letter in LETTERS:
                    labels[keys[number]] = letter
                case _:
                    sys.exit(f"{path}: {line!r} is not an id of this sheet and a letter.")
    write_table(LABELS, dict(sorted(labels.items())))
    say("items without an answer", sum(key not in labels for key in keys.values()))


def grouped(outputs, field):
    groups = defaultdict(list)
    for each in outputs:
        groups[getattr(each, field)].append(each)
    return groups


def share(truths):
    return f"{mean(truths):.1%} ({sum(truths)}/{len(truths)})" if truths else "-"


def saved(outputs):
    before = sum(count_words(each.source) for each in outputs)
    return f"{1 - sum(count_words(each.text) for each in outputs) / before:.1%}"


def row(name, *cells):
    print(f"{name:16}" + "".join(f"{cell:>17}" for cell in cells))


def report(work):
    systems, labels = read_outputs(work), read_table(LABELS)

    def labelled(outputs, letters):
        """Gives no share while labels are missing, since unchanged outputs would weigh too much."""
        given = [labels.get(each.key) if each.changed else "s" for each in outputs]
        if None in given:
            return f"{given.count(None)} unlabelled"
        return share([letter in letters for letter in given])

    row("", "words saved", "length met", "same meaning", "flawed", "flawed, if met")
    for system, outputs in systems.items():
        for ratio, ours in grouped(outputs, "ratio").items():
            met = share([each.met for each in ours if ratio])
            if_met = labelled([each for each in ours if ratio and each.met], FLAWS)
            name = f"{system} {ratio or 'default'}"
            row(name, saved(ours), met, labelled(ours, "s"), labelled(ours, FLAWS), if_met)

    print("\nBroken or misleading at 0.75")
    row("", *systems)
    columns = [grouped(grouped(each, "ratio")[0.75], "genre") for each in systems.values()]
    for genre in dict.fromkeys(genre for column in columns for genre in column):
        row(genre, *(labelled(column[genre], FLAWS) for column in columns))

    if today := systems.get("today"):
        print("\nWords saved by default")
        for genre, ours in grouped(grouped(today, "ratio")[None], "genre").items():
            row(genre, saved(ours))
        if wordy := [each for each in today if not each.ratio and each.genre in WORDY_GENRES]:
            row("both wordy ones", saved(wordy))
        print("\nCalibration, on distinct changed outputs")
        row("risk", "mean risk", "flawed")
        changed = {each.key: each for each in today if each.changed}
        ranked = sorted(changed.values(), key=lambda each: each.risk)
        for at in range(RISK_BINS):
            if ours := ranked[at * len(ranked) // RISK_BINS : (at + 1) * len(ranked) // RISK_BINS]:
                risk = f"{mean(each.risk for each in ours):.1%}"
                row(f"{ours[0].risk:.3f} to {ours[-1].risk:.3f}", risk, labelled(ours, FLAWS))


def speed(work, data, store, count):
    """Times one sentence a call, after loading and a first call."""
    sentences = held_out_sentences(data, work)
    sentences = sentences[:: len(sentences) // count][:count]

    def rate(system, ratio, step=1):
        # Each length has its own process, so that it gains nothing from the other's caches.
        outputs = parse_outputs(compress_all(system, sentences[::step], [ratio], store))
        return len(outputs) / sum(each.cpu_seconds for each in outputs)

    # Padded sentences all take the same time, so a tenth of them is enough.
    unpadded, padded = rate("llmlingua", 0.75), rate("llmlingua-padded", 0.75, step=10)
    say("LLMLingua-2, padded as shipped", f"{padded:.1f} sentences a CPU second")
    say("LLMLingua-2, unpadded", f"{unpadded:.1f}")
    for ratio in (None, 0.75):
        ours = rate("today", ratio)
        times = f"{ours / padded:.1f} times padded, {ours / unpadded:.2f} times unpadded"
        say(f"today {ratio or 'default'}", f"{ours:.1f}, {times}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    commands, steps = parser.add_subparsers(required=True), {}
    for step in (run, sheets, collect, report, speed):
        steps[step] = commands.add_parser(step.__name__)
        steps[step].set_defaults(step=step)
    steps[run].add_argument("system", choices=RATIOS)
    steps[run].add_argument("--checkout", type=Path)
    steps[run].add_argument("--every", type=int, default=1, help="Take every nth sentence.")
    steps[speed].add_argument("--sentences", dest="count", type=int, default=TIMED_SENTENCES)
    for step in (run, speed):
        steps[step].add_argument("data", type=Path)
        steps[step].add_argument("--store", type=Path)
    arguments = vars(parser.parse_args())
    arguments.pop("step")(**arguments)


if __name__ == "__main__":
    main()
