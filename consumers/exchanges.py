"""Decides what a client sends, to which node, and what the responses mean. It sends nothing itself.

An exchange is a generator. It yields each post, and is given the response or thrown the error.
So the blocking client and the asyncio one share all their logic.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar
from warnings import warn

import httpx
from pydantic_core import PydanticSerializationError, from_json, to_json

from storage.blocks import blocks_within
from streamer.errors import InputError, UnavailableError
from streamer.ingest.reading.objects import ReadingOptions, is_missing, records_of, require_record
from streamer.messages import array_of, cost_of
from streamer.operations import OPERATIONS
from streamer.records import Reply, Request
from streamer.text.limits import MAX_BATCH_REQUESTS, MAX_MESSAGE_BYTES

_CONNECT_SECONDS = 5
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout)
_QUERY, _SENTENCES = "/v1/query", "/v1/sentences"


@dataclass(frozen=True)
class Post:
    url: str
    body: bytes
    headers: dict[str, str]


T = TypeVar("T")
Exchange = Generator[Post, httpx.Response, T]


class Exchanges:
    def __init__(self, url: str | Sequence[str], token: str | None, timeout: float) -> None:
        given = filter(None, map(str.strip, url.split(",") if isinstance(url, str) else url))
        if not (urls := [each if "://" in each else f"http://{each}" for each in given]):
            raise InputError("Name the service's address.")
        self.timeout = httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
        self.headers = httpx.Headers({"Content-Type": "application/json"})
        try:
            self._urls = [str(httpx.URL(each)).rstrip("/") for each in urls]
            self.headers.update({"Authorization": f"Bearer {token}"} if token else {})
        except (httpx.InvalidURL, UnicodeError):
            raise InputError("The service's address or token is malformed.") from None

    def add(self, texts: Iterable[Any], key: str | None, options: ReadingOptions) -> Exchange[None]:
        for part, body in enumerate(_bodies(texts, options)):
            headers = {"Idempotency-Key": f"{key}/{part}"} if key else {}
            response = yield from self._post(_SENTENCES, body, headers, repeatable=bool(headers))
            with _reading(response) as fields:
                if not response.is_success:
                    Reply.of(fields).unwrap()
                warnings = fields.get("warnings", ())
            for line in warnings:
                warn(line, stacklevel=4)

    def reply(self, request: Request) -> Exchange[Reply]:
        repeatable = request.op != "forget"
        response = yield from self._post(_QUERY, request.encode(), {}, repeatable=repeatable)
        with _reading(response) as fields:
            return Reply.of(fields, OPERATIONS[request.op].result)

    def replies(self, requests: Sequence[Request]) -> Exchange[list[Reply]]:
        replies: list[Reply] = []
        for body in _batches(requests):
            response = yield from self._post(_QUERY, array_of(body), {}, repeatable=True)
            asked = requests[len(replies) : len(replies) + len(body)]
            with _reading(response) as answer:
                if not isinstance(answer, list):  # The whole batch was refused.
                    answer = [{**answer, "id": request.id} for request in asked]
                for request, fields in zip(asked, answer, strict=True):
                    replies.append(Reply.of(fields, OPERATIONS[request.op].result))
        return replies

    def _post(
        self, path: str, body: bytes, headers: dict[str, str], *, repeatable: bool
    ) -> Exchange[httpx.Response]:
        urls, refusal, failures = self._urls, None, []
        for place, url in enumerate(urls):
            try:
                response = yield Post(url + path, body, headers)
            # The error's own message would repeat the token.
            except (httpx.LocalProtocolError, UnicodeError):
                raise InputError("The token or the idempotency key is malformed.") from None
            except httpx.HTTPError as error:
                failures.append(f"{url}: {error}")
                go_on = repeatable or isinstance(error, _NEVER_SENT)
            else:
                if response.status_code not in (502, 503):
                    return response
                refusal, go_on = response, repeatable
            self._urls = [*urls[place + 1 :], *urls[: place + 1]]
            if not go_on:
                break
        if refusal:
            return refusal
        raise UnavailableError(f"Cannot reach the service at {'; nor at '.join(failures)}.")


@contextmanager
def _reading(response: httpx.Response) -> Iterator[Any]:
    try:
        yield from_json(response.content)
    except (ValueError, TypeError, AttributeError):
        raise UnavailableError(
            f"{response.url} answered with status {response.status_code}, not as Streamer does."
        ) from None


def _batches(requests: Sequence[Request]) -> Iterator[list[bytes]]:
    """Cuts by cost, which keeps a batch within every limit and far from the deadline."""
    for block in blocks_within(requests, MAX_BATCH_REQUESTS, cost_of):
        yield from _within_a_message(map(Request.encode, block), 1)


def _within_a_message(items: Iterable[bytes], used: int) -> Iterator[list[bytes]]:
    return blocks_within(items, MAX_MESSAGE_BYTES - used, lambda each: len(each) + 1)


def _bodies(texts: Iterable[Any], options: ReadingOptions) -> Iterator[bytes]:
    # A post's time and source are defaults, but here they are for all texts, as in `Store.add`.
    fields = {f"{name}_field": "" for name in ("time", "source") if name in options} | options
    start = _json({**fields, "texts": []}).removesuffix(b"]}")
    for block in _within_a_message(map(_encode_record, records_of(texts)), len(start) + 1):
        yield start + b",".join(block) + b"]}"


def _encode_record(record: object) -> bytes:
    require_record(record)
    if isinstance(record, Mapping):
        record = {str(name): value for name, value in record.items() if not is_missing(value)}
    return _json(record)


def _json(value: object) -> bytes:
    try:
        return to_json(value, inf_nan_mode="null", fallback=str)
    except (PydanticSerializationError, UnicodeError):
        raise InputError("A text must be a str, with no half of a surrogate pair.") from None
