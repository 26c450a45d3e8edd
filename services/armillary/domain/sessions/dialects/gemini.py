"""Gemini CLI's hooks. They give no call ids, and do not say which agent made a call."""

import re

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload

_INJECTED = re.compile(r"\A(?:\s*<hook_context>.*?</hook_context>)+", re.DOTALL)
_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})$", re.MULTILINE)


def session_id(payload: Payload) -> str | None:
    return fields.identifier(payload, "session_id")


def _call_started(payload: Payload) -> s.CallStarted:
    tool, given = fields.hook_tool(payload), fields.mapping(payload, "tool_input")
    if tool.name == "invoke_agent":
        return s.CallStarted(tool, s.Spawn(fields.label(given, "agent_name"), fields.label(given, "prompt"), False))
    return s.CallStarted(
        tool, asks_person=tool.name == "ask_user", unmarked=True, last_of_agent=tool.name == "complete_task"
    )


def _call_ended(payload: Payload) -> s.CallEnded:
    tool, response = fields.hook_tool(payload), fields.mapping(payload, "tool_response")
    # The client writes the exit code after the output, so it is the last such line that counts.
    codes = _EXIT_CODE.findall(fields.text(response, "llmContent") or "") if tool.name == "run_shell_command" else []
    failed = bool(response.get("error")) or response.get("isError") is True or (codes and int(codes[-1]) != 0)
    return s.CallEnded(tool, "error" if failed else "ok")


def _signals(payload: Payload) -> list[s.Signal]:
    match payload.get("hook_event_name"):
        case "SessionStart":
            return [s.Started()]
        case "BeforeAgent":
            return [s.Prompted(fields.shorten(_INJECTED.sub("", fields.text(payload, "prompt") or "")))]
        case "BeforeTool":
            return [_call_started(payload)]
        case "AfterTool":
            return [_call_ended(payload)]
        case "Notification" if payload.get("notification_type") == "ToolPermission":
            return [s.Asked("Needs permission")]
        case "AfterAgent":
            return [s.TurnEnded()]
        case "SessionEnd":
            return [s.Ended()]
    # PreCompress is left out: it fires before nearly every model call, with nothing compressed.
    return []


def read(payload: Payload) -> s.Reading:
    model = fields.label(fields.mapping(payload, "llm_request"), "model") or fields.label(payload, "model")
    return s.Reading(tuple(_signals(payload)), cwd=fields.folder(payload), model=model)
