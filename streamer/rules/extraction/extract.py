"""Extracts a grammar in five stages: tokenise, align, parse, count translation rules, pivot."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from numpy.typing import NDArray

from streamer.errors import InputError
from streamer.records import Record
from streamer.rules.extraction.examples import RuleExamples
from streamer.rules.extraction.occurrences import OCCURRENCE, find_occurrences
from streamer.rules.extraction.parallel_corpus import ParallelCorpus, align_shards
from streamer.rules.extraction.paraphrases import ppdb_rules
from streamer.rules.extraction.pivots import pivot
from streamer.rules.extraction.settings import Bitext, PruningSettings
from streamer.rules.extraction.shards import MAX_WORDS, write_shards
from streamer.rules.extraction.spans import label_shard, read_spans
from streamer.rules.extraction.translations import TranslationRules, count_translations
from streamer.rules.extraction.workspace import Workspace
from streamer.rules.files import read_rules, write_lines
from streamer.rules.lines import parse_line
from streamer.rules.score_files import score_grammar
from streamer.rules.word_alignment import require_aligner
from streamer.similarity.evidence import Evidence
from streamer.text.parser import Parser

Progress = Callable[[str, int, int | None], None]
"""A progress callback is given the stage, the steps done and, if known, the steps in all."""


class Extracted(Record):
    sentence_pairs: int
    translation_rules: int
    rules: int


def extract_grammar(
    bitexts: Sequence[Bitext],
    output: Path,
    *,
    parser: Parser,
    work: Path,
    pruning: PruningSettings,
    enough_pairs: int | None = None,
    progress: Progress = lambda *_: None,
) -> Extracted:
    """Writes a grammar to `output`. Each stage's result is cached in `work` for later runs."""
    is_aligned = all(bitext.alignment for bitext in bitexts)
    if not is_aligned:
        require_aligner()
    only = list(read_rules(pruning.only)) if pruning.only else None
    workspace = Workspace(work)
    with write_lines(output) as write:
        shards = _tokenize(bitexts, enough_pairs, workspace, progress)
        progress("Aligning words", 0, None)
        alignment = None if is_aligned else align_shards(shards, workspace)
        corpus = ParallelCorpus.load(shards, alignment)
        spans = []
        for done, shard in enumerate(shards):
            progress("Parsing", done, len(shards))
            spans.append(label_shard(shard, parser, workspace))

        def count(path: Path) -> None:
            label_ids: dict[str, int] = {}
            batches = _occurrences(corpus, spans, label_ids, progress)
            count_translations(batches, label_ids, pruning.min_occurrences, work).save(path)

        made_from = [path.name for path in [*shards, *spans, alignment] if path]
        counted = workspace.step(
            "translations.npz", [*made_from, OCCURRENCE, pruning.min_occurrences], count
        )
        translations = TranslationRules.load(counted)
        progress("Pivoting", 0, None)
        rules = 0
        pairs, examples = pivot(translations, pruning), RuleExamples(corpus, translations)
        pivoted = ppdb_rules(pairs, examples, shorter=pruning.shorter, only=only)
        lines: Iterable[str] = map(str, pivoted)
        if pruning.min_score:
            lines = score_grammar(map(parse_line, lines), Evidence(), [], pruning.min_score)
        for line in lines:
            write(line)
            rules += 1
    return Extracted(
        sentence_pairs=len(corpus.english.offsets) - 1,
        translation_rules=len(translations.counts),
        rules=rules,
    )


def _tokenize(
    bitexts: Sequence[Bitext], enough_pairs: int | None, workspace: Workspace, progress: Progress
) -> list[Path]:
    shards: list[Path] = []
    pairs = 0
    for shard in (shard for bitext in bitexts for shard in write_shards(bitext, workspace)):
        progress("Reading", len(shards), None)
        if rows := pq.read_metadata(shard).num_rows:
            shards.append(shard)
            pairs += rows
        if enough_pairs and pairs >= enough_pairs:
            break
    if not shards:
        raise InputError(f"The bitext has no English line of 1 to {MAX_WORDS} words.")
    return shards


def _occurrences(
    corpus: ParallelCorpus,
    span_files: Sequence[Path],
    label_ids: dict[str, int],
    progress: Progress,
) -> Iterator[NDArray[Any]]:
    first_sentence = 0
    for done, path in enumerate(span_files):
        progress("Finding translation rules", done, len(span_files))
        spans = read_spans(path, label_ids)
        spans["sentence"] += first_sentence
        first_sentence = int(spans["sentence"][-1]) + 1
        yield find_occurrences(corpus, spans)
    progress("Counting translation rules", 0, None)
