"""Refuses HTTP requests that come from other sites' pages or that lack the service's token."""

import hmac
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Receive, Scope, Send

from consumers.web.responses import refuse
from streamer.errors import ForbiddenError, StreamerError


class UnauthorizedError(StreamerError):
    code = "unauthorized"


class OriginAndTokenCheck:
    """Checks each request's Host, Origin and bearer token before it reaches a route."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        error = self._objection(scope["path"], dict(reversed(scope["headers"])))
        await (refuse(error) if error else self._app)(scope, receive, send)

    def _objection(self, path: str, headers: dict[bytes, bytes]) -> StreamerError | None:
        host, origin = headers.get(b"host", b""), headers.get(b"origin")
        # Without a token, a site could point its own name at this machine and read the answers.
        if not self._token and not _is_loopback(host):
            return ForbiddenError("Without a token, the service answers only as localhost.")
        if origin is not None and origin.partition(b"://")[2] != host:
            return ForbiddenError("Pages of other sites may not use this service.")
        if self._token and path.startswith("/v1"):
            scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
            right = hmac.compare_digest(token.strip(), self._token.encode())
            if scheme.lower() != b"bearer" or not right:
                return UnauthorizedError("Send the service's token as a bearer token.")
        return None


@lru_cache(16)
def _is_loopback(host: bytes) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host.decode('latin-1')}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    return False
