"""Gives a spaCy pipeline's tokens, spans and documents their vectors from a live stream.

spaCy imports this module whenever it makes a pipeline, so the library is imported only on use.
"""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from storage.blocks import blocks
from streamer.errors import InputError
from streamer.text.limits import MAX_LOOKUP_TOKENS

if TYPE_CHECKING:
    from streamer.operations import Streamer

Vector = NDArray[np.float32]
Stretch = Doc | Span | Token

SPACE = "streamer_space"
"""A document's `user_data` has the name of its vectors' space under this key."""

_TEXTS_A_REQUEST, _LONGEST_TEXT = 2_000, 200
_ANY_TEXT = "."  # Each fetch asks for this too, so that even an empty one learns the width.


@Language.factory(
    "streamer_vectors", default_config={"store": None, "url": None, "model": None, "view": None}
)
def make_streamer_vectors(
    nlp: Language,
    name: str,
    store: str | None,
    url: str | None,
    model: str | None,
    view: dict[str, Any] | None,
) -> "StreamerVectors":
    if (store is None) == (url is None):
        raise InputError("streamer_vectors needs either `store` or `url` in its config.")
    return StreamerVectors(store, url, {"model": model, "view": view})


class StreamerVectors:
    """Fetches the vectors of tokens and entities at once, and any other span's when it is read.

    A service's token comes from STREAMER_TOKEN, since a pipeline's config is saved with it.
    """

    def __init__(self, store: str | None, url: str | None, options: dict[str, Any]) -> None:
        self._store, self._url, self._options = store, url, options

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in blocks(docs, batch_size):
            texts = [{each.text for each in (*doc, *doc.ents, doc)} for doc in batch]
            space, vectors = self.fetch(set().union(*texts))
            for doc, own in zip(batch, texts, strict=True):
                hooks = _Hooks(self, {text: vectors[text] for text in (*own, _ANY_TEXT)})
                doc.user_data[SPACE] = space
                for kind in (doc.user_hooks, doc.user_span_hooks, doc.user_token_hooks):
                    kind.update(vector=hooks, has_vector=hooks.has_vector, similarity=_similarity)
                yield doc

    def fetch(self, texts: set[str]) -> tuple[str, dict[str, Vector]]:
        """Returns vectors that all lie in one space. A text that is no phrase gets zeros."""
        phrases = blocks([_ANY_TEXT, *filter(_is_phrase, texts)], _TEXTS_A_REQUEST)
        found = [(each, self._streamer.vectors(each, **self._options)) for each in phrases]
        if len({result.space for _, result in found}) > 1:
            return self.fetch(texts)
        vectors = dict.fromkeys(texts, np.zeros_like(found[0][1].vectors[0]))
        for some, result in found:
            vectors.update(zip(some, map(np.copy, result.vectors), strict=True))
        return found[0][1].space, vectors

    def close(self) -> None:
        if streamer := vars(self).pop("_streamer", None):
            streamer.close()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_streamer"}

    @cached_property
    def _streamer(self) -> "Streamer":
        if self._url:
            from consumers.client import Client

            return Client(self._url, token=os.environ.get("STREAMER_TOKEN"))
        from streamer import Store

        return Store(self._store)


class _Hooks:
    """Keeps the vectors of one document, and is called for the vector of a stretch of it."""

    def __init__(self, source: StreamerVectors, vectors: dict[str, Vector]) -> None:
        self._source, self._vectors = source, vectors

    def __call__(self, stretch: Stretch) -> Vector:
        """A span that is too long for a phrase, or has an unknown word, sums its tokens."""
        tokens = [stretch] if isinstance(stretch, Token) else list(stretch)
        texts = {token.text for token in tokens} | set(filter(_is_phrase, [stretch.text]))
        if missing := texts - self._vectors.keys():
            self.fetch(_doc_of(stretch), missing)
        if stretch.text in texts and self._vectors[stretch.text].any():
            return self._vectors[stretch.text]
        total = sum((self._vectors[each.text] for each in tokens), 0 * self._vectors[_ANY_TEXT])
        return total / (np.linalg.norm(total) or np.float32(1))

    def has_vector(self, stretch: Stretch) -> bool:
        return bool(self(stretch).any())

    def fetch(self, doc: Doc, texts: set[str]) -> None:
        """Fetches all the document's vectors again if the stream's space has changed."""
        space, vectors = self._source.fetch(texts)
        if space != doc.user_data[SPACE]:
            space, vectors = self._source.fetch(texts | self._vectors.keys())
        doc.user_data[SPACE] = space
        self._vectors |= vectors


def _similarity(first: Stretch, second: Stretch) -> float:
    """Compares two vectors, after bringing both documents into the stream's present space."""
    sides = [(each, _doc_of(each), _hooks_of(each)) for each in (first, second)]
    for stretch, _, hooks in sides:
        hooks(stretch)
    if len({doc.user_data[SPACE] for _, doc, _ in sides}) > 1:
        for _, doc, hooks in sides:
            hooks.fetch(doc, set())
    if len({doc.user_data[SPACE] for _, doc, _ in sides}) > 1:
        raise InputError("These vectors come from different stores or models.")
    own, other = (hooks(stretch) for stretch, _, hooks in sides)
    return float(own @ other)


def _hooks_of(stretch: Stretch) -> _Hooks:
    if not isinstance(hooks := _doc_of(stretch).user_hooks.get("vector"), _Hooks):
        raise InputError("Both sides must come from a pipeline with streamer_vectors.")
    return hooks


def _doc_of(stretch: Stretch) -> Doc:
    return stretch if isinstance(stretch, Doc) else stretch.doc


def _is_phrase(text: str) -> bool:
    from streamer.text.tokens import tokenize

    return len(text) <= _LONGEST_TEXT and 0 < len(tokenize(text)) <= MAX_LOOKUP_TOKENS
