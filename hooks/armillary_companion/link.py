"""One connection to the server. It uses no proxy and follows no redirect, so the token goes nowhere else."""

from __future__ import annotations

import http.client
import json
import time
from typing import Any
from urllib.parse import urlencode, urlsplit

from armillary_companion.errors import AwayError, CompanionError, RefusedError, RevokedError

CONNECT_SECONDS = 5
REPLY_SECONDS = 30
_FRESH_SECONDS = 20
_MAX_REPLY = 16 << 20
_ABOUT_THE_REQUEST = (400, 409, 413, 415, 422, 500)


def base_url(text: str) -> str:
    try:
        parts = urlsplit(text)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not usable or parts.path.strip("/") or " " in text:
        raise CompanionError(f"{text} is not a server's address. Write it as https://server or http://server:4321.")
    return f"{parts.scheme}://{parts.netloc}"


def _object(body: bytes) -> dict[str, Any]:
    try:
        parsed = json.loads(body)
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


class Link:
    def __init__(self, url: str, token: str | None = None, reply_seconds: float = REPLY_SECONDS) -> None:
        parts = urlsplit(url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self.url, self._connection, self._used = url, kind(parts.netloc, timeout=CONNECT_SECONDS), 0.0
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._reply_seconds = reply_seconds

    def _exchange(self, path: str, body: bytes | None, query: dict[str, int]) -> tuple[int, bytes]:
        if self._connection.sock is None:
            self._connection.connect()
        self._connection.sock.settimeout(self._reply_seconds)
        # Stamped once connected, since the server takes its difference from this for clock skew.
        target = f"{path}?{urlencode({**query, 'sentAt': time.time_ns() // 1_000_000})}"
        kind = "application/gzip" if body and body.startswith(b"\x1f\x8b") else "application/json"
        self._connection.request(
            "GET" if body is None else "POST", target, body, {**self._headers, "Content-Type": kind}
        )
        reply = self._connection.getresponse()
        return reply.status, reply.read(_MAX_REPLY)

    def request(self, path: str, body: bytes | None = None, **query: int) -> bytes:
        # By the wall clock, which runs on while a laptop sleeps and its connections die.
        if not 0 <= time.time() - self._used < _FRESH_SECONDS:
            self._connection.close()
        reused = self._connection.sock is not None
        try:
            status, answer = self._exchange(path, body, query)
        except (OSError, ValueError, http.client.HTTPException) as error:
            self._connection.close()
            if reused and isinstance(error, ConnectionError):
                return self.request(path, body, **query)
            raise AwayError(f"Cannot reach {self.url} ({error or type(error).__name__}).") from None
        self._used = time.time()
        if 200 <= status < 300:
            return answer
        self._connection.close()
        said = _object(answer).get("error")
        if status == 401 and said:
            revoked = "The server has revoked this host. Invite it again on the Hosts page."
            raise RevokedError(revoked if self._headers else said)
        reason = f"{self.url} answered {status}" + (f": {said}" if said else ".")
        raise RefusedError(reason) if status in _ABOUT_THE_REQUEST else AwayError(reason)

    def call(self, route: str, body: bytes | dict[str, Any], expect: str, **query: int) -> dict[str, Any]:
        """Posts to a host route. A reply without `expect` is not the server's: a captive portal says 200 too."""
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        reply = _object(self.request(f"/api/host/{route}", content, **query))
        if expect not in reply:
            raise AwayError(f"What answers at {self.url} is not an Armillary server.")
        return reply
