"""Makes a store of accumulators alone from n-gram count files, as the paper did.

Lines are `w1 w2 ... <tab> count`, as in Web 1T. "w p" adds its count of the feature (left, w)
to the phrase p, and "p v" adds it of (right, v). A phrase's own line gives its count.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import compress
from pathlib import Path
from shutil import rmtree

import numpy as np

from storage.accumulators import Accumulators
from storage.blocks import blocks
from storage.copying import building
from storage.database import Database
from storage.phrases import MAX_PHRASE_TOKENS, encode_phrase, hash_words
from storage.writer import Writer
from streamer.errors import InputError
from streamer.settings import Model
from streamer.signatures.ngram import LEFT, RIGHT, add_counted
from streamer.signatures.projection import make_pool
from streamer.signatures.recipe import Recipe
from streamer.text.files import read_lines
from streamer.text.tables import line_error
from streamer.text.tokens import EDGE, Phrase, normalize

_EDGE_MARKERS = {"<S>", "</S>", "<s>", "</s>"}
_LINES_AT_ONCE = 50_000
_LARGEST_COUNT = 10**14  # This keeps sums far inside 64 bits.


def store_from_counts(folder: Path, paths: Sequence[Path], recipe: Recipe, min_count: int) -> None:
    """Builds a store in two passes: one finds the frequent phrases, and one adds their contexts."""
    recipe = recipe.model_copy(update={"from_counts": True})
    with building(folder, recipe.first_manifest()) as writer:
        _start_accumulators(writer, paths, recipe, min_count)
        for block in _read_counts(paths):
            _add_contexts(writer, block, recipe)
        writer.compact()


def _start_accumulators(
    writer: Writer, paths: Sequence[Path], recipe: Recipe, min_count: int
) -> None:
    """Gives each phrase that reaches `min_count` an accumulator with its count and no contexts.

    Counts are summed on disk first, since spellings that differ in case lie far apart in the files.
    """
    folder = writer.folder / "counts"
    with closing(Database(folder, create=True)) as summed:
        _sum_counts(writer, paths, summed)
        frequent = (
            (text, int(count)) for text, count in summed.scan(b"") if int(count) >= min_count
        )
        for counts in map(dict, blocks(frequent, _LINES_AT_ONCE)):
            rows, change = Accumulators.zeros(len(counts), recipe.bits), writer.change()
            rows.counts[:] = list(counts.values())
            change.put_accumulators(Model.NGRAM, counts, rows)
            change.manifest.corpora[Model.NGRAM].accumulators += len(counts)
            writer.commit(change)
    rmtree(folder)


def _sum_counts(writer: Writer, paths: Sequence[Path], summed: Database) -> None:
    """Sums each phrase's counts into `summed`, and commits the totals of tokens and sentences."""
    change = writer.change()
    totals = change.manifest.corpora[Model.NGRAM]
    for block in _read_counts(paths):
        phrases = {ngram: count for ngram, count in block.items() if _is_phrase(ngram)}
        totals.tokens += sum(count for phrase, count in phrases.items() if len(phrase) == 1)
        totals.sentences += block[EDGE,] // 2  # A sentence has two edges.
        texts = list(map(encode_phrase, phrases))
        summed.write(
            (text, b"%d" % (count + int(before or 0)))
            for text, count, before in zip(texts, phrases.values(), summed.get(texts), strict=True)
        )
    if not totals.tokens:
        raise InputError("The files hold no single words. Give all orders, from 1-grams up.")
    writer.commit(change)


def _add_contexts(writer: Writer, block: Counter[Phrase], recipe: Recipe) -> None:
    """Adds each n-gram's first and last word as a context of the phrase that the rest makes."""
    contexts = [
        (encode_phrase(phrase), side, word, count)
        for ngram, count in block.items()
        for phrase, side, word in ((ngram[1:], LEFT, ngram[0]), (ngram[:-1], RIGHT, ngram[-1]))
        if _is_phrase(phrase)
    ]
    texts = list({text for text, *_ in contexts})
    texts = list(compress(texts, writer.has_accumulators(Model.NGRAM, texts)))
    if not texts:
        return
    row_of = {text: row for row, text in enumerate(texts)}
    phrases, sides, words, counts = zip(
        *(each for each in contexts if each[0] in row_of), strict=True
    )
    rows = writer.accumulators(Model.NGRAM, texts, recipe.bits)
    targets = np.array([row_of[text] for text in phrases])
    pool = make_pool(recipe.seed, recipe.bits)
    add_counted(rows.sums, pool, targets, np.array(sides), hash_words(words), np.array(counts))
    change = writer.change()
    change.put_accumulators(Model.NGRAM, texts, rows)
    writer.commit(change)


def _read_counts(paths: Iterable[Path]) -> Iterator[Counter[Phrase]]:
    block: Counter[Phrase] = Counter()
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            if not (cells := line.split()):
                continue
            *words, count = cells
            if not (
                words and count.isdecimal() and len(count) < 20 and int(count) <= _LARGEST_COUNT
            ):
                raise line_error(path, number, "expected words, a tab and a whole count.")
            if ngram := _ngram(words):
                block[ngram] += int(count)
            if len(block) >= _LINES_AT_ONCE:
                yield block
                block = Counter()
    yield block


def _ngram(words: list[str]) -> Phrase:
    """Normalises the words of an n-gram, or returns nothing if it is too long to be of use.

    They are not tokenised again, because splitting a word would change the n-gram's length.
    """
    ngram = tuple(EDGE if word in _EDGE_MARKERS else normalize(word) or word for word in words)
    return ngram if len(ngram) <= MAX_PHRASE_TOKENS + 1 else ()


def _is_phrase(ngram: Phrase) -> bool:
    return 0 < len(ngram) <= MAX_PHRASE_TOKENS and EDGE not in ngram
