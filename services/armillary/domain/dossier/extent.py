"""Which sessions and places are a project's."""

from dataclasses import dataclass, field

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.projects.atlas import Atlas, Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.sessions.models import SITE, SessionRow
from armillary.domain.vault.models import NodeRow
from armillary.infra.errors import NotFoundError


@dataclass
class Extent:
    atlas: Atlas
    node: str
    sites: list[Site] = field(default_factory=list)
    sessions: list[int] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)
    """How each is shown, by its key."""
    shared: set[str] = field(default_factory=set)
    """Those of them that also hold another project, as a monorepo does."""

    @property
    def own(self) -> list[str]:
        return sorted(self.places.keys() - self.shared)


def extent_of(db: Session, node: str) -> Extent:
    if db.get(NodeRow, node) is None:
        raise NotFoundError(f"There is no project {node}. Its note may have been renamed or removed.")
    extent, others = Extent(current_atlas(db), node), set()
    worked = [
        (Site._make(site), ids)
        for ids, *site in db.execute(select(func.array_agg(SessionRow.id), *SITE).group_by(*SITE))
    ]
    for site, sessions in (*worked, *((checkout, []) for checkout in extent.atlas.chart.checkouts)):
        place, _, its_node = extent.atlas.match(site)
        if place and its_node == node:
            extent.sites.append(site)
            extent.sessions += sessions
            extent.places[place.key] = place.shown
        elif place:
            others.add(place.key)
    extent.shared = others & extent.places.keys()
    return extent
