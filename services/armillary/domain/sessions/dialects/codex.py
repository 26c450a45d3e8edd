"""Codex's hooks, and its `notify` program for a host where the hooks are not trusted."""

import re
from dataclasses import replace

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import claude, fields
from armillary.domain.sessions.dialects.fields import Payload

_EXIT_CODE = re.compile(r"Exit code: (-?\d{1,10})\nWall time:")
_TITLE = re.compile(r'\{\s*"title":\s*"[^\n]{0,200}"\s*\}')
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


def session_id(payload: Payload) -> str | None:
    keys = ("session_id", "thread-id", "thread_id", "turn-id", "turn_id")
    return next((found for key in keys if (found := fields.identifier(payload, key))), None)


def _tool(payload: Payload) -> s.Tool:
    tool = fields.hook_tool(payload)
    if tool.name != "apply_patch":
        return tool
    patch = fields.text(fields.mapping(payload, "tool_input"), "command") or ""
    return replace(tool, detail=fields.shorten(", ".join(_PATCHED_FILE.findall(patch))))


def _call_started(payload: Payload) -> s.CallStarted:
    tool, given = _tool(payload), fields.mapping(payload, "tool_input")
    if tool.name.endswith("spawn_agent"):
        description = fields.label(given, "message") or fields.label(given, "task_name")
        return s.CallStarted(tool, s.Spawn(fields.label(given, "agent_type"), description, background=True))
    return s.CallStarted(tool, asks_person=tool.name.endswith("request_user_input"))


def _call_ended(payload: Payload) -> s.CallEnded:
    # A shell command's hook carries its output but no exit code, so only a patch can be seen to fail.
    code = _EXIT_CODE.match(fields.text(payload, "tool_response") or "")
    failed = (code and int(code[1]) != 0) or fields.mapping(payload, "tool_response").get("isError") is True
    return s.CallEnded(_tool(payload), "error" if failed else "ok")


def _notify(payload: Payload) -> s.Reading:
    messages = payload.get("input-messages")
    prompt = messages[-1] if isinstance(messages, list) and messages else None
    # Threads that are no sessions notify too: a subagent's has no prompt, and a hidden one only makes a title.
    is_title = _TITLE.fullmatch(fields.text(payload, "last-assistant-message") or "")
    if payload.get("type") != "agent-turn-complete" or not isinstance(prompt, str) or is_title:
        return s.Reading(ambient=True)
    return s.Reading((s.TurnReported(fields.shorten(prompt)),), cwd=fields.folder(payload))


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
