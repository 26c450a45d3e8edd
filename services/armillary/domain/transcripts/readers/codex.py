"""Codex's rollouts, one for each thread. A subagent is a thread whose first row names another session."""

import re

from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.transcripts.readers import codex_calls
from armillary.domain.transcripts.scribe import Scribe
from armillary.domain.usage.spending import Tokens

_THREAD = re.compile(r"([0-9a-f-]{36})\.jsonl$")
_TIME_ORDERED = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_QUIET_ITEMS = ("additional_tools", "agent_message", "web_search_call", "compaction", "ghost_snapshot")
_QUIET_EVENTS = ("thread_settings_applied", "item_started", "agent_message", "agent_reasoning", "context_compacted")
_QUIET_ROWS = ("world_state", "inter_agent_communication_metadata")


def _spawn(meta: Payload) -> Payload:
    return fields.mapping(fields.mapping(fields.mapping(meta, "source"), "subagent"), "thread_spawn")


def identify(name: str, first: Payload) -> tuple[str, str | None] | None:
    meta, named = fields.mapping(first, "payload"), _THREAD.search(name)
    thread = (fields.identifier(meta, "id") if first.get("type") == "session_meta" else None) or (named and named[1])
    if not thread:
        return None
    session = fields.identifier(meta, "session_id") or fields.identifier(_spawn(meta), "parent_thread_id") or thread
    return session, None if thread == session else thread


def _key(scribe: Scribe, payload: Payload) -> str:
    return fields.identifier(payload, "id") or f"{scribe.thread.agent_id}:{scribe.clock}:{scribe.thread.seq}"


def tokens_of(usage: Payload) -> Tokens:
    names = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
    given, read, written, output = (fields.count(usage, name) for name in names)
    return Tokens(max(0, given - read - written), read, written, output)


def _counted(scribe: Scribe, info: Payload) -> None:
    """Older versions have only these running totals. The total names the response, and a repeat is the same one."""
    thread, total = scribe.thread, fields.mapping(info, "total_token_usage")
    thread.context_window = fields.count(info, "model_context_window") or thread.context_window
    name = f"{thread.memo.get('thread')}:{total.get('total_tokens')}"
    if total and not thread.memo.get("records") and thread.memo.get("counted") != name:
        thread.memo["counted"] = name
        scribe.used(name[:200], None, tokens_of(fields.mapping(info, "last_token_usage")))


def _prompted(scribe: Scribe, style: str, key: str, text: str) -> None:
    """A version that writes a prompt in both styles writes the two in a row."""
    memo = scribe.thread.memo
    if memo.get("prompted") != ["event" if style == "item" else "item", scribe.thread.seq]:
        scribe.prompted(key, text, scribe.thread.turn_id)
        memo["prompted"] = [style, scribe.thread.seq]


def _item_completed(scribe: Scribe, payload: Payload) -> None:
    item = fields.mapping(payload, "item")
    child = fields.identifier(item, "agent_thread_id")
    if item.get("type") == "UserMessage":
        _prompted(scribe, "item", _key(scribe, item), results.text_of(item.get("content")))
    elif item.get("type") != "SubAgentActivity":
        codex_calls.item_completed(scribe, payload)
    elif item.get("kind") == "started":
        scribe.child_named(fields.identifier(item, "id") or "", child)
    elif item.get("kind") == "completed" and child:
        scribe.thread.finished[child] = scribe.at


def _event(scribe: Scribe, payload: Payload) -> bool:
    thread = scribe.thread
    match kind := payload.get("type"):
        case "task_started":
            scribe.turn_began(fields.identifier(payload, "turn_id"))
            thread.context_window = fields.count(payload, "model_context_window") or thread.context_window
        case "task_complete" if payload.get("error"):
            reason = fields.text(fields.mapping(payload, "error"), "message") or ""
            scribe.turn_ended("failed", _key(scribe, payload), reason)
        case "task_complete":
            scribe.turn_ended("done")
        case "turn_aborted":
            scribe.turn_ended("interrupted", _key(scribe, payload))
        case "user_message":
            _prompted(scribe, "event", _key(scribe, payload), fields.text(payload, "message") or "")
        case "item_completed":
            _item_completed(scribe, payload)
        case "token_count":
            _counted(scribe, fields.mapping(payload, "info"))
        case _:
            return kind in _QUIET_EVENTS
    return True


def _response_item(scribe: Scribe, row: Payload, payload: Payload) -> bool:
    match kind := payload.get("type"):
        case "message" if payload.get("role") == "assistant":
            text = results.text_of(payload.get("content"))
            if not fields.mapping(row, "metadata").get("compaction_output"):
                scribe.said("reply", _key(scribe, payload), text)
        case "reasoning":
            scribe.said("reasoning", _key(scribe, payload), results.text_of(payload.get("summary")))
        case "function_call_output" | "custom_tool_call_output":
            codex_calls.ended(scribe, payload)
        case _ if kind in _CALLS:
            codex_calls.began(scribe, payload)
        case _:
            return kind == "message" or kind in _QUIET_ITEMS
    return True


def _is_copied(scribe: Scribe, payload: Payload) -> bool:
    """A fork opens with its parent's turns. Ids begin with their time, so those are older than the thread itself."""
    memo, turn = scribe.thread.memo, fields.text(payload, "turn_id")
    if turn and not memo.get("own") and _TIME_ORDERED.match(turn) and _TIME_ORDERED.match(memo.get("thread") or ""):
        memo["copying"] = turn[:13] < memo["thread"][:13]
        memo["own"] = not memo["copying"]
    return bool(memo.get("copying"))


def read(scribe: Scribe, row: Payload) -> bool:
    thread, kind, payload = scribe.thread, row.get("type"), fields.mapping(row, "payload")
    if kind in _QUIET_ROWS or _is_copied(scribe, payload):
        return True
    if kind not in ("session_meta", "turn_context", "event_msg", "response_item", "token_usage_record", "compacted"):
        return False
    scribe.saw(fields.moment(row), None if thread.cwd else fields.folder(payload))
    match kind:
        case "session_meta" if "thread" not in thread.memo:
            thread.memo["thread"] = fields.identifier(payload, "id")
            thread.agent_type = fields.label(_spawn(payload), "agent_role") or "default"
        case "turn_context":
            thread.model = fields.label(payload, "model") or thread.model
        case "token_usage_record":
            thread.memo["records"] = True
            response = fields.identifier(payload, "response_id") or _key(scribe, payload)
            scribe.used(response, fields.label(payload, "model"), tokens_of(fields.mapping(payload, "usage")))
        case "compacted":
            scribe.said("compaction", _key(scribe, payload), fields.text(payload, "message") or "")
        case "event_msg":
            return _event(scribe, payload)
        case "response_item":
            return _response_item(scribe, row, payload)
    return True


def detail(key: str, rows: list[Payload]) -> CallDetail:
    return codex_calls.detail(key, rows)
