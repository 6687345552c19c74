"""Packs a generated grammar, then opens it in a new process and looks up real sentences."""

import resource
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import typer

from streamer.rules.grammar.grammar import Grammar
from streamer.rules.grammar.packed import pack
from streamer.text.files import read_lines
from streamer.text.tokens import tokenize

FEATURES = "Lex(e|f)=7.1 Lex(f|e)=8.2 RarityPenalty=0.05 p(e|f)=2.3 p(f|e)=3.4"


def generate(sentences, rules):
    """Makes rules from phrases of the text. Half have gaps, and each has a few targets."""
    random, targets = Random(0), Counter()
    while rules:
        sentence = random.choice(sentences)
        start = random.randrange(len(sentence))
        source = list(sentence[start : start + random.randint(1, 5)])
        gaps = min(random.choice([0, 0, 1, 2]), len(source) // 2)
        for index, at in enumerate(random.sample(range(len(source)), gaps), 1):
            source[at] = f"[NP,{index}]"
        text = " ".join(source)
        for _ in range(min(rules, 4 if targets[text] < 3 else 0)):
            kept = [symbol for symbol in source[:-1] if not symbol.startswith("[NP,")][:2]
            target = [*kept, random.choice(sentence), *(f"[NP,{n + 1}]" for n in range(gaps))]
            yield f"[NP] ||| {text} ||| {' '.join(target)} ||| {FEATURES} ||| 0-0\n"
            rules -= 1
        targets[text] += 1


def peak_megabytes():
    """Returns this process's own peak memory. On Linux, `ru_maxrss` starts from the parent's."""
    status = Path("/proc/self/status")
    if not status.exists():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20
    return int(status.read_text().split("VmHWM:")[1].split()[0]) >> 10


def time_packing(path):
    started = process_time()
    packed = pack(path)
    seconds, size = process_time() - started, packed.stat().st_size
    print(
        f"packed in {seconds:.0f} CPU s, {peak_megabytes()} MB of memory, {size >> 20} MB on disk"
    )
    return packed


def time_lookups(path, sentences):
    started = perf_counter()
    grammar = Grammar.open([path], default=False)
    print(f"opened in {1000 * (perf_counter() - started):.1f} ms")
    times, found = [], []
    for sentence in sentences:
        started = process_time()
        found.append(len(grammar.rules_for(sentence)))
        times.append(process_time() - started)
    print(f"25 tokens: median {median(found):.0f} rules in {1000 * median(times):.0f} CPU ms")
    print(f"{peak_megabytes()} MB of memory")


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(corpus: Path, rules: int = 10_000_000):
    lines = islice(read_lines(corpus), max(rules // 40, 5_000))
    sentences = [tokens for line in lines if "|" not in line and (tokens := tokenize(line))]
    held_out = [tokens for tokens in sentences[:2_000] if len(tokens) == 25]
    with TemporaryDirectory() as folder:
        path = Path(folder, "generated.txt")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(generate(sentences[2_000:], rules))
        print(f"{rules:,} rules, {path.stat().st_size >> 20} MB", flush=True)
        packed = in_new_process(time_packing, path)
        try:
            in_new_process(time_lookups, path, held_out)
        finally:
            packed.unlink()


if __name__ == "__main__":
    typer.run(main)
