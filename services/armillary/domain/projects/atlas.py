"""The rules that take a folder on a host to its place, and a place to its node."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from armillary.domain.projects.spelling import ancestors, from_home, plain_path, plain_remote, remote_key
from armillary.domain.vault.decoding import fold

GLOBAL = ""
"""The key that stands in for a place when an asset belongs to none."""


class Site(NamedTuple):
    """A folder on a host, with the checkout around it if that is known."""

    host: int
    folder: str | None
    root: str | None = None
    remote: str | None = None


class Place(NamedTuple):
    """A repo or a plain folder, whichever hosts have it."""

    key: str
    """The remote, else `dir:` and the path from the home. No edit of a note changes it, so it is fit to store."""
    name: str
    shown: str
    is_repo: bool


class Claim(NamedTuple):
    """A note's `dir` and `repo`, as written."""

    node: str
    dirs: tuple[str, ...] = ()
    repos: tuple[str, ...] = ()


class Match(NamedTuple):
    place: Place | None = None
    note: str | None = None
    """The id of the note that claims it."""
    node: str | None = None
    """That note, else the place's anchor."""


@dataclass
class Chart:
    """All that matching needs to know."""

    homes: dict[int, str] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    """Where two say the same, the first wins."""
    checkouts: list[Site] = field(default_factory=list)
    anchors: dict[str, str] = field(default_factory=dict)
    """Node ids by the key of the place."""
    assets: dict[str, str] = field(default_factory=dict)
    """Node ids by `asset_key`."""


def asset_key(place: str, kind: str, name: str) -> str:
    return f"{place}\n{kind}\n{fold(name)}"


def place_of(site: Site, home: str | None) -> Place | None:
    if remote := plain_remote(site.remote):
        return Place(fold(remote), remote.rpartition("/")[2], remote, is_repo=True)
    if path := plain_path(site.root or site.folder):
        shown = from_home(path, home)
        name = "home" if shown == "~" else shown.rpartition("/")[2] or shown
        return Place(f"dir:{fold(shown)}", name, shown, is_repo=site.root is not None)
    return None


class _Claimed(NamedTuple):
    folder: str
    nodes: list[str]


class Atlas:
    """A chart, indexed. `match` remembers its answers, so asking on every event is cheap."""

    def __init__(self, chart: Chart, anywhere: int | None = None) -> None:
        """Events of the host `anywhere` may come from any machine."""
        self.chart = chart
        self._by_remote: dict[str, list[str]] = defaultdict(list)
        self._by_dir: dict[str, list[str]] = defaultdict(list)
        for claim in chart.claims:
            for remote in filter(None, map(remote_key, claim.repos)):
                self._by_remote[remote].append(claim.node)
            for folder in filter(None, map(plain_path, claim.dirs)):
                self._by_dir[fold(folder)].append(claim.node)
        self._checkouts = {
            (host, fold(root)): site
            for site in reversed(chart.checkouts)
            if (root := plain_path(site.root))
            for host in (site.host, anywhere)
        }
        self._learnt = self._learn(chart.checkouts)
        self.match = lru_cache(maxsize=4096)(self._match)

    def agent_node(self, site: Site, agent_type: str) -> str | None:
        """That repo's agent of this type, else a global one."""
        place, nodes = self.match(site).place, self.chart.assets
        own = nodes.get(asset_key(place.key, "agent", agent_type)) if place else None
        return own or nodes.get(asset_key(GLOBAL, "agent", agent_type))

    def _learn(self, checkouts: Iterable[Site]) -> dict[str, str]:
        """A `dir` that finds a repo on one host also finds its clones at other paths."""
        found = []
        for site in checkouts:
            if (remote := remote_key(site.remote)) and (root := plain_path(site.root)):
                found += [
                    (root.count("/") - claimed.folder.count("/"), claimed.nodes[0], remote)
                    for claimed in self._claimed(site.host, root)
                ]
        return {remote: node for _, node, remote in sorted(found, reverse=True)}

    def _claimed(self, host: int, path: str | None) -> list[_Claimed]:
        """The folders at and above a path that notes name, the nearest first."""
        home, found = self.chart.homes.get(host), []
        for folder in ancestors(plain_path(path) or ""):
            spellings = (fold(folder), fold(from_home(folder, home)))
            if nodes := [node for spelling in spellings for node in self._by_dir.get(spelling, ())]:
                found.append(_Claimed(folder, nodes))
        return found

    def in_checkout(self, site: Site) -> Site:
        if site.root is None:
            for folder in ancestors(fold(plain_path(site.folder) or "")):
                if known := self._checkouts.get((site.host, folder)):
                    return site._replace(root=known.root, remote=known.remote)
        return site

    def _note(self, site: Site) -> str | None:
        # A folder reached through a link is spelt unlike its repo's root, and a note may name either.
        claimed = self._claimed(site.host, site.folder) or self._claimed(site.host, site.root)
        remote = remote_key(site.remote) or ""
        if declared := self._by_remote.get(remote) or self._by_remote.get(remote.partition("/")[2]):
            return next((node for each in claimed for node in each.nodes if node in declared), declared[0])
        if not claimed:
            return self._learnt.get(remote)
        nearest = claimed[0]
        above_the_repo = len(nearest.folder) < len(plain_path(site.root) or "")
        return self._learnt.get(remote, nearest.nodes[0]) if above_the_repo else nearest.nodes[0]

    def _match(self, site: Site) -> Match:
        site = self.in_checkout(site)
        place, note = place_of(site, self.chart.homes.get(site.host)), self._note(site)
        return Match(place, note, note or (self.chart.anchors.get(place.key) if place else None))
