"""Claude Code's hooks."""

import re

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail

# These can come before a session starts, under an id that is never used again, or with nobody at the keyboard.
_AMBIENT = ("InstructionsLoaded", "ConfigChange", "FileChanged", "Setup")
_QUESTIONS = ("AskUserQuestion", "ExitPlanMode")
NOTIFICATION = re.compile(r"<task-id>([^<]{1,200})</task-id>(?:\s*<tool-use-id>([^<]{1,200})</tool-use-id>)?")
_ERROR_TEXT = re.compile(r"\s*error\b", re.IGNORECASE)


def session_id(payload: Payload) -> str | None:
    return fields.identifier(payload, "session_id")


def _prompt(payload: Payload) -> list[s.Signal]:
    prompt = fields.text(payload, "prompt") or ""
    if not prompt.lstrip().startswith("<task-notification>"):
        return [s.Prompted(prompt)]
    return [*(s.TaskFinished(found[1], found[2]) for found in NOTIFICATION.finditer(prompt)), s.Woken(prompt)]


def result(payload: Payload) -> CallDetail:
    name, response = fields.label(payload, "tool_name") or "", payload.get("tool_response")
    if payload.get("hook_event_name") == "PostToolUse":
        return results.claude(name, response)
    return results.claude(name, None, results.text_of(payload.get("error") or payload.get("reason") or response))


def _call_ended(payload: Payload) -> s.CallEnded:
    response = fields.mapping(payload, "tool_response")
    outcome: s.Outcome = "ok"
    if response.get("interrupted") is True:
        outcome = "interrupted"
    elif True in (response.get("is_error"), response.get("isError")) or _ERROR_TEXT.match(
        fields.text(payload, "tool_response") or ""
    ):
        outcome = "error"
    runs_on = {"async_launched": True, "completed": False}.get(fields.text(response, "status") or "")
    effect = result(payload).effect if outcome == "ok" else s.NO_EFFECT
    return s.CallEnded(fields.hook_tool(payload), outcome, fields.identifier(response, "agentId"), runs_on, effect)


def _batch(payload: Payload) -> s.BatchEnded:
    calls = [
        (fields.hook_tool(call), fields.text(call, "tool_response")) for call in fields.mappings(payload, "tool_calls")
    ]
    rejected = (tool for tool, response in calls if response and response.startswith("<tool_use_error>"))
    return s.BatchEnded(tuple(tool for tool, _ in calls), tuple(rejected))


def _notification(payload: Payload) -> list[s.Signal]:
    match payload.get("notification_type"):
        case "permission_prompt" | "elicitation_dialog":
            return [s.Asked(fields.label(payload, "message") or "Needs your answer")]
        case "idle_prompt":
            return [s.Waiting()]
    return []


def _stop(payload: Payload) -> s.TurnEnded:
    reply = fields.text(payload, "last_assistant_message")
    if not isinstance(payload.get("background_tasks"), list):
        return s.TurnEnded(reply=reply)
    running = [
        task for task in fields.mappings(payload, "background_tasks") if task.get("status") in ("running", "pending")
    ]
    return s.TurnEnded(still_running=tuple(fields.identifier(task, "id") or "" for task in running), reply=reply)


def signals(payload: Payload) -> list[s.Signal]:
    """Codex uses the same event names, and starts from this too."""
    match payload.get("hook_event_name"):
        case "SessionStart":
            return [s.Started(fresh=payload.get("source") != "compact")]
        case "UserPromptSubmit":
            return _prompt(payload)
        case "PreToolUse":
            tool = fields.hook_tool(payload)
            spawn = fields.agent_spawn(tool.name, fields.mapping(payload, "tool_input"))
            return [s.CallStarted(tool, spawn, asks_person=tool.name in _QUESTIONS)]
        case "PostToolUse":
            return [_call_ended(payload)]
        case "PostToolUseFailure":
            outcome: s.Outcome = "interrupted" if payload.get("is_interrupt") is True else "error"
            return [s.CallEnded(fields.hook_tool(payload), outcome, effect=result(payload).effect)]
        case "PermissionDenied":
            return [s.CallEnded(fields.hook_tool(payload), "denied")]
        case "PostToolBatch":
            return [_batch(payload)]
        case "PermissionRequest":
            return [s.Asked("Needs permission", fields.hook_tool(payload))]
        case "Elicitation":
            return [s.Asked(fields.label(payload, "message") or "Needs your answer")]
        case "ElicitationResult":
            return [s.Answered()]
        case "Notification":
            return _notification(payload)
        case "SubagentStart":
            return [s.SubagentStarted()]
        case "SubagentStop":
            return [s.SubagentStopped(fields.text(payload, "last_assistant_message"))]
        case "Stop":
            return [_stop(payload)]
        case "StopFailure":
            return [
                s.TurnEnded("failed", fields.label(payload, "last_assistant_message") or fields.label(payload, "error"))
            ]
        case "PreCompact" | "PostCompact" as event:
            return [s.Compacting(event == "PostCompact", fields.text(payload, "compact_summary") or "")]
        case "SessionEnd":
            return [s.Ended()]
    return []


def reading(payload: Payload, found: list[s.Signal]) -> s.Reading:
    return s.Reading(
        tuple(found),
        cwd=fields.folder(payload),
        model=fields.label(payload, "to_model" if payload.get("hook_event_name") == "PostModelSwitch" else "model"),
        agent_id=fields.identifier(payload, "agent_id"),
        agent_type=fields.label(payload, "agent_type"),
        turn=fields.identifier(payload, "prompt_id") or fields.identifier(payload, "turn_id"),
        context_window=fields.count(fields.mapping(payload, "context_window"), "context_window_size") or None,
        ambient=payload.get("hook_event_name") in _AMBIENT,
    )


def read(payload: Payload) -> s.Reading:
    return reading(payload, signals(payload))
