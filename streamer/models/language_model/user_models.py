"""Opens a user's own language model: ARPA text, a KenLM binary, or our .npz format."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from streamer.errors import InputError
from streamer.models.language_model.backoff import (
    END,
    START,
    UNKNOWN,
    BackoffModel,
    Floats,
    NgramTable,
)
from streamer.text.files import read_lines
from streamer.text.tokens import EDGE, Phrase

_LN_10 = math.log(10)
_SPECIAL = {"<s>": START, "</s>": END, "<unk>": UNKNOWN, "<UNK>": UNKNOWN}
_CLOSED_VOCABULARY_UNKNOWN = "-7 <unk>"
_SEPARATORS = " \t\r\n"  # Any other space, such as a no-break one, is part of a word.
_FIELD = re.compile(f"[^{_SEPARATORS}]+")


class KenLMModel:
    def __init__(self, path: Path) -> None:
        try:
            import kenlm
        except ImportError:
            raise InputError(
                f"{path} is a KenLM binary. Install the `kenlm` extra, or give the ARPA file."
            ) from None
        self._model = kenlm.Model(str(path))
        self.order: int = self._model.order

    def log_probs(self, ngrams: Sequence[Phrase]) -> Floats:
        return np.array([_LN_10 * self._log10(ngram) for ngram in ngrams])

    def _log10(self, ngram: Phrase) -> float:
        starts = len(ngram) > 1 and ngram[0] == EDGE
        *_, last = self._model.full_scores(" ".join(ngram), bos=starts, eos=ngram[-1] == EDGE)
        return float(last[0])


def open_model(path: Path) -> BackoffModel | KenLMModel:
    try:
        if path.suffix == ".npz":
            return BackoffModel.load(path)
        with path.open("rb") as file:
            is_kenlm = file.read(7) == b"mmap lm"
        return KenLMModel(path) if is_kenlm else _read_arpa(path)
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        raise InputError(f"Cannot read the language model {path}: {error}.") from None


def _read_arpa(path: Path) -> BackoffModel:
    ids: dict[str, int] = {}
    tables: list[NgramTable] = []
    for order, lines in enumerate(_sections(path), start=1):
        if order == 1 and not any("<unk>" in line.lower() for line in lines):
            lines.append(_CLOSED_VOCABULARY_UNKNOWN)
        ngrams = np.empty((len(lines), order), np.int64)
        logs = np.zeros((len(lines), 2))
        for row, line in enumerate(lines):
            log_prob, *fields = _FIELD.findall(line)
            words = [_SPECIAL.get(word, word) for word in fields[:order]]
            if order == 1:
                ids.setdefault(words[0], len(ids))
            ngrams[row] = [ids[word] for word in words]
            logs[row] = float(log_prob), float(fields[order]) if fields[order:] else 0
        rows = np.zeros(len(lines), np.int64)
        for table, column in zip(tables, ngrams.T, strict=False):
            rows = table.rows(rows * len(ids) + column)
        keys = rows * len(ids) + ngrams[:, -1]
        by_key = np.argsort(keys)[np.count_nonzero(rows < 0) :]
        tables.append(NgramTable(keys[by_key], *(logs[by_key].T * _LN_10)))
    if not {START, END} <= ids.keys():
        raise ValueError("it is not an ARPA file with <s> and </s>")
    return BackoffModel(list(ids), tables)


def _sections(path: Path) -> Iterator[list[str]]:
    section: list[str] | None = None
    for line in filter(None, (line.strip(_SEPARATORS) for line in read_lines(path))):
        if line.startswith("\\"):
            if section:
                yield section
            section = [] if line.lower().endswith("-grams:") else None
        elif section is not None:
            section.append(line)
    if section is not None:
        raise ValueError("it stops before its \\end\\ line")
