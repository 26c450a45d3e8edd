"""The shape for any other tool: `{event, sessionId, cwd, tool, prompt, input, isError}`, with Claude Code's names."""

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail


def session_id(payload: Payload) -> str | None:
    return fields.identifier(payload, "sessionId")


def _signals(payload: Payload) -> list[s.Signal]:
    tool = fields.tool(fields.label(payload, "tool"), None, payload.get("input"))
    failed = payload.get("isError") is True
    match payload.get("event"):
        case "SessionStart":
            return [s.Started()]
        case "UserPromptSubmit":
            return [s.Prompted(fields.text(payload, "prompt") or "")]
        case "PreToolUse":
            return [s.CallStarted(tool, fields.agent_spawn(tool.name, fields.mapping(payload, "input")))]
        case "PostToolUse":
            return [s.CallEnded(tool, "error" if failed else "ok")]
        case "PermissionRequest":
            return [s.Asked("Needs permission", tool if "tool" in payload else None)]
        case "SubagentStop":
            return [s.SubagentStopped()]
        case "Stop":
            return [s.TurnEnded("failed" if failed else "done")]
        case "SessionEnd":
            return [s.Ended()]
    return []


def result(payload: Payload) -> CallDetail:
    return CallDetail()


def read(payload: Payload) -> s.Reading:
    return s.Reading(tuple(_signals(payload)), cwd=fields.folder(payload))
