from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.sessions.models import Big
from armillary.infra.db import Base


class Mark(Base):
    """What is remembered of a need, which itself is never stored."""

    __tablename__ = "need_marks"

    id: Mapped[str] = mapped_column(primary_key=True)
    noticed_at: Mapped[Big]
    dismissed_at: Mapped[Big | None]
    gone_at: Mapped[Big | None]


class Notice(Base):
    """One need's way to one notification address."""

    __tablename__ = "need_notices"

    need_id: Mapped[str] = mapped_column(ForeignKey(Mark.id, ondelete="CASCADE"), primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)
    """The digest of the address, which is a secret."""
    attempts: Mapped[int]
    retry_at: Mapped[Big]
    sent_at: Mapped[Big | None]
