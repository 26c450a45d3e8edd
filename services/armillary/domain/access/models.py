from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Identity, func
from sqlalchemy.orm import Mapped, mapped_column

from armillary.domain.hosts.models import Host
from armillary.infra.db import Base


class Token(Base):
    """A bearer token or a browser's cookie. Only its digest is kept."""

    __tablename__ = "tokens"

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    scope: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    expires_at: Mapped[datetime | None]
    host_id: Mapped[int | None] = mapped_column(ForeignKey(Host.id, ondelete="CASCADE"), unique=True)


class SignInCode(Base):
    __tablename__ = "sign_in_codes"

    digest: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]
