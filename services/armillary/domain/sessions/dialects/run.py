"""The events that the server makes of a scheduled run: its start, its verdict, and the steps in its result stream."""

from dataclasses import replace
from typing import get_args

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import codex, fields, gemini
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail

MARK = "armillary_run"


def session_id(payload: Payload) -> str | None:
    return None


def result(payload: Payload) -> CallDetail:
    code = payload.get("exit_code")
    return CallDetail(
        output=fields.text(payload, "output"), exit_code=code if type(code) is int and abs(code) < 2**31 else None
    )


def _tool(payload: Payload) -> s.Tool:
    name, call_id = fields.label(payload, "tool_name"), fields.identifier(payload, "tool_use_id")
    return replace(codex.tool_of(name, call_id, payload.get("tool_input"), None), pair=None)


def _signals(payload: Payload) -> list[s.Signal]:
    tool, given, reply = _tool(payload), fields.mapping(payload, "tool_input"), fields.text(payload, "reply")
    match payload.get("event"):
        case "began":
            return [s.RunBegan()]
        case "ended" if payload.get("how") in get_args(s.RunEnd):
            return [s.RunEnded(payload["how"], fields.text(payload, "reason"))]
        case "prompt":
            return [s.Started(), s.Prompted(fields.text(payload, "prompt") or "")]
        case "call":
            return [s.CallStarted(tool, fields.agent_spawn(tool.name, given) or gemini.spawn_of(tool.name, given))]
        case "result" if payload.get("outcome") in get_args(s.Outcome):
            child = fields.identifier(payload, "child_id")
            return [s.CallEnded(tool, payload["outcome"], child, effect=result(payload).effect)]
        case "child-started":
            return [s.SubagentStarted()]
        case "child-stopped":
            return [s.SubagentStopped(reply)]
        case "answered":
            return [s.TurnEnded(reply=reply)]
    return []


def read(payload: Payload) -> s.Reading:
    streamed = payload.get("event") not in ("began", "ended")
    return s.Reading(
        tuple(_signals(payload)),
        cwd=fields.folder(payload),
        model=fields.label(payload, "model") if streamed else None,
        agent_id=fields.identifier(payload, "agent_id"),
        agent_type=fields.label(payload, "agent_type"),
        streamed=streamed,
    )
