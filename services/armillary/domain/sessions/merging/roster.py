"""One list of subagents, from the hooks' and the transcripts'."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from armillary.domain.sessions.fold.state import MAIN, Agent, Origin
from armillary.domain.transcripts.thread import Spawned, Thread

FIRST_UNHEARD = 100_001
"""A subagent that the hooks know has their number. The others count from here."""


@dataclass(eq=False)
class _Child:
    """A subagent as the transcripts have it."""

    id: str | None = None
    threads: list[Thread] = field(default_factory=list)
    key: str | None = None
    spawned: Spawned | None = None
    parent: str | None = None

    @property
    def began(self) -> int:
        times = [thread.started_at for thread in self.threads if thread.started_at]
        return min([*times, self.spawned.at] if self.spawned else times, default=0)


@dataclass
class Roster:
    agents: list[Agent]
    """Without their counts. An origin's `call` is still the hooks' number, or 0."""
    spawn_keys: dict[int, str]
    """The transcripts' key for the call that made an agent, by the agent's number."""


def _children(threads: list[Thread]) -> list[_Child]:
    named: dict[str, _Child] = {}
    spawns: dict[str, _Child] = {}
    for thread in threads:
        if thread.agent_id:
            named.setdefault(thread.agent_id, _Child(thread.agent_id)).threads.append(thread)
        spawns.update({key: _Child(s.child, [], key, s, thread.agent_id) for key, s in thread.spawns.items()})
    by_call = {thread.spawned_by: thread.agent_id for thread in threads if thread.spawned_by}
    children = sorted(spawns.values(), key=lambda child: (child.began, child.key or ""))
    for child in children:
        child.id = child.id or by_call.get(child.key or "")
        if child.id in named:
            child.threads = named.pop(child.id).threads
    # Until the client links them, a child takes the oldest spawn still under way, if possible one that fits its brief.
    for own in sorted(named.values(), key=lambda child: (child.began, child.id or "")):
        free = [c for c in children if c.id is None and c.spawned and (c.spawned.ended_at or own.began) >= own.began]
        briefs = {thread.brief for thread in own.threads}
        free.sort(key=lambda c: not c.spawned or c.spawned.spawn.description not in briefs)
        if free and own.began and not any(thread.spawned_by for thread in own.threads):
            free[0].id, free[0].threads = own.id, own.threads
        elif own.began:
            children.append(own)
    return children


def _match(heard: list[Agent], children: list[_Child]) -> dict[_Child, Agent]:
    by_id = {agent.id: agent for agent in heard if agent.id}
    found = {child: by_id.pop(child.id) for child in children if child.id in by_id}
    taken = {agent.number for agent in found.values()}
    heard_calls = {agent.origin.call_id for agent in heard if agent.origin and agent.origin.call_id}
    tests: tuple[Callable[[Origin, Spawned], bool], ...] = (
        lambda origin, spawned: origin.call_id is not None and origin.call_id == spawned.call_id,
        # The hooks may have guessed wrongly which spawn was whose.
        lambda origin, spawned: spawned.call_id in heard_calls,
        lambda origin, spawned: origin.call_id is None and origin.spawn == spawned.spawn,
    )
    for test in tests:
        for agent in (agent for agent in heard if agent.number not in taken):
            for child in (child for child in children if child not in found and not (child.id and agent.id)):
                if agent.origin and child.spawned and test(agent.origin, child.spawned):
                    found[child] = agent
                    taken.add(agent.number)
                    break
    return found


def _agent(child: _Child, number: int, heard: Agent | None, finished: dict[str, int]) -> Agent:
    own = max(child.threads, key=lambda thread: thread.last_seen, default=None)
    last_seen = max(own.last_seen if own else 0, child.began)
    ends = [finished.get(child.id or ""), child.spawned.ended_at if child.spawned else None]
    ends.append(own.last_seen if own and own.turn not in ("none", "open") else None)
    # An end before its last row was of an earlier task.
    ended_at = min((end for end in ends if end and end >= last_seen), default=None)
    agent = replace(heard) if heard else Agent(number, child.began, last_seen)
    agent.id = child.id or agent.id
    agent.type = next((thread.agent_type for thread in child.threads if thread.agent_type), agent.type)
    agent.first_seen, agent.last_seen = child.began, max(agent.last_seen, last_seen)
    agent.ended_at = ended_at or agent.ended_at
    return agent


def roster(heard: list[Agent], threads: list[Thread], numbers: dict[str, int]) -> Roster:
    """`numbers` are those that the agents had before, by id."""
    children, agents = _children(threads), {agent.number: replace(agent) for agent in heard}
    mates, fresh = _match(heard, children), count(max([FIRST_UNHEARD - 1, *numbers.values()]) + 1)
    finished = {child: at for thread in threads for child, at in thread.finished.items()}
    merged = {}
    for child in children:
        mate, before = mates.get(child), numbers.get(child.id or "", 0)
        number = mate.number if mate else before if before >= FIRST_UNHEARD and before not in agents else next(fresh)
        merged[child] = agents[number] = _agent(child, number, mate, finished)
    by_id = {agent.id: number for number, agent in agents.items() if agent.id}
    for child, agent in merged.items():
        if spawned := child.spawned:
            parent = by_id.get(child.parent or "", MAIN)
            agent.origin = Origin(0, spawned.call_id, parent, spawned.at, spawned.spawn)
    keys = {agent.number: child.key for child, agent in merged.items() if child.key}
    return Roster(sorted(agents.values(), key=lambda agent: (agent.started_at, agent.id or "")), keys)
