"""Reads fields from a payload that may hold anything."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from armillary.domain.sessions.signals import Spawn, Tool

Payload = dict[str, Any]
MAX_TEXT = 200
_CANONICAL = json.JSONEncoder(sort_keys=True)
_DETAILS = ["command", "file_path", "notebook_path", "pattern", "url", "query", "description", "path", "dir_path"]
_DETAILS += ["skill", "subject", "task_name", "agent_name"]


def shorten(text: str, limit: int = MAX_TEXT) -> str:
    """On one line, and ending in an ellipsis if it was cut."""
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def text(payload: Payload, key: str) -> str | None:
    value = payload.get(key)
    return value if isinstance(value, str) and value else None


def label(payload: Payload, key: str) -> str | None:
    """A name or an id. A number will do."""
    value = payload.get(key)
    if isinstance(value, str) and len(value) <= MAX_TEXT and " " not in value and value.isprintable():
        return value or None
    if value is None or isinstance(value, bool) or not isinstance(value, str | int):
        return None
    return shorten(str(value)) or None


def identifier(payload: Payload, key: str) -> str | None:
    """Like `label`, but two long ids stay different."""
    value = payload.get(key)
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return f"{value[:100]}-{hashlib.sha256(value.encode()).hexdigest()[:16]}"
    return label(payload, key)


def count(payload: Payload, key: str) -> int:
    """0 for anything but a plausible count."""
    value = payload.get(key)
    return value if type(value) is int and 0 < value < 2**31 else 0


def moment(payload: Payload, key: str = "timestamp") -> int | None:
    """An ISO time, in epoch milliseconds."""
    try:
        time = datetime.fromisoformat(payload[key])
        return round((time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() * 1000)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def mapping(payload: Payload, key: str) -> Payload:
    value = payload.get(key)
    return value if isinstance(value, dict) else {}


def mappings(payload: Payload, key: str) -> list[Payload]:
    value = payload.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def folder(payload: Payload) -> str | None:
    cwd = text(payload, "cwd")
    return cwd[:4096].replace("\\", "/") if cwd else None


def tool(name: str | None, call_id: str | None, tool_input: Any) -> Tool:
    fields = tool_input if isinstance(tool_input, dict) else {"command": tool_input}
    detail = next((value for key in _DETAILS if (value := text(fields, key))), "")
    # A permission request may add a description to the input of the call that it is about.
    essence = _CANONICAL.encode({key: value for key, value in fields.items() if key != "description"})
    return Tool(name or "tool", call_id, shorten(detail), hashlib.blake2b(essence.encode(), digest_size=6).hexdigest())


def hook_tool(payload: Payload) -> Tool:
    """The call in a payload of the shape that the three clients share."""
    return tool(label(payload, "tool_name"), identifier(payload, "tool_use_id"), payload.get("tool_input"))


def agent_spawn(name: str, tool_input: Payload) -> Spawn | None:
    """Claude Code's spawn tool, which the generic shape shares. It runs in the background unless told not to."""
    if name not in ("Agent", "Task") or not tool_input:
        return None
    background = tool_input.get("run_in_background") is not False
    return Spawn(label(tool_input, "subagent_type"), label(tool_input, "description"), background)
