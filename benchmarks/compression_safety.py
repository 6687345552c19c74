"""Looks for changed negations, conditions, quantities and names in outputs for real sentences.

The checks read only the two texts and the edits' offsets, not the parse or the product's word
lists. They over-report, so each finding is printed to be read.

python -m benchmarks.compression_safety $DATA [--sentences 5000] [--store STORE] [--style headline]
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.compression_sentences import deletion_hashes, judge_hashes
from streamer import Store
from streamer.compression.length import count_words
from streamer.compression.request import CompressionEdit, EditKind, Style
from streamer.text.sentences import split_sentences
from training.compression_data import CORPORA, CompressionSets
from training.deletion.labels import hash_of

NEGATION = re.compile(
    r"(?i)\b(?:(?<=not )only|not|no|never|none|nothing|nobody|neither|nor|without|cannot|unable|"
    r"hardly|(?:fail|refus)(?:s|es|ed|ing)? to)\b|n['’]t\b"
)
CONDITION = re.compile(
    r"(?i)\b(?:(?:even|only) (?:if|when|though)|if|unless|until|except|provided that|as long as)\b"
)
HEDGE = re.compile(
    r"\b(?:may|might|could|alleged(?:ly)?|reportedly|[Pp]erhaps|possibly|probably|"
    r"[Aa]pparently|supposedly)\b"
)
NUMBER = re.compile(
    r"(?i)(?:\b(?:nearly|almost|at least|at most|more than|less than|roughly|about|up to) )?[$£€]?"
    r"\d+(?:[.,:/-]\d+)*(?:%| (?:million|billion|mln|pct|percent|per cent)\b)?"
)
NAME = re.compile(r"\b[A-Z]\w*(?:-\w+)*(?: [A-Z]\w*(?:-\w+)*)*")
DANGLING = re.compile(
    r"(?i)\b(?:and|or|but|of|to|for|with|from|at|by|than|into|the|an?)"
    r"(?:[.,;:!?)]|$| (?:and|or|but)\b(?!-))|, ?[,.;]|\( ?\)"
)
PLANTED = [
    ("He no longer works at the bank.", "no longer "),
    ("He did not really win the race.", "not really "),
    ("It is not only a dessert.", "only "),
    ("Take it even if you feel better.", "even "),
    ("Call us if the light is red.", " if the light is red"),
    ("He may well have stolen the car.", "may well have "),
    ("They sold up to 400 cars.", "up to "),
    ("They met the New York mayor.", "York "),
    ("They sold cars and vans.", " vans"),
]
RATIOS = (None, 0.75, 0.5)


def sample_sentences(data: Path, count: int, seed: int) -> list[str]:
    """Draws equally from each corpus, and skips sentences that either network has learned from."""
    random, sentences = Random(seed), []
    labelled = deletion_hashes() | judge_hashes()
    for name in CORPORA:
        lines = list(CompressionSets(data.joinpath).corpus_lines([name]))
        random.shuffle(lines)
        usable = (
            line
            for line in lines
            if 8 <= count_words(line) <= 80
            and len(split_sentences(line)) == 1
            and hash_of(line) not in labelled
        )
        sentences += [next(usable) for _ in range(count // len(CORPORA))]
    return sentences


def faults(source: str, output: str, edits: Sequence[CompressionEdit]) -> Iterator[str]:
    if len(NEGATION.findall(output)) > len(NEGATION.findall(source)):
        yield "negation"
    for name, pattern in (("negation", NEGATION), ("hedge", HEDGE)):
        if len(pattern.findall(output)) < len(pattern.findall(source)):
            yield from (name for cue in pattern.finditer(source) if _dropped_alone(cue, edits))
    if Counter(CONDITION.findall(output.lower())) != Counter(CONDITION.findall(source.lower())):
        yield "condition"
    if Counter(NUMBER.findall(output.lower())) - Counter(NUMBER.findall(source.lower())):
        yield "quantity"
    names = {"I", *NAME.findall(source)}
    names |= {name.partition(" ")[2] for name in NAME.findall(source)[:1]}
    for name in NAME.finditer(output):
        opens = (
            not output[: name.start()].strip("\"'`“‘([—-") or output[name.start() - 1] in "\"'“‘"
        )
        if name[0] not in names and not (opens and name[0].partition(" ")[2] in {"", *names}):
            yield "name"
    if len(DANGLING.findall(output)) > len(DANGLING.findall(source)):
        yield "dangling"
    if _imbalance(output) != _imbalance(source):
        yield "bracket or quote"


def _dropped_alone(cue: re.Match[str], edits: Sequence[CompressionEdit]) -> bool:
    """Tells whether a negation or a hedge was deleted without the clause that it governs."""
    for edit in edits:
        if edit.start <= cue.start() < edit.end and edit.kind is not EditKind.ADJUSTMENT:
            before = count_words(cue.string[edit.start : cue.start()])
            after = count_words(cue.string[cue.end() : edit.end])
            opens_a_clause = cue[0].lower() == "without"
            # "no longer" or "may well have" went, and the words that it qualified stayed.
            stops_short = after <= 2 and cue.string[edit.end :].lstrip()[:1].isalpha()
            return not after or stops_short or (opens_a_clause and not before)
    return False


def require_planted_faults_found() -> None:
    for source, removed in PLANTED:
        start, text = source.index(removed), source.replace(removed, "")
        place = {"start": start, "end": start + len(removed)}
        edit = CompressionEdit(
            kind=EditKind.DELETION, source=removed, target="", rule="planted", **place
        )
        assert list(faults(source, text, [edit])), source


def _imbalance(text: str) -> list[int]:
    pairs = [text.count(a) - text.count(b) for a, b in ("()", "[]", "“”", ("``", "''"))]
    return [*pairs, text.count('"') % 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--style", type=Style, default=Style.CONCISE)
    parser.add_argument("--store", type=Path)
    arguments = parser.parse_args()
    require_planted_faults_found()
    sentences = sample_sentences(arguments.data, arguments.sentences, arguments.seed)
    with Store(arguments.store) as store:
        for ratio in RATIOS:
            found, changed, met, length = Counter(), 0, 0, ratio or "no length"
            for source in sentences:
                result = store.compress(source, ratio=ratio, style=arguments.style)
                for fault in sorted(set(faults(source, result.text, result.edits))):
                    found[fault] += 1
                    print(f"{fault}, {length}:\n  {source}\n  {result.text}")
                changed += result.text != source
                met += result.met
            print(
                f"Total, {length}: {len(sentences):,} outputs, {changed:,} changed, {met:,} met; "
                f"findings {dict(found)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
