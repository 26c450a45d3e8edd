"""What the hosts have, as plain values. The graph and the list of differences are both worked out from it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from armillary.domain.assets.protocol import Kind
from armillary.domain.projects.atlas import GLOBAL, Place, Site, asset_key, place_of


class Holder(NamedTuple):
    """A host. One that has sent no scan, or is revoked, has no `digest`."""

    id: int
    name: str
    home: str | None = None
    digest: str | None = None
    tools: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Checkout(NamedTuple):
    site: Site
    worked: bool = False


class Copy(NamedTuple):
    """One file on one host. The `site` of a global one has no folder."""

    id: str
    site: Site
    kind: Kind
    tool: str
    name: str
    path: str
    digest: str
    disabled: bool = False
    description: str | None = None
    readable: bool = True


class MemoryFile(NamedTuple):
    """One file of a memory folder. Its `site` has no folder if the host cannot tell the project."""

    id: str
    site: Site
    folder: str
    name: str
    title: str
    description: str | None = None
    links: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Stands in for an `asset_key`. Each host's memory is its own, so no two files share a node."""
        return asset_key(GLOBAL, "memory", self.id)


@dataclass(frozen=True)
class Holdings:
    """Each list is in order of host, with a main checkout ahead of its worktrees as far as a shorter path tells."""

    hosts: dict[int, Holder] = field(default_factory=dict)
    checkouts: list[Checkout] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    memories: list[MemoryFile] = field(default_factory=list)
    """Folder by folder, each with its index first."""

    def place(self, site: Site) -> Place | None:
        return place_of(site, self.hosts[site.host].home)

    def by_asset(self) -> dict[str, list[Copy]]:
        """The copies of each asset, by `asset_key`."""
        places = {site: self.place(site) for site in {copy.site for copy in self.copies}}
        found: dict[str, list[Copy]] = {}
        for copy in self.copies:
            place = places[copy.site]
            found.setdefault(asset_key(place.key if place else GLOBAL, copy.kind, copy.name), []).append(copy)
        return found
