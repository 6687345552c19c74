"""Parses a share of the sentences in worker processes, into annotated tokens."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import mmh3
import numpy as np

from storage.arrays import Ints
from storage.lexicon import Lexicon
from storage.rows import TextRows
from streamer.errors import ParserDiedError
from streamer.ingest.processes import worker_pool
from streamer.signatures.syntax import NODE, label_code
from streamer.text.constituents import category
from streamer.text.limits import MAX_PARSED_TOKENS
from streamer.text.sentences import split_sentences
from streamer.text.tokens import EDGE, Phrase, tokenize

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

    from streamer.text.parser import Parser

_TASK_CHARACTERS = 20_000  # These take about a third of a second to parse.
_TASKS_PER_WORKER_IN_BATCH = 64
_EDGE_NODE = (0, 0, 0, 0, 0, 0)


@dataclass(frozen=True)
class Parses:
    rows: TextRows  # Each sentence is a row.
    texts: Ints  # It comes from the text with this number in the batch.


class ParserPool:
    def __init__(self, pipeline: str | None, share: float, workers: int) -> None:
        self._pipeline, self._share, self._workers = pipeline, share, workers
        self._pool = worker_pool(workers)
        self._texts: list[str] = []
        self._characters = self._submitted = 0
        self._running: deque[Future[Parses]] = deque()
        self._done: list[Parses] = []

    @property
    def parser_name(self) -> str:
        with _worker_errors():
            return self._pool.submit(_parser_name, self._pipeline).result()

    @property
    def full(self) -> bool:
        return len(self._done) >= _TASKS_PER_WORKER_IN_BATCH * self._workers

    def add(self, text: str) -> None:
        """Queues a text for parsing, and waits if the workers have fallen behind."""
        self._texts.append(text)
        self._characters += len(text)
        if self._characters * max(self._share, 0.01) >= _TASK_CHARACTERS:
            self._submit()
            self._wait(leaving=2 * self._workers)

    def take(self) -> Parses | None:
        """Waits for all queued texts, and returns their parses, if there are any."""
        if self._texts:
            self._submit()
        self._wait(leaving=0)
        parts = self._done
        self.clear()
        if not parts:
            return None
        rows = TextRows.concatenate([part.rows for part in parts])
        return Parses(rows, np.concatenate([part.texts for part in parts]))

    def clear(self) -> None:
        self._texts, self._running, self._done = [], deque(), []
        self._characters = self._submitted = 0

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]

    def _submit(self) -> None:
        with _worker_errors():
            task = self._pool.submit(
                _parse, self._texts, self._submitted, self._pipeline, self._share
            )
        self._running.append(task)
        self._submitted += len(self._texts)
        self._texts, self._characters = [], 0

    def _wait(self, leaving: int) -> None:
        """Collects the oldest tasks' results until only `leaving` tasks are still running."""
        while len(self._running) > leaving:
            with _worker_errors():
                parses = self._running.popleft().result()
            if parses.rows:
                self._done.append(parses)


@contextmanager
def _worker_errors() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise ParserDiedError(
            "A parser process died. What was committed is safe; start again to go on."
        ) from error


def is_parsed(tokens: Phrase, share: float) -> bool:
    """Whether a sentence is in the parsed share. Its hash decides, so that all nodes agree."""
    chosen = mmh3.hash(" ".join(tokens), signed=False) < share * 2**32
    return chosen and len(tokens) <= MAX_PARSED_TOKENS


def annotated_rows(parses: Iterable[tuple[Phrase, "Doc"]]) -> TextRows:
    """Makes a row of each sentence, with each token's labels and place in the parse tree."""
    words, nodes = [EDGE], [_EDGE_NODE]
    for tokens, doc in parses:
        words += [*tokens, EDGE]
        nodes += [*map(_node, doc), _EDGE_NODE]
    annotations = np.array(nodes, NODE).view(np.uint8).reshape(len(nodes), -1)
    return replace(TextRows.of_sentences(*Lexicon.of(words).sorted()), annotations=annotations)


def _node(token: "Token") -> tuple[int, int, int, int, int, int]:
    return (
        label_code(token.tag_),
        label_code(token.dep_),
        label_code(category(token)),
        token.head.i - token.i,
        token.left_edge.i - token.i,
        token.right_edge.i - token.i,
    )


@cache
def _parser(pipeline: str | None) -> "Parser":
    from streamer.text.parser import Parser

    return Parser(pipeline)


def _parser_name(pipeline: str | None) -> str:
    return _parser(pipeline).name


def _parse(texts: list[str], first: int, pipeline: str | None, share: float) -> Parses:
    chosen = list(_sentences_to_parse(texts, share))
    parser = _parser(pipeline)
    with parser.scope():
        docs = parser.parse((sentence for _, sentence, _ in chosen), entities=False, lemmas=False)
        rows = annotated_rows(zip((tokens for *_, tokens in chosen), docs, strict=True))
    return Parses(rows, np.array([first + number for number, *_ in chosen], np.int64))


def _sentences_to_parse(texts: list[str], share: float) -> Iterator[tuple[int, str, Phrase]]:
    for number, text in enumerate(texts):
        for sentence in split_sentences(text):
            if is_parsed(tokens := tokenize(sentence), share):
                yield number, sentence, tokens
