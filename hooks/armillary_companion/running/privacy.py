"""What a host's choices keep back of a run's result stream."""

from __future__ import annotations

from typing import Any, Literal

from armillary_companion.sending.privacy import is_excluded
from armillary_companion.state import Config

Shared = Literal["all", "metadata", "outcome"]

# Only what is listed leaves the host, so a field that a later agent adds is private from the start.
_VERDICT = {"type", "subtype", "status", "is_error", "terminal_reason", "severity", "error", "permission_denials"}
_WORDS = """
    type subtype status terminal_reason role model session_id thread_id id name tool tool_name tool_id tool_use_id
    parent_tool_use_id agent_id task_id task_type subagent_type stop_reason severity decision
"""
_PLAIN = set(_WORDS.split())
_NESTED = {"message", "content", "item", "usage", "stats", "error", "permission_denials"}
_NESTED |= {"tool_result_meta", "permission_decision"}
_ENDINGS = ("result", "turn.completed", "turn.failed", "error")
_BY_MODEL = ("modelUsage", "models")


def shared_from(config: Config, folder: str) -> Shared:
    if is_excluded(folder, config.exclude):
        return "outcome"
    # A stream does not say in which folder each step was taken.
    holds_excluded = any(is_excluded(excluded, [folder]) for excluded in config.exclude)
    return "metadata" if config.metadata_only or holds_excluded else "all"


def _metadata(key: str, value: Any) -> Any:
    if isinstance(value, str):
        return value[:200] if key in _PLAIN else None
    if not isinstance(value, (dict, list)):
        return value
    if key in _BY_MODEL and isinstance(value, dict):
        return {model: _metadata("usage", totals) for model, totals in value.items()}
    if key not in _NESTED:
        return None
    if isinstance(value, list):
        return [_metadata(key, item) for item in value]
    return {name: kept for name, item in value.items() if (kept := _metadata(name, item)) is not None}


def _outcome(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _outcome(item) for key, item in value.items() if key in _VERDICT}
    return list(map(_outcome, value)) if isinstance(value, list) else value


def shared_part(row: dict[str, Any], shared: Shared) -> dict[str, Any] | None:
    """Of a row that has been scrubbed. None if none of it may be sent."""
    if shared == "all":
        return row
    kept: dict[str, Any] = _metadata("message", row)
    if shared == "metadata":
        return kept
    is_denial = row.get("type") == "tool_result" and "policy_violation" in str(kept.get("error"))
    return _outcome(kept) if is_denial or row.get("type") in _ENDINGS else None
