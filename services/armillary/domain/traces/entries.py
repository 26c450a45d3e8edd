"""A session's account as the light list that the page holds. No payload is read."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.files.kinds import StepKind
from armillary.domain.files.tools import SHELLS
from armillary.domain.flows.listing import flow_rows
from armillary.domain.sessions.account import CallStep, MessageStep, account, session_row_id
from armillary.domain.sessions.dialects.fields import shorten
from armillary.domain.sessions.fold.state import MAIN
from armillary.domain.sessions.models import SessionRow, SubagentRow
from armillary.domain.traces.kinds import kinds_of
from armillary.domain.traces.schemas import Trace, TraceBlock, TraceEntry
from armillary.domain.traces.wording import step_title

BLOCK = 100
DIGEST_BYTES = 4
MAX_DEPTH = 32
_PREVIEW = 400


class Listing(NamedTuple):
    session: int
    cwd: str | None
    entries: list[TraceEntry]


def _message(step: MessageStep) -> TraceEntry:
    title = step.text if step.kind in ("prompt", "reasoning", "reply") else shorten(step.text)
    entry: TraceEntry = {"key": f"m{step.number}", "type": step.kind, "at": step.at, "title": title}
    if step.is_cut:
        entry["title"], entry["more"] = title.rstrip("…") + "…", True
    return entry


def _step(call: CallStep, kind: StepKind, cwd: str | None) -> TraceEntry:
    title = step_title(call.tool, call.detail, kind, cwd, is_shell=call.tool in SHELLS)
    entry: TraceEntry = {"key": f"c{call.number}", "type": "step", "at": call.at, "title": title, "kind": kind}
    if call.outcome:
        entry["outcome"] = call.outcome
    if call.ended_at is not None and call.outcome in ("ok", "error"):
        entry["took"] = max(0, call.ended_at - call.at)
    if call.exit_code is not None:
        entry["exitCode"] = call.exit_code
    if call.added or call.removed:
        entry["added"], entry["removed"] = call.added or 0, call.removed or 0
    return entry


def _holder(agent: SubagentRow, spawn: TraceEntry | None) -> TraceEntry:
    """The step that a subagent nests under. It lasts as long as the subagent, though the call may return at once."""
    entry = spawn or {"key": f"a{agent.number}", "type": "step", "at": agent.started_at, "title": ""}
    entry["title"], entry["kind"] = ": ".join(filter(None, (agent.type, agent.description))), "delegate"
    if entry.get("outcome", "ok") == "ok" and (agent.background or not spawn):
        entry.pop("outcome", None)
        entry.pop("took", None)
        if agent.ended_at is not None:
            entry["outcome"], entry["took"] = "ok", max(0, agent.ended_at - entry["at"])
    return entry


def list_entries(db: Session, public_id: str) -> Listing:
    """In order of time, so that news changes only the end."""
    session = session_row_id(db, public_id)
    cwd = db.scalar(select(SessionRow.cwd).where(SessionRow.id == session))
    steps = account(db, session, limit=_PREVIEW)
    kinds = kinds_of(db, session, [step for step in steps if isinstance(step, CallStep)])
    made = [
        (step.agent, _step(step, kinds[step.number], cwd) if isinstance(step, CallStep) else _message(step))
        for step in steps
    ]
    unclaimed = {entry["key"]: (agent, entry) for agent, entry in made if entry["type"] == "step"}
    holders, depths = dict[int, str](), {MAIN: 0}
    agents = select(SubagentRow).where(SubagentRow.session_id == session)
    for agent in db.scalars(agents.order_by(SubagentRow.started_at, SubagentRow.number)):
        owner, spawn = unclaimed.pop(f"c{agent.spawn}", (agent.parent, None))
        # Whatever the records claim, the result is a tree: a parent comes before its child, and not too deep.
        if depths.get(owner, MAX_DEPTH) >= MAX_DEPTH:
            owner, spawn = MAIN, None
        holder = _holder(agent, spawn)
        holders[agent.number], depths[agent.number] = holder["key"], depths[owner] + 1
        if spawn is None:
            made.append((owner, holder))
    for owner, entry in made:
        if owner in holders:
            entry["parent"] = holders[owner]
    return Listing(session, cwd, sorted((entry for _, entry in made), key=lambda entry: entry["at"]))


def in_reading_order(entries: list[TraceEntry]) -> Iterator[tuple[int, TraceEntry]]:
    """Each with its depth, and a subagent's right after the step that spawned it."""
    children = defaultdict[str, list[TraceEntry]](list)
    for entry in entries:
        children[entry.get("parent", "")].append(entry)

    def under(key: str, depth: int) -> Iterator[tuple[int, TraceEntry]]:
        for entry in children.get(key, ()):
            yield depth, entry
            yield from under(entry["key"], depth + 1)

    return under("", 0)


def session_trace(db: Session, public_id: str, have: str = "") -> Trace:
    """`have` is the digests of the blocks that the caller holds, joined in order."""
    session, _, entries = list_entries(db, public_id)
    blocks = []
    for place, start in enumerate(range(0, len(entries), BLOCK)):
        block = entries[start : start + BLOCK]
        digest = hashlib.blake2b(to_json(block), digest_size=DIGEST_BYTES).hexdigest()
        held = have.startswith(digest, place * len(digest))
        blocks.append(TraceBlock.model_construct(digest=digest, entries=None if held else block))
    return Trace(session=flow_rows(db, SessionRow.id == session, 1)[session], blocks=blocks)
