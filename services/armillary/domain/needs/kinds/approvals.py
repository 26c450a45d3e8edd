"""A permission request that can be answered from here."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from armillary.domain.approvals.deciding import heads
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.needs.kind import SECOND, Kind
from armillary.domain.needs.schemas import Need


def need_id(approval_id: int) -> str:
    return f"approval:{approval_id}"


def _find(db: Session, _now: int) -> Iterator[Need]:
    for request in sorted(heads(db, ApprovalRow.outcome.is_(None)), key=lambda request: request.expires_at):
        if request.state == "waiting":
            yield Need(
                id=need_id(request.id),
                kind="approval",
                title=f"{request.project or request.source} asks to use {request.tool}",
                detail=request.summary or None,
                host=request.host,
                session_id=request.session_id,
                link=f"#/needs/{request.id}",
                since=request.asked_at,
            )


APPROVAL = Kind("approval", _find, grace=5 * SECOND)
