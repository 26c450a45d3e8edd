"""One MCP message's trip to the server. Like `Link`, it uses no proxy and follows no redirect."""

from __future__ import annotations

import base64
import http.client
import json
import socket
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from armillary_companion.errors import AwayError, RefusedError, RevokedError
from armillary_companion.link import CONNECT_SECONDS
from armillary_companion.state import Config

Message = dict[str, Any]
SILENCE_SECONDS = 45
"""The server pings every 15 s while it works."""
MAX_REPLY = 16 << 20
_VERSION = "io.modelcontextprotocol/protocolVersion"
_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


def member(value: Any, *keys: str) -> Any:
    """None wherever the shape differs."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def own_version(message: Message) -> str | None:
    """Since protocol 2026-07-28 each request names its version. Before it, `initialize` settled one for all."""
    version = member(message, "params", "_meta", _VERSION)
    return version if isinstance(version, str) else None


def _header(text: str) -> str:
    if text.isascii() and text.isprintable() and text == text.strip() and not text.startswith("=?"):
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="


def protocol_headers(message: Message, negotiated: str | None) -> dict[str, str]:
    """Over HTTP, the newer generation repeats parts of each request in its headers."""
    if (version := own_version(message)) is None:
        return {"MCP-Protocol-Version": _header(negotiated)} if negotiated and message["method"] != "initialize" else {}
    headers = {"MCP-Protocol-Version": _header(version), "Mcp-Method": _header(message["method"])}
    if isinstance(name := member(message, "params", _NAMED_BY.get(message["method"], "")), str):
        headers["Mcp-Name"] = _header(name)
    return headers


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _events(reply: http.client.HTTPResponse) -> Iterator[Any]:
    """The data of each server-sent event, and None for a ping."""
    data = b""
    while (line := reply.readline(MAX_REPLY)) and len(data) < MAX_REPLY:
        if line.startswith(b"data:"):
            data += line[5:]
        elif not line.strip():
            yield _parsed(data)
            data = b""


class Exchange:
    def __init__(self, config: Config) -> None:
        parts = urlsplit(config.url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self._config, self._connection = config, kind(parts.netloc, timeout=CONNECT_SECONDS)
        self._socket: socket.socket | None = None
        self._dropped = False

    def hang_up(self) -> None:
        """From any thread. This is how the server learns that a request is cancelled."""
        self._dropped = True
        if self._socket:
            with suppress(OSError):
                # Beneath any TLS layer, which another thread is reading.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def messages(self, message: Message, headers: dict[str, str]) -> Iterator[Message | None]:
        """What the server says, and None for a mere sign of life. It never sends twice, since a call may write."""
        try:
            self._connection.connect()
            self._socket = self._connection.sock
            if not self._dropped:
                self._connection.sock.settimeout(SILENCE_SECONDS)
                yield from self._post(message, headers)
        except (OSError, ValueError, http.client.HTTPException) as error:
            what = "Lost the connection to" if self._socket else "Cannot reach"
            raise AwayError(f"{what} {self._config.url} ({error or type(error).__name__}).") from None
        finally:
            self._connection.close()

    def _post(self, message: Message, headers: dict[str, str]) -> Iterator[Message | None]:
        # The server's parser refuses half a surrogate pair, which an agent leaves when it cuts a text short.
        body = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        fixed = {
            "Authorization": f"Bearer {self._config.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        self._connection.request("POST", "/mcp", body, {**headers, **fixed})
        with self._connection.getresponse() as reply:
            if reply.status == 200 and reply.headers.get_content_type() == "text/event-stream":
                yield from (said if member(said, "jsonrpc") else None for said in _events(reply))
                return
            said = _parsed(reply.read(MAX_REPLY))
        if member(said, "jsonrpc"):
            yield said
        elif reply.status == 401 and member(said, "error"):
            raise RevokedError("The server has revoked this host. Invite it again on the Hosts page.")
        elif reply.status == 413:
            raise RefusedError("The request is too large. Send less at a time.")
        elif reply.status >= 300:
            reason = member(said, "error")
            raise AwayError(f"{self._config.url} answered {reply.status}" + (f": {reason}" if reason else "."))
        else:
            raise AwayError(f"What answers at {self._config.url} is not an Armillary server.")
