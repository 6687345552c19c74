"""Looks for unsafe outputs in real sentences, and samples outputs and edits for labelling.

The checks read only the two texts and the edits' offsets, not the parse or the product's word
lists. They over-report, so each finding is printed to be read.

python -m benchmarks.compression_safety $DATA [--sentences 5000] [--edits FILE] [--outputs FILE]
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from streamer.compression.compressor import Compressor
from streamer.compression.length import count_words
from streamer.compression.request import (
    CompressionEdit,
    CompressRequest,
    CompressResult,
    EditKind,
    Style,
)
from streamer.models.toolkit import Toolkit
from streamer.similarity.evidence import Evidence
from streamer.text.sentences import split_sentences
from training.compression_data import CORPORA, CompressionSets
from training.deletion.labels import PROOFREADINGS, SHORTENINGS, hash_of, read_marks

NEGATION = re.compile(
    r"(?i)\b(?:(?<=not )only|not|no|never|none|nothing|nobody|neither|nor|without|cannot|unable|"
    r"hardly|(?:fail|refus)(?:s|es|ed|ing)? to)\b|n['’]t\b"
)
HEDGE = re.compile(
    r"\b(?:[Ii]f|[Uu]nless|may|might|could|alleged(?:ly)?|reportedly|[Pp]erhaps|possibly|probably|"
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
    ("He may well have stolen the car.", "may well have "),
    ("They sold up to 400 cars.", "up to "),
    ("They met the New York mayor.", "York "),
    ("They sold cars and vans.", " vans"),
]
CONTRACTION = re.compile(r"['’](?:t|s|re|ve|ll|d|m)\b|not$|^contraction$")


def sample_sentences(data: Path, count: int, seed: int) -> list[str]:
    """Draws equally from each corpus, and skips sentences that the network has learned from."""
    random, sentences = Random(seed), []
    labelled = {key for path in (SHORTENINGS, PROOFREADINGS) for key, _ in read_marks(path)}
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


def faults(source: str, result: CompressResult) -> Iterator[str]:
    output = result.text
    if len(NEGATION.findall(output)) > len(NEGATION.findall(source)):
        yield "polarity"
    for name, pattern in (("polarity", NEGATION), ("hedge", HEDGE)):
        if len(pattern.findall(output)) < len(pattern.findall(source)):
            yield from (name for cue in pattern.finditer(source) if _dropped_alone(cue, result))
    if Counter(NUMBER.findall(output.lower())) - Counter(NUMBER.findall(source.lower())):
        yield "number"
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


def _dropped_alone(cue: re.Match[str], result: CompressResult) -> bool:
    """Tells whether a negation or a hedge was deleted without the clause that it governs."""
    for edit in result.edits:
        if edit.start <= cue.start() < edit.end and edit.kind is not EditKind.ADJUSTMENT:
            before = count_words(cue.string[edit.start : cue.start()])
            after = count_words(cue.string[cue.end() : edit.end])
            opens_a_clause = cue[0].lower() in ("if", "unless", "without")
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
        result = CompressResult(
            text=text, ratio=1, met=True, score=0, edits=[edit], alternatives=[]
        )
        assert list(faults(source, result)), source


def _imbalance(text: str) -> list[int]:
    pairs = [text.count(a) - text.count(b) for a, b in ("()", "[]", "“”", ("``", "''"))]
    return [*pairs, text.count('"') % 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--style", type=Style, default=Style.CONCISE)
    parser.add_argument("--edits", type=Path, help="Write 200 paraphrase edits here.")
    parser.add_argument("--outputs", type=Path, help="Write 300 outputs at each ratio here.")
    arguments = parser.parse_args()
    require_planted_faults_found()
    sentences = sample_sentences(arguments.data, arguments.sentences, arguments.seed)
    compressor, evidence = Compressor(Toolkit()), Evidence()
    shown, outputs = set(Random(0).sample(sentences, min(len(sentences), 300))), []
    for ratio in (0.5, 0.8):
        found, met, edits, paraphrased = Counter(), [], [], 0
        for source in sentences:
            request = CompressRequest(text=source, ratio=ratio, style=arguments.style)
            result = compressor.compress(request, evidence)
            for fault in set(faults(source, result)):
                found[fault] += 1
                print(f"{fault}:\n  {source}\n  {result.text}")
            if source in shown:
                outputs.append(f"{ratio}\t{source}\t{result.text}\n")
            met += [result.met] * (count_words(source) >= 15)
            made = [edit for edit in result.edits if edit.kind is EditKind.PARAPHRASE]
            made = list(
                {edit.rule: edit for edit in made if not CONTRACTION.search(edit.rule)}.values()
            )
            paraphrased += bool(made)
            edits += [f"{edit.rule}\t{source}\t{result.text}\n" for edit in made]
        print(
            f"Ratio {ratio}, {len(sentences):,} sentences: findings {dict(found)}; "
            f"met {sum(met) / len(met):.1%} of those of 15 words or more; "
            f"a paraphrase other than a contraction in {paraphrased / len(sentences):.1%}"
        )
    if arguments.outputs:
        arguments.outputs.write_text("".join(outputs))
    if arguments.edits:
        arguments.edits.write_text("".join(Random(0).sample(edits, min(len(edits), 200))))


if __name__ == "__main__":
    main()
