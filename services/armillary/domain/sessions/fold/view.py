"""A session as the board shows it at some moment. Silence changes that, so the moment is an argument."""

from armillary.domain.sessions.fold.state import Agent, SessionState
from armillary.domain.sessions.schemas import Kind, Session, State, Subagent

MINUTE = 60_000
STALE_AFTER = 90_000
SUBAGENT_SILENCE = 15 * MINUTE
"""A killed subagent sends nothing, so one that is silent this long counts as done."""
UNATTENDED_AFTER = 12 * 60 * MINUTE
"""A session that waits for the person this long has probably lost its terminal."""
PRESUMED_ENDED_AFTER = 7 * 24 * 60 * MINUTE
LISTED_AFTER_END = 24 * 60 * MINUTE
UNHOOKED_ENDED_AFTER = 30 * MINUTE
"""Most transcripts never say that their session has ended."""


def presumed_end(state: SessionState) -> int:
    return state.last_seen + (UNHOOKED_ENDED_AFTER if state.unhooked else PRESUMED_ENDED_AFTER)


def agent_ended_at(agent: Agent, now: int) -> int | None:
    if agent.ended_at is None and now - agent.last_seen > SUBAGENT_SILENCE:
        return agent.last_seen
    return agent.ended_at


def leaves_board_at(state: SessionState) -> int:
    if state.started_at is None:
        return 0
    if state.ended_at or state.unhooked:
        return (state.ended_at or state.last_seen) + LISTED_AFTER_END
    return presumed_end(state)


def next_change(state: SessionState, now: int) -> int | None:
    """When silence will next change the view."""
    moments = [leaves_board_at(state)]
    if state.ended_at is None:
        moments.append(presumed_end(state))
        moments += [state.last_seen + wait for wait in (STALE_AFTER, SUBAGENT_SILENCE, UNATTENDED_AFTER)]
        moments += [agent.last_seen + SUBAGENT_SILENCE for agent in state.agents if agent.ended_at is None]
    return min((moment + 1 for moment in moments if moment >= now), default=None)


def _state(state: SessionState, silence: int, waiting: int, stale: bool) -> State:
    if state.ended_at is not None or state.last_seen + silence > presumed_end(state):
        return "failed" if state.run_failure and state.run_is_over else "ended"
    if silence > UNATTENDED_AFTER:
        return "stale"
    if state.asks:
        return "blocked"
    if state.turn == "open" or state.compacting or waiting:
        return "stale" if stale else "running"
    return "failed" if state.turn == "failed" else "idle"


def _activity(state: SessionState, shown: State, waiting: int) -> str | None:
    if shown == "ended":
        return "Session ended"
    if shown == "failed" and state.run_failure and state.run_is_over:
        return f"Failed: {state.run_failure}"
    if state.asks:
        return state.asks[0].text
    if state.compacting:
        return "Compacting the conversation"
    if state.turn == "open":
        return state.activity
    if waiting:
        return f"Waiting for {waiting} subagent{'s' * (waiting > 1)}"
    if state.turn == "failed":
        return f"Failed: {state.failure}" if state.failure else "The turn failed"
    return {"done": "Turn finished", "interrupted": "Interrupted"}.get(state.turn, "Session started")


def _kind(state: SessionState, source: str) -> Kind:
    if source != "claude-code" or state.is_run or state.ended_at is None or state.prompt_count or state.tool_count:
        return "work"
    return "startup" if state.saw_start else "housekeeping"


def subagents(state: SessionState, now: int) -> list[Subagent]:
    ids = {agent.number: agent.public_id for agent in state.agents}
    return [
        Subagent(
            id=agent.public_id,
            parent_id=ids.get(agent.parent),
            type=agent.public_type,
            node_id=None,
            description=agent.description,
            status="working" if agent_ended_at(agent, now) is None else "done",
            background=agent.background,
            started_at=agent.started_at,
            ended_at=agent_ended_at(agent, now),
            tool_count=agent.tool_count,
        )
        for agent in sorted(state.agents, key=lambda agent: agent.started_at)
    ]


def project_name(cwd: str | None) -> str | None:
    return (cwd or "").rstrip("/").rpartition("/")[2] or None


def view(state: SessionState, now: int, *, session_id: str, source: str, host: str) -> Session:
    """Without its node ids, which depend on the graph: the board adds them."""
    children = subagents(state, now)
    waiting = sum(child.status == "working" for child in children)
    silence = now - state.last_seen
    stale = silence > (SUBAGENT_SILENCE if waiting else STALE_AFTER)
    shown = _state(state, silence, waiting, stale)
    is_over = shown == "ended" or state.ended_at is not None
    return Session(
        session_id=session_id,
        source=source,
        host=host,
        project=project_name(state.cwd),
        cwd=state.cwd,
        node_id=None,
        state=shown,
        status="ended" if is_over else "active",
        kind=_kind(state, source),
        stale=stale and not is_over,
        started_at=state.started_at or state.last_seen,
        last_seen=state.last_seen,
        activity=_activity(state, shown, waiting),
        prompt=state.prompt,
        model=state.model,
        tool_count=state.tool_count,
        prompt_count=state.prompt_count,
        error_count=state.error_count,
        saw_start=state.saw_start,
        subagent_stops=state.subagent_stops,
        waiting=waiting,
        subagents=children,
    )
