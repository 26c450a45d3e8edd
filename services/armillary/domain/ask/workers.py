"""What the rest of the server can know of the ask workers."""

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.ask.models import AskRow, RecipientRow
from armillary.domain.ask.schemas import AskStatus, Recipient
from armillary.domain.health.services import service_health


def report_recipient(db: Session, recipient: Recipient) -> None:
    row = {"recipient": recipient.model_dump()}
    db.execute(insert(RecipientRow).values(id=1, **row).on_conflict_do_update(index_elements=["id"], set_=row))


def live_workers(db: Session) -> int:
    return next(service.instances for service in service_health(db) if service.name == "ask")


def ask_status(db: Session) -> AskStatus:
    workers = live_workers(db)
    reported = db.scalar(select(RecipientRow.recipient)) if workers else None
    waiting = db.scalars(select(func.count()).where(AskRow.state == "queued", AskRow.question.is_not(None))).one()
    return AskStatus(recipient=Recipient(**reported) if reported else None, workers=workers, waiting=waiting)
