"""Another node's store as a source."""

import secrets
from collections.abc import Sequence
from typing import Any, cast

import httpx

from consumers.cluster import wire
from consumers.cluster.roster import Member
from storage.accumulators import Accumulators
from storage.arrays import Hashes, Ints
from storage.phrases import Phrases
from streamer.errors import MovedOnError, UnreachableError
from streamer.info import StoreInfo
from streamer.recipe import Recipe
from streamer.settings import Model
from streamer.sources.source import Totals
from streamer.sources.windows import Windows
from streamer.text.tokens import Phrase


class RemoteShard:
    """If pinned, every call reads the state that the first one did."""

    def __init__(
        self, http: httpx.Client, member: Member, token: str | None, recipe: Recipe, *, pinned: bool
    ) -> None:
        self._http, self._member, self._pinned = http, member, pinned
        self._signer = wire.Signer(member.key, token)
        self._commit: int | None = None
        self.recipe = recipe

    def totals(self) -> Totals:
        return cast(Totals, self._call("totals"))

    def describe(self) -> list[StoreInfo]:
        return list(self._call("describe"))

    def counts(self, phrases: Phrases) -> Ints:
        return cast(Ints, self._call("counts", phrases))

    def count_long(self, phrase: Phrase) -> int:
        return cast(int, self._call("count_long", phrase))

    def accumulators(self, model: Model, phrases: Sequence[Phrase]) -> Accumulators:
        return cast(Accumulators, self._call("accumulators", model, phrases))

    def windows(self, phrases: Phrases, limit: int, reach: int) -> Windows:
        return cast(Windows, self._call("windows", phrases, limit, reach))

    def examples(self, phrase: Phrase, limit: int) -> list[str]:
        return list(self._call("examples", phrase, limit))

    def spell(self, words: Hashes) -> list[str | None]:
        return list(self._call("spell", words))

    def common_words(self, limit: int) -> Hashes:
        return cast(Hashes, self._call("common_words", limit))

    def common_phrases(self, floor: int) -> Phrases:
        return cast(Phrases, self._call("common_phrases", floor))

    def note(self, key: str) -> str | None:
        return cast(str | None, self._call(wire.NOTE, key))

    def snapshot(self, known_version: int) -> tuple[int, bytes | None]:
        """The version of the node's basis and index, and their file if that is another one."""
        return cast(tuple[int, bytes | None], self._call(wire.SNAPSHOT, known_version))

    def _call(self, method: str, *arguments: object) -> Any:
        body = wire.pack(wire.Call(method, arguments, self._commit, self._pinned))
        nonce = secrets.token_hex(16)
        headers = {
            wire.NONCE: nonce,
            wire.ADMISSION: self._signer.sign("nonce", nonce, b""),
            wire.SIGNATURE: self._signer.sign("call", nonce, body),
        }
        try:
            response = self._http.post(self._member.url + wire.PATH, content=body, headers=headers)
        except httpx.HTTPError as error:
            raise self._unreachable(f"does not answer ({type(error).__name__})") from None
        signature = response.headers.get(wire.SIGNATURE, "")
        if not self._signer.accepts("answer", nonce, response.content, signature):
            cause = "has another token, or another store is served there"
            raise self._unreachable(cause if response.status_code == 401 else "cannot answer now")
        answer: wire.Answer = wire.unpack(response.content)
        if answer.commit is None:
            raise MovedOnError(f"The store {self._member.store} changed during the request.")
        self._commit = answer.commit if self._pinned else None
        return answer.value

    def _unreachable(self, cause: str) -> UnreachableError:
        store = self._member.store
        return UnreachableError(
            f"The store {store} at {self._member.url} {cause}. Start its node; if it is lost, "
            f"restore its backup or start a node with --replace {store}. "
            "Set allow_partial for an answer without it.",
            store,
        )
