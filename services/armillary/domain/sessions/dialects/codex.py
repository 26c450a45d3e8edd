"""Codex's hooks, and its `notify` program for a host where the hooks are not trusted."""

import re
from dataclasses import replace
from typing import Any

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import claude, fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail

_EXIT_CODE = re.compile(r"Exit code: (-?\d{1,10})\nWall time:")
_TITLE = re.compile(r'\{\s*"title":\s*"[^\n]{0,200}"\s*\}')
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


def session_id(payload: Payload) -> str | None:
    keys = ("session_id", "thread-id", "thread_id", "turn-id", "turn_id")
    return next((found for key in keys if (found := fields.identifier(payload, key))), None)


def tool_of(name: str | None, call_id: str | None, given: Any, turn: str | None) -> s.Tool:
    tool = fields.tool(name, call_id, given)
    if call_id is None or call_id.startswith("exec-"):
        # A transcript has the id of a call inside a script only if that call ran a command or changed a file.
        tool = replace(tool, pair=f"{turn}:{tool.name}")
    if tool.name != "apply_patch" or not isinstance(given, dict):
        return tool
    return replace(tool, detail=fields.shorten(", ".join(_PATCHED_FILE.findall(fields.text(given, "command") or ""))))


def _tool(payload: Payload) -> s.Tool:
    ids = fields.identifier(payload, "tool_use_id"), fields.identifier(payload, "turn_id")
    return tool_of(fields.label(payload, "tool_name"), ids[0], payload.get("tool_input"), ids[1])


def spawn_of(name: str, given: Payload) -> s.Spawn | None:
    if not name.endswith("spawn_agent"):
        return None
    description = fields.label(given, "message") or fields.label(given, "task_name")
    return s.Spawn(fields.label(given, "agent_type"), description, background=True)


def _call_started(payload: Payload) -> s.CallStarted:
    tool, given = _tool(payload), fields.mapping(payload, "tool_input")
    return s.CallStarted(tool, spawn_of(tool.name, given), asks_person=tool.name.endswith("request_user_input"))


def result(payload: Payload) -> CallDetail:
    is_patch = payload.get("tool_name") == "apply_patch"
    patch = fields.text(fields.mapping(payload, "tool_input"), "command") if is_patch else None
    return results.codex(payload.get("tool_response"), patch)


def _call_ended(payload: Payload) -> s.CallEnded:
    # A shell command's hook carries its output but no exit code, so only a patch can be seen to fail.
    code = _EXIT_CODE.match(fields.text(payload, "tool_response") or "")
    failed = (code and int(code[1]) != 0) or fields.mapping(payload, "tool_response").get("isError") is True
    return s.CallEnded(_tool(payload), "error" if failed else "ok", effect=result(payload).effect)


def _notify(payload: Payload) -> s.Reading:
    messages = payload.get("input-messages")
    prompt = messages[-1] if isinstance(messages, list) and messages else None
    # Threads that are no sessions notify too: a subagent's has no prompt, and a hidden one only makes a title.
    is_title = _TITLE.fullmatch(fields.text(payload, "last-assistant-message") or "")
    if payload.get("type") != "agent-turn-complete" or not isinstance(prompt, str) or is_title:
        return s.Reading(ambient=True)
    turn = s.TurnReported(prompt, fields.text(payload, "last-assistant-message"))
    return s.Reading((turn,), cwd=fields.folder(payload), turn=fields.identifier(payload, "turn-id"))


def read(payload: Payload) -> s.Reading:
    found: list[s.Signal]
    match payload.get("hook_event_name"):
        case None:
            return _notify(payload)
        case "PreToolUse":
            found = [_call_started(payload)]
        case "PostToolUse":
            found = [_call_ended(payload)]
        case "PermissionRequest":
            found = [s.Asked("Needs permission", _tool(payload))]
        case "Interrupt":
            found = [s.TurnEnded("interrupted")]
        case _:
            found = claude.signals(payload)
    return claude.reading(payload, found)
