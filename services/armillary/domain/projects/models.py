from sqlalchemy.orm import Mapped, mapped_column

from armillary.infra.db import Base


class ChartRow(Base):
    """One row. The indexer writes it with the graph, so every id in it is a node."""

    __tablename__ = "chart"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    digest: Mapped[str]
    value: Mapped[str]
    """An `atlas.Chart` as JSON."""
