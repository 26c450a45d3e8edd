from datetime import datetime

from sqlalchemy import Identity, func
from sqlalchemy.orm import Mapped, mapped_column

from armillary.infra.db import Base

DIRECT = 1
"""The host of events that were posted with a token that belongs to no host."""


class Host(Base):
    __tablename__ = "hosts"

    id: Mapped[int] = mapped_column(Identity(start=2), primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
