"""A step as people read it, and as an event of the run's session."""

from typing import assert_never

from armillary.domain.crons.runners.streams import account as a
from armillary.domain.sessions.dialects import codex, fields
from armillary.domain.sessions.dialects.fields import Payload


def text_of(step: a.Step) -> str:
    """What a tool gave back is left to the session's trace, unless it failed."""
    match step:
        case a.Said():
            return f"{step.text.strip()}\n" if step.text.strip() else ""
        case a.Noted():
            return f"[{fields.shorten(step.text, a.MAX_REASON)}]\n"
        case a.Called():
            detail = codex.tool_of(step.tool, step.call_id, step.input, None).detail
            return f"{'  ' if step.agent_id else ''}→ {step.tool} {detail}".rstrip() + "\n"
        case a.Returned() if step.outcome != "ok":
            verdict = f"{step.tool} {'was denied' if step.outcome == 'denied' else 'failed'}"
            said = f": {fields.shorten(step.output)}" if step.output.strip() else ""
            return f"{'  ' if step.agent_id else ''}✗ {verdict}{said}\n"
    return ""


def event_of(step: a.Step) -> Payload | None:
    """In the shape that `dialects.run` reads."""
    match step:
        case a.Said() | a.Noted():
            return None
        case a.Called():
            call = {"tool_use_id": step.call_id, "tool_name": step.tool, "agent_id": step.agent_id}
            return {"event": "call", **call, "tool_input": step.input}
        case a.Returned():
            call = {"tool_use_id": step.call_id, "tool_name": step.tool, "agent_id": step.agent_id}
            result = {"outcome": step.outcome, "output": step.output, "exit_code": step.exit_code}
            return {"event": "result", **call, **result, "child_id": step.child_id}
        case a.ChildStarted():
            return {"event": "child-started", "agent_id": step.agent_id, "agent_type": step.agent_type}
        case a.ChildStopped():
            return {"event": "child-stopped", "agent_id": step.agent_id, "reply": step.reply}
        case a.Answered():
            return {"event": "answered", "reply": step.reply}
        case _:
            assert_never(step)
