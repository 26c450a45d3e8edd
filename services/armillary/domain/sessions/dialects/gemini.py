"""Gemini CLI's hooks. They give no call ids, and do not say which agent made a call."""

import re

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail

_INJECTED = re.compile(r"\A(?:\s*<hook_context>.*?</hook_context>)+", re.DOTALL)


def session_id(payload: Payload) -> str | None:
    return fields.identifier(payload, "session_id")


def typed(prompt: str) -> str:
    """Without the context that hooks put in front of it."""
    return _INJECTED.sub("", prompt).strip()


def spawn_of(name: str, given: Payload) -> s.Spawn | None:
    if name != "invoke_agent":
        return None
    return s.Spawn(fields.label(given, "agent_name"), fields.label(given, "prompt"), background=False)


def _call_started(payload: Payload) -> s.CallStarted:
    tool = fields.hook_tool(payload)
    if spawn := spawn_of(tool.name, fields.mapping(payload, "tool_input")):
        return s.CallStarted(tool, spawn)
    return s.CallStarted(
        tool, asks_person=tool.name == "ask_user", unmarked=True, last_of_agent=tool.name == "complete_task"
    )


def result(payload: Payload) -> CallDetail:
    name, response = fields.label(payload, "tool_name") or "", fields.mapping(payload, "tool_response")
    error = fields.text(fields.mapping(response, "error"), "message") or ("Failed" if response.get("error") else None)
    return results.gemini(name, response.get("llmContent"), response.get("returnDisplay"), error)


def _call_ended(payload: Payload) -> s.CallEnded:
    response, effect = fields.mapping(payload, "tool_response"), result(payload).effect
    failed = response.get("error") or response.get("isError") is True or effect.exit_code
    return s.CallEnded(fields.hook_tool(payload), "error" if failed else "ok", effect=effect)


def _signals(payload: Payload) -> list[s.Signal]:
    match payload.get("hook_event_name"):
        case "SessionStart":
            return [s.Started()]
        case "BeforeAgent":
            return [s.Prompted(typed(fields.text(payload, "prompt") or ""))]
        case "BeforeTool":
            return [_call_started(payload)]
        case "AfterTool":
            return [_call_ended(payload)]
        case "Notification" if payload.get("notification_type") == "ToolPermission":
            return [s.Asked("Needs permission")]
        case "AfterAgent":
            reply = (fields.text(payload, "prompt_response") or "").strip()
            return [s.TurnEnded(reply=None if reply == "[no response text]" else reply)]
        case "SessionEnd":
            return [s.Ended()]
    # PreCompress is left out: it fires before nearly every model call, with nothing compressed.
    return []


def read(payload: Payload) -> s.Reading:
    model = fields.label(fields.mapping(payload, "llm_request"), "model") or fields.label(payload, "model")
    return s.Reading(tuple(_signals(payload)), cwd=fields.folder(payload), model=model, clock=fields.moment(payload))
