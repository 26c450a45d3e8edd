"""The Agents orbit: a node for each asset and memory file, and an anchor for each place that no note claims."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice

from armillary.domain.assets.holdings import Copy, Holdings, MemoryFile
from armillary.domain.assets.protocol import KINDS
from armillary.domain.projects.atlas import GLOBAL, Atlas, Chart, Claim, Place, Site
from armillary.domain.vault.edges import Pair
from armillary.domain.vault.graph import GraphNode
from armillary.domain.vault.parsing import MAX_LABEL
from armillary.domain.vault.resolver import MEMORY_INDEX, is_note

GROUP = "agents"
MAX_PASSING_ANCHORS = 500
"""Of places that are on the graph only while a session in them is on the board."""

_TYPES = {"agent": "agent", "skill": "routine", "command": "command"}
_NOT_SLUG = re.compile(r"[^A-Za-z0-9._-]+")


@dataclass
class Orbit:
    nodes: dict[str, GraphNode] = field(default_factory=dict)
    edges: set[Pair] = field(default_factory=set)
    """From a note or an anchor to an asset or a memory file, and between memory files."""
    chart: Chart = field(default_factory=Chart)


def _slug(name: str, otherwise: str) -> str:
    return _NOT_SLUG.sub("-", name)[:100].strip("-._") or otherwise


def _numbered(name: str) -> Iterator[str]:
    return chain([name], (f"{name}-{number}" for number in count(2)))


def _stems(places: Iterable[Place]) -> dict[str, str]:
    """What the ids of each place begin with. Two repos of one name must not share them."""
    stems, used = {GLOBAL: "global"}, {"global"}
    for place in places:
        stems[place.key] = stem = next(name for name in _numbered(_slug(place.name, "repo")) if name not in used)
        used.add(stem)
    return stems


def _asset_node(id_: str, copies: list[Copy]) -> GraphNode:
    first = copies[0]
    return GraphNode(
        *(id_, _TYPES[first.kind], GROUP, None, first.name),
        description=next((copy.description for copy in copies if copy.description), None),
        dir=first.site.root,
        label=first.name,
        scope="repo" if first.site.root else "global",
        disabled=all(copy.disabled for copy in copies),
    )


def _memory_node(id_: str, file: MemoryFile, host: str, place: Place | None) -> GraphNode:
    # Every index has the same heading, which would not tell them apart.
    index = f"Memory of {place.name} on {host}" if place else f"Memory on {host}"
    title = index[:MAX_LABEL] if file.name == MEMORY_INDEX else file.title
    return GraphNode(
        *(id_, "memory", GROUP, None, title), description=file.description, dir=file.site.folder, scope="host"
    )


def _anchor_node(id_: str, place: Place, site: Site) -> GraphNode:
    type_, title = "repo" if place.is_repo else "folder", place.name[:MAX_LABEL]
    return GraphNode(id_, type_, GROUP, None, title, description=place.shown, dir=site.root or site.folder)


def _unclaimed(atlas: Atlas, sites: Iterable[Site]) -> dict[str, tuple[Place, Site]]:
    found: dict[str, tuple[Place, Site]] = {}
    for site in sites:
        place, note, _ = atlas.match(site)
        if place and not note:
            found.setdefault(place.key, (place, site))
    return found


def draw_orbit(holdings: Holdings, visits: Sequence[Site], claims: list[Claim], taken: Callable[[str], bool]) -> Orbit:
    """`visits` come newest first, and `taken` says whether the vault has an id. Nothing depends on an earlier call."""
    visited = (site._replace(folder=site.root) for site in reversed(visits) if site.root)
    chart = Chart(
        homes={host.id: host.home for host in holdings.hosts.values() if host.home},
        claims=claims,
        checkouts=list(dict.fromkeys(chain((checkout.site for checkout in holdings.checkouts), visited))),
    )
    atlas, orbit = Atlas(chart), Orbit(chart=chart)

    def free_id(wanted: str, otherwise: str) -> str:
        # An id that ends like a note's path would be read as one.
        ids = chain([wanted], _numbered(otherwise))
        return next(id_ for id_ in ids if not is_note(id_) and id_ not in orbit.nodes and not taken(id_))

    stocked = {copy.site for copy in holdings.copies}
    kept = [site for site, worked in holdings.checkouts if worked or site in stocked]
    kept += dict.fromkeys(file.site for file in holdings.memories)
    anchored = _unclaimed(atlas, kept)
    passing = ((key, each) for key, each in _unclaimed(atlas, visits).items() if key not in anchored)
    # The oldest are named first, so that a newcomer of the same name moves no id.
    anchored |= dict(reversed(list(islice(passing, MAX_PASSING_ANCHORS))))
    places = {place.key: place for site in kept if (place := atlas.match(site).place)}
    stems = _stems((places | {key: place for key, (place, _) in anchored.items()}).values())

    assets = holdings.by_asset()
    for key in sorted(assets, key=lambda key: (KINDS.index(assets[key][0].kind), key)):
        first = assets[key][0]
        place = atlas.match(first.site).place
        wanted = f"{stems[place.key if place else GLOBAL]}.{_slug(first.name, first.kind)}"
        chart.assets[key] = id_ = free_id(wanted, f"{wanted}-{first.kind}")
        orbit.nodes[id_] = _asset_node(id_, assets[key])
    for key, (place, site) in anchored.items():
        chart.anchors[key] = id_ = free_id(stems[key], f"{'repo' if place.is_repo else 'folder'}-{stems[key]}")
        orbit.nodes[id_] = _anchor_node(id_, place, site)

    for key, copies in assets.items():
        for place, note, _ in {atlas.match(copy.site) for copy in copies}:
            if place:
                orbit.edges.add((note or chart.anchors[place.key], chart.assets[key]))
    remembered: dict[str, str] = {}
    for file in holdings.memories:
        (place, note, _), host = atlas.match(file.site), holdings.hosts[file.site.host].name
        stem = stems[place.key] if place else "memory"
        wanted = f"{stem}.{_slug(host, 'host')}.{_slug(file.name[:-3], file.id)}"
        remembered[file.id] = chart.assets[file.key] = id_ = free_id(wanted, f"{wanted}-{file.id[:6]}")
        orbit.nodes[id_] = _memory_node(id_, file, host, place)
        if place:
            orbit.edges.add((note or chart.anchors[place.key], id_))
    for file in holdings.memories:
        for ends in ((remembered[file.id], remembered[link]) for link in file.links):
            orbit.edges.add((min(ends), max(ends)))
    degrees = Counter(chain.from_iterable(orbit.edges))
    orbit.nodes = {id_: node._replace(degree=degrees[id_]) for id_, node in orbit.nodes.items()}
    return orbit
