"""One session's card, with what it has used."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.prices.schemas import Usage
from armillary.domain.sessions.account import session_row_id
from armillary.domain.sessions.board import cards
from armillary.domain.sessions.derive import STATE
from armillary.domain.sessions.models import SessionRow
from armillary.domain.sessions.schemas import SessionOverview
from armillary.domain.transcripts.models import TranscriptRow
from armillary.domain.usage.totals import latest_tokens, session_total
from armillary.infra.clock import now_ms


def overview(db: Session, public_id: str) -> SessionOverview:
    """Needs a snapshot."""
    session = session_row_id(db, public_id)
    (card,) = cards(db, SessionRow.id == session, now_ms())
    state = STATE.validate_json(db.execute(select(SessionRow.state).where(SessionRow.id == session)).scalar_one())
    counts = select(func.sum(TranscriptRow.row_count), func.sum(TranscriptRow.unknown_count))
    rows, unknown = db.execute(counts.where(TranscriptRow.session_id == session)).one()
    total, latest = session_total(db, session), latest_tokens(db, session)
    return SessionOverview(
        **dict(card),
        title=state.title,
        usage=Usage(**total.tokens._asdict()),
        cost_usd=total.cost_usd,
        cost_complete=total.complete,
        cost_reported=total.reported,
        context_tokens=latest.prompt if latest else None,
        context_window=state.context_window,
        transcript_rows=rows or 0,
        unknown_rows=unknown or 0,
    )
