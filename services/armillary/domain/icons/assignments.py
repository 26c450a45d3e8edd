"""Which agent has which face. Neither has to exist: an agent may be on a host that has yet to join."""

from pydantic import Field
from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from armillary.domain.icons.models import IconRow
from armillary.infra import bus
from armillary.infra.schema import SLUG, ApiModel

TOPIC = "icons"


class Icons(ApiModel):
    assignments: dict[str, str]


class IconChoice(ApiModel):
    agent: str = Field(pattern=SLUG, max_length=256, description="The id of an agent's node.")
    icon: str | None = Field(None, pattern=r"^[a-z0-9-]{1,32}$", description="Null takes the face away.")


def icons(db: Session) -> Icons:
    return Icons(assignments={row.agent: row.icon for row in db.scalars(select(IconRow).order_by(IconRow.agent))})


def assign_icon(db: Session, choice: IconChoice) -> None:
    if choice.icon is None:
        db.execute(delete(IconRow).where(IconRow.agent == choice.agent))
    else:
        row = insert(IconRow).values(agent=choice.agent, icon=choice.icon)
        db.execute(row.on_conflict_do_update(index_elements=[IconRow.agent], set_={"icon": choice.icon}))
    bus.announce(db, TOPIC)
