from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.sessions.models import Big
from armillary.infra.db import Base


class NightlyRow(Base):
    """One attempt. Only a file that has a row here, and carries its id, is ever deleted."""

    __tablename__ = "nightly_backups"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    """Of its file in the backups folder."""
    started_at: Mapped[Big]
    ended_at: Mapped[Big | None]
    size: Mapped[Big | None]
    """Null unless it was written whole."""
    error: Mapped[str | None]
