"""What the bridge answers when the server cannot.

An agent drops a server that fails its handshake for the rest of the session. So the handshake and the list of tools
are answered as they last were, and the tools work again as soon as the server is back.
"""

from __future__ import annotations

import threading
from contextlib import suppress

from armillary_companion.bridge.exchange import Exchange, Message, member, own_version, protocol_headers
from armillary_companion.errors import CompanionError
from armillary_companion.state import State

OPENING = ("initialize", "server/discover", "tools/list")
INTERNAL_ERROR = -32603
_KEPT = "mcp"
_FORMAT = 1
_HANDSHAKES = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_LEARNING_SECONDS = 10
_writing = threading.Lock()


def _key(message: Message) -> str:
    return f"{_FORMAT} {message['method']} {own_version(message) or member(message, 'params', 'protocolVersion')}"


def keep(state: State, request: Message, response: Message) -> None:
    if request["method"] in OPENING and isinstance(result := response.get("result"), dict):
        with _writing:
            if (kept := state.recall(_KEPT)).get(_key(request)) != result:
                state.remember(_KEPT, {**kept, _key(request): result})


def learn_tools(state: State) -> None:
    """Keeps the list before any session has asked for it, so that the first has one too."""
    request: Message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}

    def ask() -> None:
        with suppress(CompanionError):
            for said in Exchange(state.config()).messages(request, protocol_headers(request, _HANDSHAKES[-1])):
                keep(state, request, said or {})

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_LEARNING_SECONDS)


def failure(code: int, reason: str) -> Message:
    return {"error": {"code": code, "message": reason}}


def stand_in(state: State, request: Message, reason: str, *, lasting: bool = False) -> Message:
    """A response, less its id. If the trouble is `lasting`, no tools are offered."""
    method, modern = request["method"], {"resultType": "complete"} if own_version(request) else {}
    if method == "tools/call":
        return {"result": {"content": [{"type": "text", "text": reason}], "isError": True, **modern}}
    if method == "tools/list" and lasting:
        return {"result": {"tools": [], **({"ttlMs": 0, "cacheScope": "private", **modern} if modern else {})}}
    if method in OPENING and isinstance(kept := state.recall(_KEPT).get(_key(request)), dict):
        return {"result": {name: value for name, value in kept.items() if not (lasting and name == "instructions")}}
    if method == "initialize":
        asked = member(request, "params", "protocolVersion")
        return {
            "result": {
                "protocolVersion": asked if asked in _HANDSHAKES else _HANDSHAKES[-1],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "armillary", "version": "0"},
            }
        }
    return failure(INTERNAL_ERROR, reason)
