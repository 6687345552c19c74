"""Writes the commonest phrases' vectors or signatures for other tools."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory

from xopen import xopen

from storage.arrays import Floats
from storage.blocks import blocks
from storage.scope import EVERYTHING, Scope
from storage.state import State
from streamer.corpus.corpus import Corpus
from streamer.errors import InputError
from streamer.settings import Model
from streamer.similarity.cache import EMBEDDED, IndexCache
from streamer.similarity.candidates import frequent_phrases
from streamer.similarity.evidence import Evidence
from streamer.similarity.shapes import Shape, is_listable, shape_of
from streamer.similarity.terms import are_terms
from streamer.text.tokens import Phrase


def export(
    state: State,
    path: Path,
    *,
    min_count: int,
    limit: int,
    words_only: bool,
    unfiltered: bool = False,
    scope: Scope = EVERYTHING,
) -> int:
    """Writes the commonest phrases first, in the format that the file's suffix names."""
    corpus = Corpus.of(state).through(scope)
    counted = frequent_phrases(corpus, min_count)
    wanted = [each for each in counted if len(each[1]) == 1 or not words_only]
    phrases = [phrase for _, phrase in sorted(wanted, reverse=True)]
    evidence = Evidence(corpus, IndexCache(state.folder, EMBEDDED))
    suffixes = [suffix.lower() for suffix in path.suffixes]
    with _whole_or_not_at_all(path) as draft:
        if suffixes[-1:] == [".parquet"]:
            return _export_signatures(evidence, phrases[:limit], draft)
        phrases = list(islice(phrases if unfiltered else _words_and_terms(corpus, phrases), limit))
        return _export_vectors(evidence, phrases, draft, binary=".bin" in suffixes)


@contextmanager
def _whole_or_not_at_all(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the file's place unless an error is raised."""
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        yield path
        return
    target = path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
            yield (draft := Path(scratch, path.name))
            if target.exists():
                copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def _words_and_terms(corpus: Corpus, phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """Leaves out fragments, which would crowd the neighbours that another tool finds."""
    plain = (
        each
        for each in phrases
        if len(each) == 1 or (is_listable(each) and shape_of(each) is not Shape.PADDED)
    )
    for block in blocks(plain):
        whole = are_terms(corpus, block)
        yield from (each for each, term in zip(block, whole, strict=True) if term or len(each) == 1)


def _export_vectors(
    evidence: Evidence, phrases: Sequence[Phrase], path: Path, *, binary: bool
) -> int:
    """Writes word2vec's format, with `_` between tokens. Cosines are `ppmi` scores."""
    if Model.PPMI not in evidence.models:
        raise InputError("A store made from counts has no vectors. Export it to a .parquet file.")
    vectors: dict[str, Floats] = {}
    for block in blocks(phrases):
        for phrase, vector in zip(block, evidence.ppmi.vectors_of(block), strict=True):
            if vector.any():
                vectors.setdefault("_".join(phrase), vector)
    with xopen(path, "wb", threads=0) as file:
        file.write(f"{len(vectors)} {len(evidence.ppmi.basis.center)}\n".encode())
        for name, vector in vectors.items():
            values = vector.astype("<f4").tobytes() if binary else _digits(vector.tolist())
            file.write(b"%s %s\n" % (name.encode(), values))
    return len(vectors)


def _export_signatures(evidence: Evidence, phrases: Sequence[Phrase], path: Path) -> int:
    """Writes Parquet, with each phrase's count and signature under each LSH model."""
    import pyarrow as pa
    from pyarrow import parquet

    recipe = evidence.corpus.recipe
    columns = {"phrase": pa.array([" ".join(phrase) for phrase in phrases], pa.string())}
    for model in recipe.lsh_models:
        found = evidence.lsh[model].signatures(phrases)
        prefix = "" if model is Model.NGRAM else f"{model}_"
        bits = [row.tobytes() for row in found.bits]
        columns[f"{prefix}count"] = pa.array(found.counts)
        columns[f"{prefix}signature"] = pa.array(
            bits, pa.binary(recipe.bits // 8), mask=~found.bits.any(axis=1)
        )
    parquet.write_table(pa.table(columns, metadata={"recipe": recipe.model_dump_json()}), path)
    return len(phrases)


def _digits(values: list[float]) -> bytes:
    return (" ".join(["%.6f"] * len(values)) % tuple(values)).encode()
