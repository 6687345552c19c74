"""Decodes Confluent's framing: a zero byte, a schema's id in a registry, then Avro or JSON."""

import json
from base64 import b64encode
from contextlib import suppress
from http.client import HTTPException
from io import BytesIO
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

from cachetools import TTLCache

from streamer.errors import UnavailableError
from streamer.ingest.reading.payloads import JSON
from streamer.ingest.reading.problems import Reason, RefusedError

HEADER_BYTES = 5
_NO_SUCH_SCHEMA = 40403
_TIMEOUT_SECONDS = 10
_KEPT_SCHEMAS, _KEPT_SECONDS = 1_000, 300


def is_framed(value: bytes, encoding: str | None) -> bool:
    """Whether bytes start with a frame's header. In UTF-16, text may start with a zero too."""
    is_wide = bool(encoding) and b"\0" in "a".encode(encoding or "")
    return value[:1] == b"\0" and len(value) > HEADER_BYTES and not is_wide


class SchemaRegistry:
    """Fetches schemas as they are needed. JSON needs none, so it is read without a registry.

    A registry that fails raises `UnavailableError`, since the message itself may be sound.
    """

    def __init__(self, url: str | None) -> None:
        address = urlsplit(url or "")
        login, _, host = address.netloc.rpartition("@")
        self._url = address._replace(netloc=host).geturl().rstrip("/")
        self._login = unquote(login)
        self._schemas: TTLCache[int, Any] = TTLCache(_KEPT_SCHEMAS, _KEPT_SECONDS)

    def decode(self, value: bytes) -> object:
        if value[HEADER_BYTES : HEADER_BYTES + 1] in (b"{", b"[", b'"'):
            with suppress(ValueError, RecursionError):
                return JSON.decode(value[HEADER_BYTES:].decode())
        record = self.read(stream := BytesIO(value))
        if stream.read(1):
            raise RefusedError("its Avro is longer than its schema says.", Reason.UNKNOWN_SCHEMA)
        return record

    def read(self, stream: IO[bytes]) -> object:
        """Reads one frame of Avro, and leaves the stream at its end."""
        from fastavro import schemaless_reader

        if not self._url:
            raise RefusedError(
                "it is binary. For Avro in Confluent's framing, use --schema-registry URL. "
                "For UTF-16, use --encoding.",
                Reason.UNKNOWN_SCHEMA,
            )
        number = int.from_bytes(stream.read(HEADER_BYTES))
        if (schema := self._schemas.get(number)) is None:
            schema = self._schemas[number] = self._load(number)
        if isinstance(schema, RefusedError):
            raise RefusedError(str(schema), schema.reason)
        try:
            return schemaless_reader(stream, schema, None)
        except Exception:  # fastavro lets out whatever error the bad bytes cause.
            raise RefusedError(f"it does not fit schema {number}.", Reason.UNKNOWN_SCHEMA) from None

    def _load(self, number: int) -> Any:
        """Returns the parsed schema, or else the refusal for all the messages that name it."""
        if (entry := self._get(f"schemas/ids/{number}")) is None:
            message = f"the registry has no schema {number}. Check --schema-registry."
            return RefusedError(message, Reason.UNKNOWN_SCHEMA)
        if (kind := entry.get("schemaType", "AVRO")) == "JSON":
            return RefusedError("its JSON is broken.", Reason.BROKEN_JSON)
        if kind != "AVRO":
            return RefusedError(f"schema {number} is {kind!r:.20}; only Avro and JSON are read.")
        try:
            return self._parse(entry, {})
        except UnavailableError:
            raise
        except Exception:
            return RefusedError(f"schema {number} is not valid Avro.", Reason.UNKNOWN_SCHEMA)

    def _parse(self, entry: Any, named: dict[str, Any]) -> Any:
        """Parses a schema after those that it refers to, which define the names that it uses."""
        from fastavro import parse_schema

        for each in entry.get("references") or ():
            if each["name"] not in named:
                subject = quote(each["subject"], safe="")
                self._parse(self._get(f"subjects/{subject}/versions/{each['version']:d}"), named)
        return parse_schema(json.loads(entry["schema"]), named)

    def _get(self, path: str) -> dict[str, Any] | None:
        request = Request(f"{self._url}/{path}")
        if self._login:
            login = b64encode(self._login.encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {login}")
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                entry = json.load(response)
            if not isinstance(entry, dict) or "schema" not in entry:
                raise ValueError("its reply holds no schema")
            return entry
        except (OSError, ValueError, HTTPException) as error:
            # Any web server can answer 404. Only a registry says that it lacks the schema.
            with suppress(OSError, ValueError, LookupError, TypeError):
                if (
                    isinstance(error, HTTPError)
                    and json.load(error)["error_code"] == _NO_SUCH_SCHEMA
                ):
                    return None
            raise UnavailableError(
                f"Cannot use the schema registry at {self._url}: {error}. Check --schema-registry"
            ) from None
