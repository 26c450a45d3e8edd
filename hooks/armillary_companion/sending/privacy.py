"""What a host has chosen to keep to itself."""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import re
import sys
import unicodedata
from typing import Any

from armillary_companion.state import State

_SESSION_KEYS = ("session_id", "sessionId", "thread-id")
_REMEMBERED_SESSIONS = 2_000

# Only what is listed leaves the host, so a field that a later agent adds is private from the start.
_PLAIN: tuple[str, ...] = _SESSION_KEYS
_PLAIN += ("hook_event_name", "event", "type", "cwd", "timestamp", "ts", "model", "permission_mode", "source")
_PLAIN += ("turn_id", "turn-id", "prompt_id", "tool_name", "tool", "tool_use_id", "duration_ms", "notification_type")
_PLAIN += ("agent_id", "agent_type", "id", "status", "is_interrupt", "isError", "trigger")
_INPUTS = ("tool_input", "input")
_INPUT_PLAIN = ("agent_type", "subagent_type", "agent_name", "run_in_background")
_RESPONSE_PLAIN = ("agentId", "interrupted", "is_error", "isError")
_LISTS = ("tool_calls", "background_tasks")
_VERDICT = re.compile(r"<tool_use_error>|\s*(?i:error)\b|Exit code: -?\d{1,10}\nWall time:")
_EXIT_CODE = re.compile(r"^Exit Code: -?\d{1,10}$", re.MULTILINE)
_TASK = re.compile(r"<task-id>[\w-]{1,200}</task-id>(?:\s*<tool-use-id>[\w-]{1,200}</tool-use-id>)?")
_TITLE = re.compile(r'\{\s*"title":')


def _spellings(path: str) -> set[str]:
    """As written and as it resolves, in the form in which this system compares names."""
    forms = {os.path.normpath(path)}
    if "\0" not in path:
        forms.add(os.path.realpath(path))
    if sys.platform in ("darwin", "win32"):
        forms = {unicodedata.normalize("NFC", form).casefold() for form in forms}
    return {form.rstrip(os.sep) + os.sep for form in forms}


def is_excluded(path: str, folders: list[str]) -> bool:
    roots = tuple(root for folder in folders for root in _spellings(folder))
    return bool(roots) and any(form.startswith(roots) for form in _spellings(path))


class Exclusions:
    """A session that has worked in an excluded folder stays private after it leaves, as it knows what it saw."""

    def __init__(self, state: State) -> None:
        self._state, self._sessions = state, state.recall("excluded-sessions")

    def hides(self, source: str, payload: dict[str, Any], folders: list[str]) -> bool:
        session = next((f"{source}:{str(payload[key])[:200]}" for key in _SESSION_KEYS if payload.get(key)), None)
        if session in self._sessions and is_excluded(self._sessions[session], folders):
            return True
        cwd = payload.get("cwd")
        if not folders or not isinstance(cwd, str) or not is_excluded(cwd[:4096], folders):
            return False
        if session:
            self._sessions = dict([*self._sessions.items(), (session, cwd[:4096])][-_REMEMBERED_SESSIONS:])
            self._state.remember("excluded-sessions", self._sessions)
        return True


def _plain(fields: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key in keys and not isinstance(value, (dict, list))}


def digest_of(given: Any, secret: str) -> dict[str, Any]:
    """Some calls are paired by their input, so a digest stands in for it. It is keyed, against guessing."""
    fields = given if isinstance(given, dict) else {"command": given}
    essence = json.dumps({key: value for key, value in fields.items() if key != "description"}, sort_keys=True)
    digest = hmac.new(secret.encode(), essence.encode(), hashlib.sha256).hexdigest()[:16]
    return {**_plain(fields, _INPUT_PLAIN), "digest": digest}


def task_ids(notification: str) -> str:
    return "<task-notification>" + "".join(_TASK.findall(notification))


def _response(response: Any) -> Any:
    if not isinstance(response, dict):
        verdict = _VERDICT.match(response) if isinstance(response, str) else None
        return verdict[0] if verdict else ""
    kept = _plain(response, _RESPONSE_PLAIN)
    if response.get("status") in ("async_launched", "completed"):
        kept["status"] = response["status"]
    if response.get("error"):
        kept["error"] = True
    if isinstance(response.get("llmContent"), str):
        kept["llmContent"] = "".join(_EXIT_CODE.findall(response["llmContent"])[-1:])
    return kept


def metadata_of(payload: dict[str, Any], secret: str) -> dict[str, Any]:
    """Ids, names, the working folder and outcomes: enough for the board, with no prompt, command or output."""
    kept = _plain(payload, _PLAIN)
    kept.update({key: digest_of(payload[key], secret) for key in _INPUTS if key in payload})
    for key in _LISTS:
        if isinstance(payload.get(key), list):
            kept[key] = [metadata_of(item, secret) for item in payload[key] if isinstance(item, dict)]
    if "tool_response" in payload:
        kept["tool_response"] = _response(payload["tool_response"])
    prompt, messages = payload.get("prompt"), payload.get("input-messages")
    if isinstance(prompt, str) and prompt.lstrip().startswith("<task-notification>"):
        kept["prompt"] = task_ids(prompt)
    if isinstance(messages, list):
        kept["input-messages"] = [""] * len(messages)
    if _TITLE.match(str(payload.get("last-assistant-message"))):
        kept["last-assistant-message"] = '{"title": ""}'
    return kept
