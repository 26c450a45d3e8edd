"""Puts a permission request to the server's owner, and waits for the decision.

It polls, so no request is left open on the server, and each poll shows that the hook is still there.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import Any

from armillary_companion.errors import AwayError, CompanionError, RevokedError
from armillary_companion.link import Link
from armillary_companion.running.marks import bars_approval
from armillary_companion.waiting.exhibit import Exhibit, exhibit, hash_of
from armillary_companion.waiting.occasion import Occasion

MIN_WAIT_SECONDS, MAX_WAIT_SECONDS = 5, 1740
"""The installed hook's timeout is 1,800."""
POLL_SECONDS = 0.5
OUTAGE_SECONDS = 15
"""How long a request outlives the last contact between its hook and the server, at both ends."""
_REPLY_SECONDS = 5
_PARTING_SECONDS = 2
_SOURCES = ("claude-code", "codex")
# These ask for an answer or a choice, which Allow would not give.
_QUESTIONS = ("AskUserQuestion", "ExitPlanMode")


def _exhibit(occasion: Occasion) -> Exhibit:
    payload = occasion.payload
    call = {"tool": payload["tool_name"], "cwd": payload.get("cwd"), "input": payload["tool_input"]}
    if occasion.config.metadata_only:
        return Exhibit(exhibit({**call, "input": None}).call, "private")
    return exhibit(call)


def decision_in(reply: dict[str, Any], nonce: str, shown: Exhibit) -> dict[str, Any] | None:
    """What to tell the agent. The server's word counts only for this request, and for input that was shown whole."""
    if (reply.get("nonce"), reply.get("inputHash")) != (nonce, hash_of(shown.call)):
        return None
    if reply["state"] == "allowed" and shown.withheld is None:
        return {"behavior": "allow"}
    if reply["state"] == "denied":
        return {"behavior": "deny", "message": str(reply.get("reason") or "The user denied this from Armillary.")}
    return None


def _last_reply(occasion: Occasion, link: Link, nonce: str, deadline: float) -> dict[str, Any] | None:
    """The reply that ends the wait, or None if the hook gives up first."""
    heard = time.time()
    # By the wall clock, which runs on while a laptop sleeps.
    while time.time() < min(deadline, heard + OUTAGE_SECONDS):
        time.sleep(POLL_SECONDS)
        if occasion.is_abandoned() or not occasion.state.config().approvals:
            return None
        try:
            reply, heard = link.call("approvals/poll", {"nonce": nonce}, "state"), time.time()
        except RevokedError:
            raise
        except AwayError:
            continue
        if reply["state"] != "waiting":
            return reply
    return None


def ask_for_approval(occasion: Occasion) -> dict[str, Any] | None:
    config = occasion.config
    if not config.approvals or occasion.source not in _SOURCES or occasion.payload["tool_name"] in _QUESTIONS:
        return None
    if bars_approval():
        return None
    seconds = min(max(config.approval_wait, MIN_WAIT_SECONDS), MAX_WAIT_SECONDS)
    occasion.limit(seconds + _REPLY_SECONDS + _PARTING_SECONDS)
    link, nonce, shown = Link(config.url, config.token, _REPLY_SECONDS), os.urandom(16).hex(), _exhibit(occasion)
    request = {
        "nonce": nonce,
        "source": occasion.source,
        "eventId": occasion.event_id,
        "call": shown.call,
        "inputHash": hash_of(shown.call),
        "withheld": shown.withheld,
        "waitSeconds": seconds,
    }
    occasion.outlive_signals()
    link.call("approvals", request, "state")
    # The server's time runs out first, so a decision that it accepts at the last moment is still fetched.
    reply = _last_reply(occasion, link, nonce, time.time() + seconds + _PARTING_SECONDS)
    if reply is None:
        occasion.limit(_PARTING_SECONDS)
        with suppress(CompanionError):
            link.call("approvals/withdraw", {"nonce": nonce}, "state")
        return None
    decision = decision_in(reply, nonce, shown)
    return {"decision": decision} if decision else None
