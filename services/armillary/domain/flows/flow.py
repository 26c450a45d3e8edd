"""One session's flow, from its derived rows."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.flows.listing import flow_rows
from armillary.domain.flows.schemas import Flow, FlowPrompt, SessionFlow, Span, Tick
from armillary.domain.flows.timeline import breaks_between, lanes_for, segments_of
from armillary.domain.projects.atlas import Atlas, Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.sessions.dialects.fields import shorten
from armillary.domain.sessions.fold.view import SUBAGENT_SILENCE
from armillary.domain.sessions.models import SITE, EventRow, MessageRow, SessionRow, SubagentRow, ToolCallRow
from armillary.infra.clock import now_ms
from armillary.infra.errors import NotFoundError


def _spans(agents: list[SubagentRow], ids: dict[int, str], atlas: Atlas, site: Site) -> list[Span]:
    given_up = now_ms() - SUBAGENT_SILENCE
    ends = [agent.ended_at or (agent.last_seen if agent.last_seen < given_up else None) for agent in agents]
    lanes = lanes_for((agent.started_at, end) for agent, end in zip(agents, ends, strict=True))
    return [
        Span(
            id=agent.agent_id,
            parent_id=ids.get(agent.parent),
            type=agent.type,
            node_id=atlas.agent_node(site, agent.type),
            description=agent.description,
            background=agent.background,
            start=agent.started_at,
            end=end,
            lane=lane,
            live=True if end is None else None,
            start_unknown=True if agent.started_at == agent.ended_at else None,
        )
        for agent, end, lane in zip(agents, ends, lanes, strict=True)
    ]


def _ticks(db: Session, session: int, ids: dict[int, str]) -> list[Tick]:
    call = ToolCallRow
    query = select(call.started_at, call.ended_at, call.tool, call.detail, call.agent, call.outcome, call.spawns)
    ticks = []
    for start, end, tool, detail, agent, outcome, spawns in db.execute(
        query.where(call.session_id == session).order_by(call.started_at, call.seq)
    ):
        tick = Tick(ts=start, tool=tool, detail=detail, agent_id=ids.get(agent), end=end, outcome=outcome)
        if not spawns and outcome != "rejected":
            ticks.append(tick)
        if outcome == "error":
            ticks.append(tick.model_copy(update={"ts": end, "is_error": True}))
    return sorted(ticks, key=lambda tick: tick.ts)


def session_flow(db: Session, session_id: str) -> SessionFlow:
    found = flow_rows(db, SessionRow.public_id == session_id, 1)
    if not found:
        raise NotFoundError(f"There is no session {session_id}.")
    ((session, row),) = found.items()
    of_session = select(SubagentRow).where(SubagentRow.session_id == session)
    agents = list(db.scalars(of_session.order_by(SubagentRow.started_at, SubagentRow.number)))
    ids = {agent.number: agent.agent_id for agent in agents}
    site = Site(*db.execute(select(*SITE).where(SessionRow.id == session)).one())
    spans, ticks = _spans(agents, ids, current_atlas(db), site), _ticks(db, session, ids)
    said = MessageRow.session_id == session
    typed = select(MessageRow.at, func.left(MessageRow.text, 2_000)).where(said, MessageRow.pair == "prompt")
    prompts = [FlowPrompt(ts=at, text=shorten(text)) for at, text in db.execute(typed.order_by("at", "seq"))]

    ended = (ToolCallRow.session_id == session) & ToolCallRow.ended_at.between(row.start, row.end)
    heard = db.scalars(
        select(EventRow.at)
        .where(EventRow.session_id == session, EventRow.at.between(row.start, row.end))
        .union(select(MessageRow.at).where(said), select(ToolCallRow.ended_at).where(ended))
    )
    segments = segments_of({row.start, row.end, *heard, *(mark.ts for mark in ticks), *(mark.ts for mark in prompts)})
    flow = Flow(
        start=row.start,
        end=row.end,
        active_ms=segments[-1].v_end,
        lanes=1 + max((span.lane for span in spans), default=0),
        spans=spans,
        ticks=ticks,
        prompts=prompts,
        segments=segments,
        breaks=breaks_between(segments),
    )
    return SessionFlow(session_id=session_id, session=row, flow=flow)
