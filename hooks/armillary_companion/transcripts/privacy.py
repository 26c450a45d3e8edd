"""What a host's choices keep back of its transcripts."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from armillary_companion.sending.privacy import Exclusions, digest_of, task_ids
from armillary_companion.transcripts.cleaning import row_of
from armillary_companion.transcripts.streams import Piece

_CWD = re.compile(rb'"cwd": ?("(?:[^"\\\n]|\\.){1,4096}")')

# Only what is listed leaves the host, so a field that a later agent adds is private from the start.
_WORDS = """
    type subtype kind role id uuid timestamp startTime cwd model name namespace server tool status stop_reason sessionId
    session_id requestSessionId requestId promptId turnPromptId promptSource permissionMode agentId agentType
    toolUseId tool_use_id toolDenialKind toolCallEnded commandMode call_id turn_id thread_id response_id
    parent_thread_id agent_thread_id agent_role $rewindTo
"""
_PARTS = """
    message content usage attachment forkedFrom toolUseResult payload item info source subagent thread_spawn metadata
    total_token_usage last_token_usage tokens toolCalls result functionResponse response $set $patch
"""
PLAIN, NESTED = set(_WORDS.split()), set(_PARTS.split())
_TEXTS = ("text", "content", "prompt", "output", "error", "message")
_MARKER = re.compile(
    r"\[Request interrupted by user|<(?:command-name|local-command-|bash-|system-reminder|tool_use_error)[\w-]{0,10}>?"
    r"|<state_snapshot>|<session_context>|Request cancelled|Tool execution blocked|The user doesn't want to proceed"
    r"|Exit code -?\d{1,9}|Script failed|aborted|Command blocked by PreToolUse hook"
    r"|\[(?:CONTEXT COMPACTION|CONTEXT SUMMARY|PRIOR CONTEXT|System|SYSTEM|IMPORTANT|ASYNC DELEGATION)"
    r"|\[Your active task list"
)
_CODEX_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.MULTILINE)
_GEMINI_EXIT = re.compile(r"^Exit Code: -?\d{1,9}$", re.MULTILINE)
_INNER_CALL = re.compile(r"\btools\.\w{1,100}\(")


def folders_in(data: bytes) -> Iterator[str]:
    for spelt in dict.fromkeys(_CWD.findall(data)):
        with suppress(ValueError):
            folder: str = json.loads(spelt.decode(errors="replace"))
            yield re.sub(r"^file://(?:/(?=\w:))?", "", unquote(folder)) if folder.startswith("file://") else folder


def is_hidden(source: str, piece: Piece, exclusions: Exclusions, excluded: list[str]) -> bool | None:
    """None if there are excluded folders and the piece's own is not known, so that it cannot be sent yet."""
    if not excluded:
        return False
    folders = [*filter(None, [piece.folder]), *folders_in(b"\n".join(piece.lines))]
    visited = [*folders, *piece.other_folders] or [""]
    places = ({"session_id": session, "cwd": cwd or None} for session in piece.sessions or [""] for cwd in visited)
    if any(exclusions.hides(source, place, excluded) for place in places):
        return True
    return False if folders else None


def _marker(key: str, text: str) -> str:
    """The client's own words for how something went, with nothing of the person's or a tool's."""
    if text.lstrip().startswith("<task-notification>"):
        return task_ids(text)
    if found := _MARKER.match(text):
        return found[0]
    if key == "output" and (code := _CODEX_EXIT.search(text[:200])):
        return f"Exit code: {code[1]}\nOutput:\n"
    return "".join(_GEMINI_EXIT.findall(text)[-1:]) if key == "output" else "Failed" if key == "error" else ""


def _kept(key: str, value: Any, secret: str) -> Any:
    if key in ("input", "args", "arguments") and isinstance(value, (dict, str)):
        if isinstance(value, dict):
            return digest_of(value, secret)
        if key == "input":
            return " ".join(_INNER_CALL.findall(value))
        return json.dumps(digest_of(row_of(value.encode()), secret))
    if value is None or isinstance(value, (bool, int, float)):
        return value
    if isinstance(value, str):
        return value[:4096] if key in PLAIN else _marker(key, value) if key in _TEXTS else None
    if key == "modelUsage" and isinstance(value, dict):
        return {model: _kept("usage", totals, secret) for model, totals in value.items()}
    if key not in NESTED and key not in _TEXTS:
        return None
    if isinstance(value, list):
        return [_kept(key, item, secret) for item in value]
    if key in ("toolUseResult", "result") and "functionResponse" not in value:
        # A tool chooses these keys, so even a name or a number here may be its output.
        value = {name: value[name] for name in ("agentId", "interrupted") if name in value} | {
            "status": value["status"] if value.get("status") in ("async_launched", "completed") else None
        }
    return metadata_of_row(value, secret)


def _hermes_outcome(content: str) -> str:
    reply = row_of(content.encode(errors="replace"))
    outcome = {
        "exit_code": reply["exit_code"] if type(reply.get("exit_code")) is int else None,
        "error": "Failed" if reply.get("error") else None,
        "status": "dispatched" if reply.get("status") == "dispatched" else None,
    }
    kept = {key: value for key, value in outcome.items() if value is not None}
    return json.dumps(kept) if kept else ""


def metadata_of_row(row: dict[str, Any], secret: str) -> dict[str, Any]:
    """Ids, names, times, outcomes and token counts, with no prompt, reply, command or output."""
    pairs = ((key, _kept(key, value, secret)) for key, value in row.items())
    kept = {key: value for key, value in pairs if value is not None}
    if row.get("role") == "tool" and isinstance(row.get("content"), str):
        kept["content"] = _hermes_outcome(row["content"])
    return kept
