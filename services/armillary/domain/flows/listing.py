"""The sessions that have a flow to show, the latest first."""

import re

from sqlalchemy import ColumnElement, exists, func, select, tuple_
from sqlalchemy.orm import Session

from armillary.domain.flows.schemas import FlowList, FlowRow
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.dialects.fields import shorten
from armillary.domain.sessions.fold.view import project_name
from armillary.domain.sessions.models import MessageRow, SessionRow, SubagentRow
from armillary.infra.clock import now_ms
from armillary.infra.errors import InvalidInputError

_CURSOR = re.compile(r"(\d{1,15})-(\d{1,18})", re.ASCII)
_ITS_SUBAGENTS = SubagentRow.session_id == SessionRow.id


def flow_rows(db: Session, which: ColumnElement[bool], limit: int) -> dict[int, FlowRow]:
    """By the id of the session's row."""
    typed = (MessageRow.session_id == SessionRow.id) & (MessageRow.pair == "prompt")
    first_prompt = (
        select(func.left(MessageRow.text, 2_000)).where(typed).order_by(MessageRow.at, MessageRow.seq).limit(1)
    )
    query = (
        select(
            SessionRow.id,
            SessionRow.public_id.label("session_id"),
            Host.name.label("host"),
            SessionRow.source,
            SessionRow.cwd,
            first_prompt.scalar_subquery().label("prompt"),
            SessionRow.started_at.label("start"),
            SessionRow.last_seen.label("end"),
            (SessionRow.ended_at.is_not(None) | (SessionRow.listed_until < now_ms())).label("ended"),
            select(func.count()).where(_ITS_SUBAGENTS).scalar_subquery().label("agent_count"),
            SessionRow.tool_count,
            SessionRow.error_count,
        )
        .join(Host)
        .where(which, SessionRow.started_at.is_not(None))
        .order_by(SessionRow.started_at.desc(), SessionRow.id.desc())
        .limit(limit)
    )
    return {
        row["id"]: FlowRow(
            **{**row, "prompt": row["prompt"] and shorten(row["prompt"])}, project=project_name(row["cwd"])
        )
        for row in db.execute(query).mappings()
    }


def list_flows(db: Session, limit: int, after: str | None) -> FlowList:
    has_work = (SessionRow.tool_count > 0) | SessionRow.is_run | exists().where(_ITS_SUBAGENTS)
    return page_of_sessions(db, has_work, limit, after)


def page_of_sessions(db: Session, which: ColumnElement[bool], limit: int, after: str | None) -> FlowList:
    if after is not None:
        if not (cursor := _CURSOR.fullmatch(after)):
            raise InvalidInputError("after is not valid. Pass the `next` of the page before.")
        which &= tuple_(SessionRow.started_at, SessionRow.id) < (int(cursor[1]), int(cursor[2]))
    rows = list(flow_rows(db, which, limit + 1).items())
    page = rows[:limit]
    following = f"{page[-1][1].start}-{page[-1][0]}" if len(rows) > limit else None
    return FlowList(sessions=[row for _, row in page], next=following)
