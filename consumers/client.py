"""Offers the Python API of a running service, over HTTP."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack
from warnings import warn

import httpx
from pydantic_core import PydanticSerializationError, to_json

from storage.blocks import blocks_within
from streamer.errors import InputError, UnavailableError
from streamer.ingest.reading.objects import ReadingOptions, is_missing, records_of, require_record
from streamer.operations import OPERATIONS, Streamer
from streamer.records import Record, Reply, Request
from streamer.text.limits import MAX_MESSAGE_BYTES

_CONNECT_SECONDS = 5
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout)


class Client(Streamer):
    """Takes one address, or several of nodes that read the same topics.

    It stays with an address until that fails, and then tries each of the others. Text is sent again
    only if that cannot count it twice: with an idempotency key, or if it never reached a node.
    """

    def __init__(
        self,
        url: str | Sequence[str] = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        timeout: float = 150,
    ) -> None:
        given = filter(None, map(str.strip, url.split(",") if isinstance(url, str) else url))
        if not (urls := [each if "://" in each else f"http://{each}" for each in given]):
            raise InputError("Name the service's address.")
        headers = {"Content-Type": "application/json"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        try:
            self._urls = [str(httpx.URL(each)).rstrip("/") for each in urls]
            self._http = httpx.Client(
                headers=headers,
                timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            )
        except (httpx.InvalidURL, UnicodeError):
            raise InputError("The service's address or token is malformed.") from None

    def add(
        self,
        texts: Iterable[Any],
        *,
        idempotency_key: str | None = None,
        **options: Unpack[ReadingOptions],
    ) -> None:
        """Sends strings, records or a data frame's rows, in requests of up to 1 MiB.

        A repeat with the same key counts only once. It warns of any that the service left out.
        """
        for part, body in enumerate(_bodies(texts, options)):
            headers = {"Idempotency-Key": f"{idempotency_key}/{part}"} if idempotency_key else {}
            response = self._post("/v1/sentences", body, headers, repeatable=bool(headers))
            if not response.is_success:
                self._decode(response).unwrap()
            for line in response.json().get("warnings", ()):
                warn(line, stacklevel=2)

    def reply(self, request: Request) -> Reply:
        body = request.model_dump_json().encode()
        response = self._post("/v1/query", body, {}, repeatable=request.op != "forget")
        return self._decode(response, OPERATIONS[request.op].result)

    def close(self) -> None:
        self._http.close()

    def _post(
        self, path: str, body: bytes, headers: dict[str, str], *, repeatable: bool
    ) -> httpx.Response:
        urls, refusal, failures = self._urls, None, []
        for place, url in enumerate(urls):
            try:
                response = self._http.post(url + path, content=body, headers=headers)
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

    def _decode(self, response: httpx.Response, result: type[Record] = Record) -> Reply:
        try:
            return Reply.decode(response.content, result)
        except (ValueError, TypeError):
            raise UnavailableError(
                f"{response.url} answered with status {response.status_code}, not as Streamer does."
            ) from None


def _bodies(texts: Iterable[Any], options: ReadingOptions) -> Iterator[bytes]:
    # A post's time and source are defaults, but here they are for all texts, as in `Store.add`.
    fields = {f"{name}_field": "" for name in ("time", "source") if name in options} | options
    start = _json({**fields, "texts": []}).removesuffix(b"]}")
    records = map(_encode_record, records_of(texts))
    for block in blocks_within(
        records, MAX_MESSAGE_BYTES - len(start) - 1, lambda each: len(each) + 1
    ):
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
