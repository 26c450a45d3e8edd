"""Hermes Agent's sessions, as the companion reads them from its database."""

import hashlib
import json
from typing import Any

from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail, Patch
from armillary.domain.sessions.signals import Spawn
from armillary.domain.transcripts.scribe import Scribe
from armillary.domain.transcripts.thread import Spawned
from armillary.domain.usage.spending import Report, Spent, Tokens

_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY", "[PRIOR CONTEXT")
_NOT_TYPED = ("[System", "[SYSTEM", "[IMPORTANT", "[ASYNC DELEGATION", "[Your active task list")
_COUNTS = ("input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")
_REMEMBERED = 2_000
_TOGETHER_SECONDS = 1e-4
"""Rows that are written again come a microsecond apart, or under their old times. New ones take a commit each."""


def identify(name: str, first: Payload) -> tuple[str, str | None] | None:
    session, _, delegate = name.partition("\n")
    return session, delegate or None


def _number(row: Payload, key: str) -> float | None:
    value = row.get(key)
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e11 else None


def _clock(row: Payload, key: str) -> int | None:
    seconds = _number(row, key)
    return round(seconds * 1000) if seconds else None


def _is_copy(memo: dict[str, Any], row: Payload, text: str) -> bool:
    """Compacting, undoing and retrying all write the messages that they keep again, under new ids."""
    calls = [call.get("id") for call in fields.mappings(row, "toolCalls")]
    # A compaction shortens what it keeps of calls and results, so those are known by their ids alone.
    essence = json.dumps([row.get("role"), calls or row.get("call_id") or text])
    mark, seen = hashlib.blake2b(essence.encode(), digest_size=5).hexdigest(), memo.setdefault("seen", [])
    at, following = _number(row, "timestamp") or 0, _number(row, "next_timestamp")
    together = at <= memo.get("newest", 0) + _TOGETHER_SECONDS or (following or 1e11) <= at + _TOGETHER_SECONDS
    memo["newest"] = max(at, memo.get("newest", 0))
    if mark in seen:
        return together
    memo["seen"] = [*seen[1 - _REMEMBERED :], mark]
    return False


def _reply_of(row: Payload) -> Payload:
    """A tool's result is usually a JSON object, as text."""
    try:
        reply = json.loads(fields.text(row, "content") or "", strict=False)
    except (ValueError, RecursionError):
        return {}
    return reply if isinstance(reply, dict) else {}


def _result(name: str, path: str | None, row: Payload) -> CallDetail:
    reply = _reply_of(row)
    code, diff = reply.get("exit_code"), fields.text(reply, "diff") or ""
    shown = [reply.get("output") or reply.get("content"), reply.get("error")]
    hunks = diff[diff.find("\n@@") + 1 :].rstrip("\n") if name == "patch" and "\n@@" in diff else None
    return CallDetail(
        output=results.text_of(shown if any(shown) or code is not None else row.get("content")),
        exit_code=code if type(code) is int and abs(code) < 2**31 else None,
        patches=(Patch(path, "update", hunks),) if path and hunks else (),
    )


def _call_began(scribe: Scribe, key: str, call: Payload) -> None:
    given = fields.mapping(call, "args")
    tool = fields.tool(fields.label(call, "name"), None, given)
    tasks = (fields.mappings(given, "tasks") or [given]) if tool.name == "delegate_task" else []
    spawns = [Spawn("delegate", fields.label(task, "goal"), given.get("background") is True) for task in tasks[:100]]
    began = scribe.call_began(key, tool, next(iter(spawns), None))
    for number, spawn in enumerate(spawns[1:], 1):
        scribe.thread.spawns[f"{key}+{number}"] = Spawned(None, began.started_at, spawn)
    # Some providers give every call the same id, so an id names only the latest.
    scribe.thread.memo.setdefault("calls", {})[fields.identifier(call, "id") or ""] = [key, fields.text(given, "path")]


def _call_ended(scribe: Scribe, row: Payload) -> None:
    key, path = scribe.thread.memo.get("calls", {}).pop(fields.identifier(row, "call_id") or "", ("", None))
    if call := scribe.thread.open_calls.get(key):
        reply, result = _reply_of(row), _result(call.tool, path, row)
        scribe.child_named(key, None, background=True if reply.get("status") == "dispatched" else None)
        scribe.call_ended(key, "error" if reply.get("error") or result.exit_code else "ok", result.effect)


def _message(scribe: Scribe, row: Payload) -> None:
    key, role, text = str(row.get("id")), row.get("role"), results.text_of(row.get("content"))
    if _is_copy(scribe.thread.memo, row, text) or role not in ("user", "assistant", "tool"):
        return
    scribe.saw(_clock(row, "timestamp"))
    if role == "tool":
        _call_ended(scribe, row)
    elif text.startswith(_SUMMARIES):
        scribe.said("compaction", key, text)
    elif role == "user" and text.startswith(_NOT_TYPED):
        scribe.turn_began(None)
    elif role == "user":
        scribe.abandon_calls()
        scribe.thread.memo["calls"] = {}
        scribe.prompted(key, text, None)
    else:
        scribe.said("reasoning", f"{key}:reasoning", fields.text(row, "reasoning") or "")
        scribe.said("reply", key, text)
        scribe.thread.turn, calls = "open", fields.mappings(row, "toolCalls")
        for index, call in enumerate(calls):
            _call_began(scribe, f"{key}:{index}", call)
        if not calls:
            scribe.turn_ended("done")


def _spent(usage: list[Payload]) -> dict[str, Spent]:
    """Hermes keeps running totals, and no row for each response."""
    models: dict[str, Spent] = {}
    for row in usage:
        tokens = Tokens._make(int(_number(row, name) or 0) for name in _COUNTS)
        usd = _number(row, "actual_cost_usd") or _number(row, "estimated_cost_usd") or None
        usd = usd or (0.0 if row.get("status") == "included" else None)
        if any(tokens):
            had = models.get(model := fields.label(row, "model") or "unknown", Spent())
            models[model] = Spent(had.tokens.plus(tokens), None if usd is None or had.usd is None else had.usd + usd)
    return models


def _session(scribe: Scribe, row: Payload) -> None:
    thread = scribe.thread
    scribe.saw(_clock(row, "started_at"), fields.folder(row))
    thread.model, thread.title = fields.label(row, "model") or thread.model, fields.label(row, "title") or thread.title
    thread.ended = _clock(row, "ended_at") is not None
    if thread.ended:
        scribe.abandon_calls()
        if thread.turn == "open":
            thread.turn, thread.turn_ended_at = "interrupted", thread.last_seen
    if models := _spent(fields.mappings(row, "usage")):
        thread.statement.reports = [Report(thread.last_seen, models)]


def read(scribe: Scribe, row: Payload) -> bool:
    handle = {"message": _message, "session": _session}.get(fields.text(row, "type") or "")
    if handle:
        handle(scribe, row)
    return handle is not None


def detail(key: str, rows: list[Payload]) -> CallDetail:
    call = fields.mappings(rows[0], "toolCalls")[int(key.rpartition(":")[2])]
    given = fields.mapping(call, "args")
    if len(rows) == 1:
        return CallDetail(input=given)
    result = _result(fields.label(call, "name") or "", fields.text(given, "path"), rows[-1])
    return CallDetail(given, result.output, result.exit_code, patches=result.patches)
