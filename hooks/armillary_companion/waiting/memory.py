"""Asks the server what an agent should know: with each prompt, and at the start of a session."""

from __future__ import annotations

import json
import threading
import time
from contextlib import suppress
from typing import Any

from armillary_companion.errors import CompanionError
from armillary_companion.link import Link
from armillary_companion.scrubbing import scrub_text, storable
from armillary_companion.sending.privacy import is_excluded as is_within
from armillary_companion.sending.repos import find_repo
from armillary_companion.waiting.occasion import Occasion

DEADLINE_SECONDS = 3
SERVER_MS = 2_500
"""Less, so that what the server records as given has time to arrive."""
REST_SECONDS = 60
"""After a deadline has passed. A laptop that has left its network would otherwise wait at every prompt."""
WHISPER_BYTES, BRIEFING_BYTES = 2_400, 9_000
_PROMPT_CHARACTERS = 16_000


def _place(payload: dict[str, Any]) -> dict[str, str]:
    """The server may not know this repo yet, since the session's first event travels beside this request."""
    place = {"sessionId": str(payload.get("session_id") or "")[:200]}
    if isinstance(cwd := payload.get("cwd"), str):
        repo = find_repo(cwd)
        place["cwd"] = repo.root if repo and not repo.remote else cwd
        place["remote"] = (repo and repo.remote) or ""
    return {key: storable(value[:4096]) for key, value in place.items() if value}


def _ask(occasion: Occasion, path: str, request: dict[str, Any], most_bytes: int) -> dict[str, Any] | None:
    state, config, replies = occasion.state, occasion.config, []
    if 0 <= time.time() - state.recall("memory").get("lateAt", 0) < REST_SECONDS:
        return None

    def ask() -> None:
        body = json.dumps({**_place(occasion.payload), **request}).encode()
        with suppress(CompanionError, ValueError, KeyError, TypeError):
            replies.append(json.loads(Link(config.url, config.token).request(path, body))["context"])

    # On a thread, because neither a name lookup nor a reply that trickles can be given a time limit.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(DEADLINE_SECONDS)
    if asking.is_alive():
        state.remember("memory", {"lateAt": time.time()})
        return None
    context = replies[0] if replies else None
    return (
        {"additionalContext": context} if isinstance(context, str) and 0 < len(context.encode()) <= most_bytes else None
    )


def ask_for_whisper(occasion: Occasion) -> dict[str, Any] | None:
    config, payload = occasion.config, occasion.payload
    prompt, cwd = payload.get("prompt"), payload.get("cwd")
    # A subagent's context is its own, and what it was told would be withheld from the session.
    if not config.whisper or not isinstance(prompt, str) or payload.get("agent_id"):
        return None
    occasion.limit(DEADLINE_SECONDS + 1)
    if config.whisper_in and not (isinstance(cwd, str) and is_within(cwd[:4096], config.whisper_in)):
        return None
    request = {
        "prompt": scrub_text(prompt, _PROMPT_CHARACTERS),
        "folders": config.whisper_from,
        "metadataOnly": config.metadata_only,
        "waitMs": SERVER_MS,
    }
    return _ask(occasion, "/api/whisper", request, WHISPER_BYTES)


def ask_for_briefing(occasion: Occasion) -> dict[str, Any] | None:
    if not occasion.config.briefing:
        return None
    occasion.limit(DEADLINE_SECONDS + 1)
    return _ask(occasion, "/api/briefing", {"source": occasion.source}, BRIEFING_BYTES)
