"""Saves a session that has a transcript, after either side has brought something new."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from armillary.domain.sessions.derive import STATE, Checkpoint, Derived
from armillary.domain.sessions.derived_rows import (
    TABLES,
    session_row,
    write,
    write_sessions,
    write_shifts,
    write_subagents,
)
from armillary.domain.sessions.fold.state import MAIN, VERSION, SessionState
from armillary.domain.sessions.merging.card import merged_state
from armillary.domain.sessions.merging.roster import Roster, roster
from armillary.domain.sessions.merging.sightings import CallSighting, MessageSighting, heard_call, heard_message
from armillary.domain.sessions.merging.steps import merge_steps
from armillary.domain.sessions.models import SessionRow
from armillary.domain.transcripts.models import TranscriptRow
from armillary.domain.transcripts.scribe import Scribe
from armillary.domain.transcripts.thread import THREAD
from armillary.domain.usage import recording
from armillary.infra.clock import now_ms

_COUNTS = text("""
    SELECT agent, count(*) FILTER (WHERE outcome IS DISTINCT FROM 'rejected'),
        count(*) FILTER (WHERE outcome = 'error'),
        json_agg(json_build_array(number, heard, written)) FILTER (WHERE spawns)
    FROM tool_calls WHERE session_id = :id GROUP BY agent
""")
_PROMPTS = text("SELECT count(*) FROM messages WHERE session_id = :id AND pair = 'prompt'")
_RENUMBER = [
    text(f"""
        UPDATE {table} t SET agent = m.new, revision = :revision FROM json_to_recordset(:rows) AS m(old int, new int)
        WHERE t.session_id = :id AND t.agent = m.old AND t.written IS NOT NULL
    """)
    for table in TABLES.values()
]


def _count(db: Session, session: int, state: SessionState, listed: Roster) -> None:
    calls: dict[int, int] = {}
    spawns: dict[int | str | None, int] = {}
    state.error_count = 0
    for number, made, failed, spawning in db.execute(_COUNTS, {"id": session}):
        calls[number] = made
        state.error_count += failed
        spawns.update({key: row for row, *keys in spawning or () for key in keys})
    state.tool_count, state.prompt_count = sum(calls.values()), db.execute(_PROMPTS, {"id": session}).scalar_one()
    for agent in state.agents:
        agent.tool_count = calls.get(agent.number, 0)
        if agent.origin:
            call = spawns.get(listed.spawn_keys.get(agent.number, agent.origin.call), 0)
            agent.origin = replace(agent.origin, call=call)


def _merge(db: Session, session: Checkpoint, derived: Derived, read: Sequence[Scribe], agents: dict[str, int]) -> None:
    calls, messages = list[CallSighting](), list[MessageSighting]()
    for scribe in read:
        agent = agents.get(scribe.thread.agent_id or "", MAIN)
        for step in (*scribe.calls.values(), *scribe.messages.values()):
            step.agent = agent
        calls += scribe.calls.values()
        messages += scribe.messages.values()
    fold, replayed = derived.fold, derived.replayed
    merge_steps(db, session, CallSighting, list(map(heard_call, fold.calls.values())), calls, replayed=replayed)
    merge_steps(db, session, MessageSighting, list(map(heard_message, fold.messages)), messages, replayed=replayed)


def save_merged(db: Session, derived: Derived, read: Sequence[Scribe] = ()) -> None:
    """`derived` is the hooks' side, and `read` what was just read of transcripts whose threads are stored."""
    session, heard = derived.session, derived.fold.state
    before = STATE.validate_json(db.execute(select(SessionRow.state).where(SessionRow.id == session.id)).scalar_one())
    stored = select(TranscriptRow.thread).where(TranscriptRow.session_id == session.id).order_by(TranscriptRow.name)
    threads = list(map(THREAD.validate_json, db.scalars(stored)))
    had = {agent.id: agent.number for agent in before.agents if agent.id}
    listed = roster(heard.agents, threads, had)
    has = {agent.id: agent.number for agent in listed.agents if agent.id}
    moves = [{"old": had[name], "new": number} for name, number in has.items() if had.get(name, number) != number]
    for statement in _RENUMBER:
        write(db, statement, moves, id=session.id, revision=session.revision + 1)
    _merge(db, session, derived, read, has)

    state = merged_state(heard, threads, listed.agents)
    _count(db, session.id, state, listed)
    row = session_row(derived, state, now_ms())
    row["hook_state"] = STATE.dump_json(heard, exclude_defaults=True).decode()
    # Only a rebuild reads the transcripts again, so only it may call the session up to date.
    row["fold_version"] = session.fold_version if session.transcribed else VERSION
    write_sessions(db, [row])
    write_shifts(db, [derived])
    if state.agents != before.agents:
        write_subagents(db, {session.id: state})
    if session.transcribed and (state.cwd, state.repo) != (before.cwd, before.repo):
        recording.move(db, session.id)
