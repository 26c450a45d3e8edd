"""Subagents: matching each to the call that made it, and ending it."""

from dataclasses import replace

from armillary.domain.sessions.fold import calls
from armillary.domain.sessions.fold.state import MAIN, Agent, Call, Fold, Origin
from armillary.domain.sessions.signals import Outcome, Spawn


def _new(fold: Fold) -> Agent:
    fold.state.agents_made += 1
    agent = Agent(fold.state.agents_made, fold.at, fold.at)
    fold.state.agents.append(agent)
    return agent


def working(fold: Fold) -> list[Agent]:
    return [agent for agent in fold.state.agents if agent.ended_at is None]


def by_id(fold: Fold, agent_id: str) -> Agent | None:
    return next((agent for agent in reversed(fold.state.agents) if agent.id == agent_id), None)


def made_by(fold: Fold, call: Call) -> Agent | None:
    return next((a for a in reversed(fold.state.agents) if a.origin and a.origin.call == call.number), None)


def spawned(fold: Fold, call: Call, spawn: Spawn) -> None:
    call.spawns = fold.agents_changed = True
    _new(fold).origin = Origin(call.number, call.tool.call_id, call.agent, fold.at, spawn)


def named(fold: Fold, agent_id: str, agent_type: str | None) -> Agent:
    """The subagent with this id.

    A child's first event does not name the call that made it, so it takes the oldest unclaimed spawn of
    its type. `link` corrects that once the client says which it was.
    """
    agent = by_id(fold, agent_id)
    if agent is None:
        unclaimed = [(a, a.origin.spawn.type) for a in working(fold) if a.id is None and a.origin]
        fitting = [a for a, asked_for in unclaimed if asked_for == agent_type]
        fitting += [a for a, asked_for in unclaimed if None in (asked_for, agent_type)]
        agent = fitting[0] if fitting else _new(fold)
        agent.id, agent.first_seen = agent_id, fold.at
    agent.type = agent.type or agent_type
    agent.last_seen = fold.at
    fold.agents_changed = True
    return agent


def link(fold: Fold, holder: Agent, agent_id: str) -> Agent:
    """Records that the spawn which `holder` has was really that of `agent_id`, and returns that agent."""
    fold.agents_changed = True
    if holder.id is None and by_id(fold, agent_id) is None:
        holder.id = agent_id
    agent = by_id(fold, agent_id) or named(fold, agent_id, None)
    if agent is not holder:
        agent.origin, holder.origin = holder.origin, agent.origin
        if holder.id is None and holder.origin is None:
            fold.state.agents.remove(holder)
    return agent


def guess_caller(fold: Fold) -> Agent | None:
    """For a client that does not mark its children's calls: the oldest child with no call in flight."""
    children = [agent for agent in working(fold) if not agent.made_last_call]
    busy = {call.agent for call in fold.state.open_calls}
    return next((agent for agent in children if agent.number not in busy), children[0] if children else None)


def set_background(agent: Agent, background: bool) -> None:
    if agent.origin:
        agent.origin.spawn = replace(agent.origin.spawn, background=background)


def finish(fold: Fold, agent: Agent, outcome: Outcome = "unknown") -> None:
    if agent.ended_at is None:
        agent.ended_at = fold.at
        fold.agents_changed = True
        settle(fold, agent.number, outcome)


def settle(fold: Fold, agent: int, outcome: Outcome) -> None:
    """An agent's turn is over: so are its calls, and the children that it was waiting for."""
    for call in [call for call in fold.state.open_calls if call.agent == agent]:
        calls.abandon(fold, call, outcome)
    calls.drop_asks(fold, agent)
    for child in working(fold):
        if child.origin and child.parent == agent and not child.background:
            finish(fold, child, outcome)


def settle_all(fold: Fold) -> None:
    settle(fold, MAIN, "unknown")
    for agent in working(fold):
        finish(fold, agent)


def spawn_ended(fold: Fold, call: Call, child_id: str | None, child_runs_on: bool | None) -> None:
    agent = made_by(fold, call) if call.spawns else None
    if agent is None:
        return
    fold.agents_changed = True
    if child_id:
        agent = link(fold, agent, child_id)
    if child_runs_on is not None:
        set_background(agent, child_runs_on)
    if call.outcome in ("denied", "rejected"):
        _never_started(fold, agent)
    elif call.outcome != "ok" or not agent.background:
        finish(fold, agent)


def _never_started(fold: Fold, holder: Agent) -> None:
    """A named holder took this spawn by a wrong guess, so it takes the next unclaimed one instead."""
    if holder.id is None:
        fold.state.agents.remove(holder)
        return
    spare = next((agent for agent in working(fold) if agent.id is None), None)
    holder.origin = spare.origin if spare else None
    if spare:
        fold.state.agents.remove(spare)
