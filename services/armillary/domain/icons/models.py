from sqlalchemy.orm import Mapped, mapped_column

from armillary.infra.db import Base


class IconRow(Base):
    __tablename__ = "icons"

    agent: Mapped[str] = mapped_column(primary_key=True)
    icon: Mapped[str]
