"""Writes what the fold derived, with one statement for each table however many sessions changed."""

import json
from typing import Any

from sqlalchemy import TextClause, delete, text
from sqlalchemy.orm import Session

from armillary.domain.sessions.derive import POSITION, STATE, Derived
from armillary.domain.sessions.fold import view
from armillary.domain.sessions.fold.state import VERSION
from armillary.domain.sessions.models import PromptRow, SubagentRow, ToolCallRow
from armillary.infra import bus
from armillary.infra.clock import now_ms

TOPIC = "agents"
"""A notice holds the row ids of the sessions that changed."""

_SESSION_COLUMNS = (
    "started_at, last_seen, ended_at, cwd, prompt_count, tool_count, error_count, listed_until, changes_at, "
    "repo_root, repo_remote, fold_version, state, position"
)
_UPDATE_SESSIONS = text(f"""
    UPDATE sessions s SET ({_SESSION_COLUMNS}) = ({", ".join(f"n.{c}" for c in _SESSION_COLUMNS.split(", "))})
    FROM json_populate_recordset(NULL::sessions, :rows) n WHERE s.id = n.id AND s.id = ANY(:ids)
""")
_UPSERT_CALLS = text("""
    INSERT INTO tool_calls SELECT * FROM json_populate_recordset(NULL::tool_calls, :rows)
    ON CONFLICT (session_id, number) DO UPDATE
    SET detail = excluded.detail, tool = excluded.tool, ended_at = excluded.ended_at, outcome = excluded.outcome
""")
_INSERT_PROMPTS = text("INSERT INTO prompts SELECT * FROM json_populate_recordset(NULL::prompts, :rows)")
_INSERT_SUBAGENTS = text("INSERT INTO subagents SELECT * FROM json_populate_recordset(NULL::subagents, :rows)")

Rows = list[dict[str, Any]]


def _session(derived: Derived, now: int) -> dict[str, Any]:
    state = derived.fold.state
    return {
        "id": derived.id,
        "started_at": state.started_at,
        "last_seen": state.last_seen,
        "ended_at": state.ended_at,
        "cwd": state.cwd,
        "repo_root": state.repo and state.repo.root,
        "repo_remote": state.repo and state.repo.remote,
        "prompt_count": state.prompt_count,
        "tool_count": state.tool_count,
        "error_count": state.error_count,
        "listed_until": view.leaves_board_at(state),
        "changes_at": view.next_change(state, now),
        "fold_version": VERSION,
        "state": STATE.dump_json(state, exclude_defaults=True).decode(),
        "position": POSITION.dump_json(derived.position).decode(),
    }


def _calls(derived: Derived) -> Rows:
    return [
        {
            "session_id": derived.id,
            "number": call.number,
            "agent": call.agent,
            "call_id": call.tool.call_id,
            "tool": call.tool.name,
            "detail": call.tool.detail,
            "spawns": call.spawns,
            "started_at": call.started_at,
            "ended_at": call.ended_at,
            "outcome": call.outcome,
        }
        for call in derived.fold.calls.values()
    ]


def _prompts(derived: Derived) -> Rows:
    return [{"session_id": derived.id, "number": p.number, "at": p.at, "text": p.text} for p in derived.fold.prompts]


def _subagents(derived: Derived) -> Rows:
    return [
        {
            "session_id": derived.id,
            "number": agent.number,
            "agent_id": agent.public_id,
            "parent": agent.parent,
            "type": agent.public_type,
            "description": agent.description,
            "background": agent.background,
            "started_at": agent.started_at,
            "last_seen": agent.last_seen,
            "ended_at": agent.ended_at,
            "tool_count": agent.tool_count,
        }
        for agent in derived.fold.state.agents
    ]


def _write(db: Session, statement: TextClause, rows: Rows, **more: Any) -> None:
    if rows:
        db.execute(statement, {"rows": json.dumps(rows, ensure_ascii=False), **more})


def save(db: Session, sessions: list[Derived]) -> None:
    if replayed := [derived.id for derived in sessions if derived.replayed]:
        db.execute(delete(ToolCallRow).where(ToolCallRow.session_id.in_(replayed)))
        db.execute(delete(PromptRow).where(PromptRow.session_id.in_(replayed)))
    with_agents = [derived for derived in sessions if derived.replayed or derived.fold.agents_changed]
    if with_agents:
        db.execute(delete(SubagentRow).where(SubagentRow.session_id.in_([derived.id for derived in with_agents])))
    now, ids = now_ms(), [derived.id for derived in sessions]
    _write(db, _UPDATE_SESSIONS, [_session(derived, now) for derived in sessions], ids=ids)
    _write(db, _UPSERT_CALLS, [row for derived in sessions for row in _calls(derived)])
    _write(db, _INSERT_PROMPTS, [row for derived in sessions for row in _prompts(derived)])
    _write(db, _INSERT_SUBAGENTS, [row for derived in with_agents for row in _subagents(derived)])
    if ids:
        bus.announce(db, TOPIC, ids)
