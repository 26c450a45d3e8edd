"""Reads requests from stdin, and answers each exactly once unless it is cancelled. Nothing else goes to stdout."""

from __future__ import annotations

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn

from armillary_companion.bridge import exchange
from armillary_companion.bridge.exchange import Exchange, Message, member, own_version, protocol_headers
from armillary_companion.bridge.origin import ExcludedError, Origin
from armillary_companion.bridge.standing_in import INTERNAL_ERROR, OPENING, failure, keep, stand_in
from armillary_companion.errors import AwayError, CompanionError, RevokedError
from armillary_companion.state import State

OPENING_SECONDS = 6
"""Codex gives a server ten seconds to start."""
PARTING_SECONDS = 10
MAX_IN_FLIGHT = 64
_PARSE_ERROR, _INVALID_REQUEST = -32700, -32600
_UNSURE = " A write may or may not have been stored, and is safe to repeat. Carry on without it for now."


class _Pending:
    def __init__(self, request: Message) -> None:
        self.request, self.heard_at = request, time.monotonic()
        self.exchange: Exchange | None = None
        self.over = threading.Event()

    def end(self) -> None:
        self.over.set()
        if self.exchange:
            self.exchange.hang_up()


def _key(request_id: Any) -> str:
    """1 and "1" are two requests."""
    return json.dumps(request_id)


class Bridge:
    def __init__(self, state: State, source: str, write: Callable[[bytes], None]) -> None:
        self._state, self._origin, self._write = state, Origin(source), write
        self._pending: dict[str, _Pending] = {}
        self._lock = threading.RLock()
        self._negotiated: str | None = None
        self._silent_until = 0.0

    def _say(self, message: Message) -> None:
        with self._lock:
            self._write(json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n")

    def _answer(self, pending: _Pending, response: Message) -> None:
        request = pending.request
        with self._lock:
            if self._pending.get(_key(request["id"])) is not pending:
                return
            del self._pending[_key(request["id"])]
            version = member(response, "result", "protocolVersion")
            if request["method"] == "initialize" and isinstance(version, str):
                self._negotiated = version
            self._say({**response, "id": request["id"]})
        pending.end()

    def _away(self, pending: _Pending, reason: str) -> None:
        self._answer(pending, stand_in(self._state, pending.request, reason + _UNSURE))

    def _carry(self, pending: _Pending) -> None:
        request = pending.request
        try:
            # Read each time, so that a new token or exclusion counts in sessions that are running.
            config = self._state.config()
            headers = self._origin.headers(self._state, config, request)
            if request["method"] in OPENING and time.monotonic() < self._silent_until:
                raise AwayError(f"{config.url} is not answering.")
            pending.exchange = Exchange(config)
            if pending.over.is_set():
                return
            for said in pending.exchange.messages(request, {**headers, **protocol_headers(request, self._negotiated)}):
                pending.heard_at = time.monotonic()
                if said and "method" not in said:
                    keep(self._state, request, said)
                    self._answer(pending, said)
                    return
                if said and "id" not in said and not pending.over.is_set():
                    self._say(said)
            raise AwayError(f"{config.url} hung up before it had answered.")
        except CompanionError as error:
            if isinstance(error, AwayError) and not isinstance(error, RevokedError):
                self._note_silence(pending)
                self._away(pending, str(error))
            else:
                self._answer(
                    pending, stand_in(self._state, request, str(error), lasting=isinstance(error, ExcludedError))
                )
        except Exception as error:
            self._answer(pending, failure(INTERNAL_ERROR, f"The Armillary companion failed: {error!r}"))

    def _note_silence(self, pending: _Pending) -> None:
        """A session opens with up to three requests in turn, and cannot wait for each to time out."""
        if time.monotonic() - pending.heard_at > OPENING_SECONDS / 2:
            self._silent_until = time.monotonic() + OPENING_SECONDS

    def _watch(self, pending: _Pending) -> None:
        """No socket's timeout covers a name lookup or a reply that trickles."""
        threading.Thread(target=self._carry, args=(pending,), daemon=True).start()
        patience = OPENING_SECONDS if pending.request["method"] in OPENING else exchange.SILENCE_SECONDS
        while (left := pending.heard_at + patience - time.monotonic()) > 0:
            if pending.over.wait(left):
                return
        self._note_silence(pending)
        self._away(pending, f"The Armillary server said nothing for {patience:g} s.")

    def _request(self, request: Message) -> None:
        with self._lock:
            if request["method"] == "ping" and not own_version(request):
                self._say({"id": request["id"], "result": {}})
            elif _key(request["id"]) in self._pending:
                self._say({"id": None, **failure(_INVALID_REQUEST, "A request with that id is still under way.")})
            elif len(self._pending) >= MAX_IN_FLIGHT:
                reason = f"{MAX_IN_FLIGHT} requests are under way. Wait for them."
                self._say({"id": request["id"], **stand_in(self._state, request, reason)})
            else:
                pending = self._pending[_key(request["id"])] = _Pending(request)
                threading.Thread(target=self._watch, args=(pending,), daemon=True).start()

    def take(self, line: bytes) -> None:
        """The server keeps no session and asks nothing, so other notifications and any responses end here."""
        try:
            message = json.loads(line.decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError):
            self._say({"id": None, **failure(_PARSE_ERROR, "That line is not JSON.")})
            return
        if not isinstance(member(message, "method"), str):
            if not (isinstance(message, dict) and ("result" in message or "error" in message)):
                self._say({"id": member(message, "id"), **failure(_INVALID_REQUEST, "Send one request on each line.")})
        elif "id" in message:
            self._request(message)
        elif message["method"] == "notifications/cancelled":
            with self._lock:
                cancelled = self._pending.pop(_key(member(message, "params", "requestId")), None)
            if cancelled:
                cancelled.end()

    def finish(self) -> None:
        """A client may close stdin and still read. A write that is under way gets a moment to land."""
        deadline = time.monotonic() + PARTING_SECONDS
        with self._lock:
            left = list(self._pending.values())
        for pending in left:
            pending.over.wait(max(0, deadline - time.monotonic()))


def _write(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except (OSError, ValueError):
        # The agent has gone.
        os._exit(0)


def relay(state: State, source: str) -> NoReturn:
    """Ends the process when stdin closes."""
    bridge = Bridge(state, source, _write)
    for line in sys.stdin.buffer:
        if line.strip():
            bridge.take(line)
    bridge.finish()
    # A thread that is still writing would hold up, or crash, an orderly exit.
    os._exit(0)
