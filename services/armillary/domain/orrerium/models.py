from sqlalchemy.orm import Mapped, mapped_column

from armillary.infra.db import Base


class ImportRow(Base):
    """Something that has been brought over. It outlives what was made of it, so that a deletion stands."""

    __tablename__ = "orrerium_imports"

    kind: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    """A digest of what names it in Orrerium."""
    mark: Mapped[str]
    """Its id here, where that is needed again."""
