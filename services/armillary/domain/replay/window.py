"""All that is needed to show any moment of a window, in one bounded reply."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import Host
from armillary.domain.projects.atlas import Atlas, Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.replay import tracks
from armillary.domain.replay.schemas import Change, Errand, Replay, Track
from armillary.domain.sessions.dialects.fields import shorten
from armillary.domain.sessions.fold.state import MAIN, Shift
from armillary.domain.sessions.fold.view import SUBAGENT_SILENCE, UNATTENDED_AFTER, project_name
from armillary.domain.sessions.models import SITE, MessageRow, SessionRow, ShiftRow, SubagentRow, ToolCallRow
from armillary.domain.stats.models import ActivityBucket
from armillary.domain.usage.models import BUCKET_MS
from armillary.domain.use.tally import LIT_MS, touches
from armillary.domain.use.visits import Among, of_notes, one_of
from armillary.infra.errors import InvalidInputError

PARTS = 120
MAX_SESSIONS = 1_000
MAX_STEPS = 50_000
MAX_MARKS = 30_000
"""Bursts, changes and subagents in the reply."""
MAX_TOUCHES = 5_000
_MARGIN = SUBAGENT_SILENCE
"""The longest that a session stays lit in silence, unless it is blocked."""


@dataclass
class _Record:
    shifts: list[tracks.Timed] = field(default_factory=list)
    steps: list[tracks.Step] = field(default_factory=list)
    heard: list[int] = field(default_factory=list)
    work: list[int] = field(default_factory=list)
    subagents: list[Any] = field(default_factory=list)


def _sessions(db: Session, start: int, end: int) -> tuple[list[Any], int | None]:
    """The latest that fit, and when the first of the others was last heard."""
    row = SessionRow
    lit_until = row.last_seen + case((row.phase == "blocked", UNATTENDED_AFTER), else_=_MARGIN)
    columns = (row.id, row.public_id, row.source, Host.name.label("host"), row.started_at, row.last_seen, *SITE)
    query = select(*columns, (row.tool_count + row.prompt_count).label("steps")).join(Host)
    query = query.where(row.started_at <= end, lit_until >= start, row.tool_count + row.prompt_count > 0)
    rows = db.execute(query.order_by(func.least(row.last_seen, end).desc(), row.id).limit(MAX_SESSIONS + 1)).all()
    steps = 0.0
    for number, each in enumerate(rows):
        inside = max(0, min(end, each.last_seen) - max(start - _MARGIN, each.started_at))
        steps += each.steps * (inside + 1) / (max(0, each.last_seen - each.started_at) + 1)
        if number == MAX_SESSIONS or (number and steps > MAX_STEPS):
            return list(rows[:number]), each.last_seen
    return list(rows), None


def _records(db: Session, ids: list[int], start: int, end: int) -> dict[int, _Record]:
    records = defaultdict[int, _Record](_Record)
    shifts = select(ShiftRow.session_id, ShiftRow.at, ShiftRow.state, ShiftRow.says).order_by(ShiftRow.at)
    for session, at, state, says in db.execute(shifts.where(one_of(ShiftRow.session_id, ids), ShiftRow.at <= end)):
        records[session].shifts.append((at, Shift(state, says)))  # type: ignore[arg-type]
        records[session].heard.append(at)

    said = MessageRow
    words = case((said.kind.in_(("prompt", "failure")), func.left(said.text, 400)))
    messages = select(said.session_id, said.at, said.kind, words, said.heard.is_not(None), said.agent)
    messages = messages.where(one_of(said.session_id, ids), said.at.between(start - UNATTENDED_AFTER, end + _MARGIN))
    for session, at, kind, text, heard, agent in db.execute(messages.order_by(said.at, said.seq)):
        record = records[session]
        record.heard.append(at)
        if agent == MAIN and kind not in ("reasoning", "compaction"):
            record.steps.append(tracks.Step(at, kind, shorten(text or "") or None, heard))
        if kind == "prompt":
            record.work.append(at)

    call = ToolCallRow
    unheard = func.array_agg(call.started_at).filter(call.heard.is_(None), call.agent == MAIN)
    calls = select(call.session_id, func.array_agg(call.started_at), func.array_agg(call.ended_at), unheard)
    calls = calls.where(one_of(call.session_id, ids), call.started_at <= end + _MARGIN)
    calls = calls.where(func.coalesce(call.ended_at, call.started_at) >= start - _MARGIN)
    for session, starts, ends, written in db.execute(calls.group_by(call.session_id)):
        record = records[session]
        record.work += starts
        record.heard += [*starts, *filter(None, ends)]
        record.steps += [tracks.Step(at, "call") for at in written or ()]
        record.steps.sort(key=lambda step: step.at)

    child = SubagentRow
    until = func.coalesce(child.ended_at, child.last_seen + SUBAGENT_SILENCE).label("until")
    columns = (child.session_id, child.number, child.parent, child.agent_id, child.type, child.description)
    children = select(*columns, child.started_at, child.ended_at, until).order_by(child.started_at, child.number)
    for row in db.execute(children.where(one_of(child.session_id, ids), child.started_at <= end)):
        records[row.session_id].subagents.append(row)
        records[row.session_id].heard += filter(None, (row.started_at, row.ended_at))
    return records


def _track(atlas: Atlas, session: Any, record: _Record, start: int, end: int) -> Track | None:
    """None if it was dark all through the window."""
    changes = tracks.from_moment(
        [each for each in tracks.changes(record.shifts, record.steps) if each[0] <= end], start
    )
    heard = tracks.bursts(at for at in record.heard if start - _MARGIN <= at <= end)
    waits = any(shift.state == "blocked" and at >= start - UNATTENDED_AFTER for at, shift in changes)
    if not heard and not waits:
        return None
    site = Site(session.host_id, session.cwd, session.repo_root, session.repo_remote)
    ids = {child.number: child.agent_id for child in record.subagents}
    return Track(
        session_id=session.public_id,
        source=session.source,
        host=session.host,
        project=project_name(session.cwd),
        node_id=atlas.match(site).node,
        started_at=session.started_at,
        heard=heard,
        changes=[Change(at=at, state=shift.state, says=shift.says) for at, shift in changes],
        subagents=[
            Errand(
                id=child.agent_id,
                parent_id=ids.get(child.parent),
                type=child.type,
                node_id=atlas.agent_node(site, child.type),
                description=child.description,
                started_at=child.started_at,
                ended_at=child.until,
            )
            for child in record.subagents
            if child.until >= start
        ],
    )


def _tallied(db: Session, start: int, end: int) -> list[tuple[int, int]]:
    bucket = ActivityBucket
    query = select(bucket.start, func.sum(bucket.prompts + bucket.tool_calls)).where(bucket.start.between(start, end))
    return [(at, int(amount)) for at, amount in db.execute(query.group_by(bucket.start))]


def replay(db: Session, vault: Path, start: int, end: int) -> Replay:
    if start >= end:
        raise InvalidInputError("from must be earlier than to.")
    sessions, left_out = _sessions(db, start, end)
    records, atlas = _records(db, [session.id for session in sessions], start, end), current_atlas(db)
    kept, marks = list[Track](), 0
    for session in sessions:
        if marks > MAX_MARKS:
            left_out = session.last_seen
            break
        if track := _track(atlas, session, records[session.id], start, end):
            kept.append(track)
            marks += len(track.heard) + len(track.changes) + len(track.subagents)
    whole_from = start if left_out is None else min(end, max(start, left_out + LIT_MS))

    used = sorted(of_notes(db, vault, Among(between=(whole_from - LIT_MS, end), grain=1_000)), key=lambda v: -v.at)
    if len(used) > MAX_TOUCHES:
        whole_from = min(end, used[MAX_TOUCHES].at + LIT_MS)
    # Where sessions are left out, the quarter-hour totals still show where the activity lies.
    is_coarse = left_out is not None and end - start >= PARTS * BUCKET_MS // 2
    work = _tallied(db, start, end) if is_coarse else [(at, 1) for each in records.values() for at in each.work]
    return Replay(
        sessions=kept,
        touches=touches(db, used[:MAX_TOUCHES]),
        activity=tracks.spread(work, start, end, PARTS),
        whole_from=whole_from if whole_from > start else None,
    )
