"""Lets this node read another node's store over HTTP, as one shard of its corpus."""

import secrets
from typing import Any, TypeVar, cast

from urllib3 import PoolManager
from urllib3.exceptions import HTTPError

from consumers.cluster import wire
from consumers.cluster.roster import Member
from streamer.corpus.shard import Lookup
from streamer.errors import StateGoneError, UnreachableError
from streamer.signatures.recipe import Recipe

T = TypeVar("T")


class RemoteShard:
    """Runs lookups on another node. If it is pinned, all read the same commit as the first."""

    def __init__(
        self, http: PoolManager, member: Member, token: str | None, recipe: Recipe, *, pinned: bool
    ) -> None:
        self._http, self._member, self._pinned = http, member, pinned
        self._signer = wire.Signer(member.key, token)
        self._commit: int | None = None
        self.recipe = recipe

    def run(self, lookup: Lookup[..., T], *arguments: Any) -> T:
        return cast(T, self._call(lookup.name, *arguments))

    def snapshot(self, known_version: int) -> tuple[int, bytes | None]:
        """Fetches the version of the node's `ppmi` basis and index, and their file if it is new."""
        return cast(tuple[int, bytes | None], self._call(wire.SNAPSHOT, known_version))

    def paraphrases(self, known_version: int) -> tuple[int, bytes | None]:
        """Fetches the version of the node's table of paraphrases, and its file if it is new."""
        return cast(tuple[int, bytes | None], self._call(wire.PARAPHRASES, known_version))

    def is_replaying(self) -> bool:
        return bool(self._call(wire.IS_REPLAYING))

    def _call(self, method: str, *arguments: object) -> Any:
        body = wire.pack(wire.Call(method, arguments, self._commit, self._pinned))
        nonce = secrets.token_hex(16)
        headers = {
            wire.NONCE: nonce,
            wire.ADMISSION: self._signer.sign("nonce", nonce, b""),
            wire.SIGNATURE: self._signer.sign("call", nonce, body),
        }
        try:
            response = self._http.urlopen(
                "POST", self._member.url + wire.PATH, body=body, headers=headers, redirect=False
            )
        except HTTPError as error:
            raise self._unreachable(f"does not answer ({type(error).__name__})") from None
        if (packed := self._signer.unseal(nonce, response.data)) is None:
            cause = "has another token, or another store is served there"
            raise self._unreachable(cause if response.status == 401 else "cannot answer now")
        answer: wire.Answer = wire.unpack(packed)
        if answer.commit is None:
            raise StateGoneError(f"The store {self._member.store} changed during the request.")
        self._commit = answer.commit if self._pinned else None
        return answer.value

    def _unreachable(self, cause: str) -> UnreachableError:
        store = self._member.store
        return UnreachableError(
            f"The store {store} at {self._member.url} {cause}. Start its node; if it is lost, "
            f"restore its backup or start a node with --replace {store}. "
            + UnreachableError.ADVICE,
            store,
        )
