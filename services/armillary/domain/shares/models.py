from sqlalchemy import BigInteger, Identity
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.vault.models import Name
from armillary.infra.db import Base


class ShareRow(Base):
    """Only the digest of its token is kept. Times are epoch milliseconds."""

    __tablename__ = "shares"

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    path: Mapped[str] = mapped_column(Name)
    label: Mapped[str]
    presence: Mapped[str]
    """A `presence.Presence`. The indexer keeps it, and `witnesses`."""
    witnesses: Mapped[list[list[str]]] = mapped_column(JSONB)
    """Each a `presence.Witness`."""
    sketch: Mapped[list[int]] = mapped_column(JSONB)
    """For a single note, `presence.sketch_of` it as it was last seen."""
    created_at: Mapped[int] = mapped_column(BigInteger)
    expires_at: Mapped[int | None] = mapped_column(BigInteger)
    opened_at: Mapped[int | None] = mapped_column(BigInteger)
