"""Whose move it is in a session. It is kept in a column, so that what needs the person is found without the state."""

from typing import Literal, NamedTuple

from armillary.domain.sessions.fold.state import SessionState
from armillary.domain.sessions.fold.view import SUBAGENT_SILENCE


class Phase(NamedTuple):
    phase: Literal["working", "blocked", "finished", "failed"] | None = None
    phase_since: int | None = None
    """It may lie ahead: a turn is not finished until its silent subagents count as done."""


def phase_of(state: SessionState) -> Phase:
    # A job's run that fails is a need of its own.
    if state.is_run and (state.run_is_over or (state.run_ended_at is None and state.turn in ("done", "failed"))):
        return Phase()
    # A failure outlasts its session, or an unattended run could fail unseen.
    if state.turn == "failed" and not state.asks:
        return Phase("failed", state.turn_ended_at)
    if state.ended_at is not None:
        return Phase()
    if state.asks:
        return Phase("blocked")
    if state.turn == "open":
        return Phase("working")
    # Only hooks report a session's end. Without them, every headless run would seem to wait for its next prompt.
    is_open = state.saw_hooks and not state.unhooked
    if is_open and state.turn == "done" and state.turn_ended_at and (state.prompt_count or state.tool_count):
        quiet_at = (agent.last_seen + SUBAGENT_SILENCE for agent in state.agents if agent.ended_at is None)
        return Phase("finished", max([state.turn_ended_at, *quiet_at]))
    return Phase()
