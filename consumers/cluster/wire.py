"""Encodes calls between nodes as MessagePack, and signs both the calls and their answers.

A signature uses the store's key from the ledger and the service's token. It proves that the caller
can read the ledger and knows the token, and that the answer comes from that store. Neither secret
is sent with a call.
"""

import hmac
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, get_args, get_type_hints

import msgpack
import numpy as np

from streamer.corpus.lookups import LOOKUPS
from streamer.records import Record

PATH = "/cluster"
NONCE, ADMISSION, SIGNATURE = "streamer-nonce", "streamer-admission", "streamer-signature"
STILL_WORKING = b" "
"""A node sends this each second until it has an answer, so that slow is not taken for down."""
SNAPSHOT = "snapshot"
"""This call fetches a node's `ppmi` basis and neighbour index."""
PARAPHRASES = "paraphrase-table"
"""This call fetches a node's table of paraphrases."""
IS_REPLAYING = "is-replaying"
"""This call shows that a node is up, and reads no store. All other calls are lookups."""


@dataclass(frozen=True)
class Call:
    method: str
    arguments: tuple[Any, ...]
    commit: int | None  # The request's earlier calls read this commit.
    pinned: bool


@dataclass(frozen=True)
class Answer:
    commit: int | None  # This is None if the requested commit is no longer open.
    value: Any


def _records_in(hints: Iterable[Any]) -> Iterator[Any]:
    """Yields the dataclasses and record classes that these type hints name, at any depth."""
    for hint in hints:
        if is_dataclass(hint):
            yield hint
            yield from _records_in(get_type_hints(hint).values())
        elif isinstance(hint, type(Record)):
            yield hint
            yield from _records_in(each.annotation for each in hint.model_fields.values())
        yield from _records_in(get_args(hint))


_ARRAY, _RECORD = 0, 1
_LOOKUP_HINTS = [hint for each in LOOKUPS.values() for hint in get_type_hints(each.read).values()]
_RECORDS = {kind.__name__: kind for kind in _records_in([Call, Answer, *_LOOKUP_HINTS])}
"""Only these classes are ever built from another node's bytes."""


@dataclass(frozen=True)
class Signer:
    key: str
    token: str | None

    def sign(self, role: str, nonce: str, body: bytes) -> str:
        secret = hmac.digest(self.key.encode(), (self.token or "").encode(), "sha256")
        signature = hmac.new(secret, f"{role}\n{nonce}\n".encode(), "sha256")
        signature.update(body)
        return signature.hexdigest()

    def accepts(self, role: str, nonce: str, body: bytes, signature: str) -> bool:
        return hmac.compare_digest(self.sign(role, nonce, body).encode(), signature.encode())

    def seal(self, nonce: str, answer: bytes) -> bytes:
        """Puts the signature before an answer, since the headers may be sent before it is known."""
        return b"%b\n%b" % (self.sign("answer", nonce, answer).encode(), answer)

    def unseal(self, nonce: str, body: bytes) -> bytes | None:
        """Returns the answer in a response's body, or None if its signature is wrong."""
        signature, _, answer = body.partition(b"\n")
        given = signature.lstrip(STILL_WORKING).decode("latin-1")
        return answer if self.accepts("answer", nonce, answer, given) else None


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(value, default=_extend)
    return packed


def unpack(raw: bytes) -> Any:
    return msgpack.unpackb(raw, ext_hook=_restore, use_list=False)


def _extend(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return msgpack.ExtType(_ARRAY, pack([value.dtype.str, value.shape, value.tobytes()]))
    names = (
        type(value).model_fields if isinstance(value, Record) else [f.name for f in fields(value)]
    )
    parts = {name: getattr(value, name) for name in names}
    return msgpack.ExtType(_RECORD, pack([type(value).__name__, parts]))


def _restore(code: int, raw: bytes) -> Any:
    if code == _ARRAY:
        dtype, shape, content = unpack(raw)
        return np.frombuffer(content, dtype).reshape(shape).copy()
    name, parts = unpack(raw)
    return _RECORDS[name](**parts)
