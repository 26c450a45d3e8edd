"""Sessions as turns and steps."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.responses import StreamingResponse
from pydantic import StringConstraints
from sqlalchemy import true

from armillary.domain.flows.listing import flow_rows, page_of_sessions
from armillary.domain.flows.schemas import FlowList
from armillary.domain.sessions.models import SessionRow
from armillary.domain.traces import export
from armillary.domain.traces.details import AT_ONCE, KEY, entry_details, find, read_details
from armillary.domain.traces.entries import in_reading_order, list_entries, session_trace
from armillary.domain.traces.schemas import Trace, TraceDetails, TraceMatches, TraceSummary
from armillary.domain.traces.summary import trace_summary
from armillary.infra.db import transaction
from armillary.infra.schema import SLUG

router = APIRouter(tags=["agents"])
SessionId = Annotated[str, Path(alias="sessionId", pattern=SLUG)]
Key = Annotated[str, StringConstraints(pattern=KEY)]


@router.get("/api/sessions")
def sessions(limit: Annotated[int, Query(ge=1, le=1000)] = 200, after: str | None = None) -> FlowList:
    """Every session, the latest first."""
    with transaction() as db:
        return page_of_sessions(db, true(), limit, after)


@router.get("/api/sessions/{sessionId}/trace")
def trace(session_id: SessionId, have: str = "") -> Trace:
    """Every entry, without its payload. `have` is the digests of the blocks that you hold, joined in order."""
    with transaction(snapshot=True) as db:
        return session_trace(db, session_id, have)


@router.get("/api/sessions/{sessionId}/trace/details")
def details(session_id: SessionId, key: Annotated[list[Key], Query(max_length=100)]) -> TraceDetails:
    with transaction(snapshot=True) as db:
        return entry_details(db, session_id, key)


@router.get("/api/sessions/{sessionId}/trace/find")
def matches(session_id: SessionId, q: Annotated[str, Query(min_length=1, max_length=200)]) -> TraceMatches:
    with transaction(snapshot=True) as db:
        return find(db, session_id, q)


@router.get("/api/sessions/{sessionId}/trace/summary")
def summary(session_id: SessionId) -> TraceSummary:
    with transaction(snapshot=True) as db:
        return trace_summary(db, session_id)


@router.get("/api/sessions/{sessionId}/trace/markdown", response_class=StreamingResponse)
def markdown(session_id: SessionId) -> StreamingResponse:
    with transaction(snapshot=True) as db:
        session, cwd, entries = list_entries(db, session_id)
        heading = export.heading(flow_rows(db, SessionRow.id == session, 1)[session], cwd)
    ordered = list(in_reading_order(entries))

    def parts() -> Iterator[str]:
        yield heading
        for start in range(0, len(ordered), AT_ONCE):
            part = ordered[start : start + AT_ONCE]
            # No connection is held while a slow client reads.
            with transaction(snapshot=True) as db:
                found = read_details(db, session, cwd, [entry["key"] for _, entry in part])
            yield "".join(export.section(entry, depth, found.get(entry["key"])) for depth, entry in part)

    headers = {"Content-Disposition": f'attachment; filename="{session_id}.md"'}
    return StreamingResponse(parts(), media_type="text/markdown", headers=headers)
