"""The graph of a vault, in memory. Each round of edits costs work in proportion to what it changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from armillary.domain.vault.catalogue import Catalogue, Edits, Relinking, discard
from armillary.domain.vault.edges import Edges, Pair, Weight
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.grouping import TEMPLATE, Grouping, folder_of
from armillary.domain.vault.parsing import Facts, skill_folder
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.resolver import is_note, path_key
from armillary.domain.vault.tags import normal_tag

# A missing picture is a broken link, but not a note that waits to be written.
_MEDIA = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|flac|mov|mkv|webm|canvas|base)\Z", re.IGNORECASE
)
_TAGGED = Weight("tag", 1)


class GraphNode(NamedTuple):
    id: str
    type: str
    group: str
    path: str | None
    title: str
    folder: str | None = None
    description: str | None = None
    tags: tuple[str, ...] = ()
    updated: str | None = None
    status: str | None = None
    dir: str | None = None
    degree: int = 0
    label: str | None = None
    scope: str | None = None
    disabled: bool | None = None


@dataclass(slots=True)
class GraphChanges:
    """None stands for a node or an edge that is gone."""

    relinking: Relinking
    """Its `sources` also holds the notes whose ghost or application changed its id."""
    nodes: dict[str, GraphNode | None] = field(default_factory=dict)
    edges: dict[Pair, Weight | None] = field(default_factory=dict)


class _Implied(NamedTuple):
    """The nodes that exist because a note names them."""

    ghosts: tuple[str, ...]
    applications: tuple[str, ...]


class VaultGraph:
    def __init__(self, flavour: Flavour, folder_types: Mapping[str, str], application_tags: Sequence[str]) -> None:
        self.catalogue = Catalogue(flavour)
        self.grouping = Grouping(folder_types)
        self.nodes: dict[str, GraphNode] = {}
        self.leads_to: dict[str, tuple[str | None, ...]] = {}
        """For each of a note's links, the id of the note, ghost or application at its end."""
        self._application_tags = frozenset(map(normal_tag, application_tags))
        self._edges = Edges()
        self._drawn_as: dict[str, str] = {}
        self._drawn: dict[str, str] = {}
        self._implied: dict[str, _Implied] = {}
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._haunted: dict[str, set[str]] = defaultdict(set)
        self._ghost_ids: dict[str, str] = {}
        self._tagged: dict[str, set[str]] = defaultdict(set)
        self._application_ids: dict[str, str] = {}

    def apply(self, edits: Edits) -> GraphChanges:
        regrouped = self._count_folders(edits)
        changes = GraphChanges(self.catalogue.apply(edits))
        sources = changes.relinking.sources
        touched: set[str] = set()
        ghosts: set[str] = set()
        for source in sources:
            self._imply(source, ghosts)
        self._name_applications(sources, ghosts, touched)
        self._name_ghosts(sources, ghosts, touched)

        # Two notes may swap ids, so all let go of theirs before any takes its new one.
        for source in sources:
            if old := self._drawn_as.pop(source, None):
                del self._drawn[old]
                self._edges.point(old, {})
                touched.add(old)
            self.leads_to.pop(source, None)
        for source in sources:
            if source in self.catalogue.notes:
                touched.add(self._draw(source))

        changes.edges = self._edges.take_changes()
        touched.update(end for pair in changes.edges for end in pair)
        for id_ in touched | self._drawn.keys() if regrouped else touched:
            if (node := self._node(id_)) != self.nodes.get(id_):
                changes.nodes[id_] = node
                if node:
                    self.nodes[id_] = node
                else:
                    del self.nodes[id_]
        return changes

    def _count_folders(self, edits: Edits) -> bool:
        counted = False
        for path, entry in edits.items():
            step = isinstance(entry, Facts) - (path in self.catalogue.notes)
            if step and not (skill_folder(path) or in_memory(path) or self.catalogue.flavour.excludes(path)):
                self.grouping.count(path, step)
                counted = True
        return counted and self.grouping.settle()

    def _has_edges(self, path: str, facts: Facts) -> bool:
        return self.grouping.type_of(path, facts) != TEMPLATE and not self.catalogue.flavour.excludes(path)

    def _imply(self, source: str, ghosts: set[str]) -> None:
        old = self._implied.pop(source, None)
        for text in old.ghosts if old else ():
            ghosts.add(key := path_key(text))
            self._haunted[key].discard(source)
            self._spellings[key][text] -= 1
        for tag in old.applications if old else ():
            discard(self._tagged, tag, source)

        facts = self.catalogue.notes.get(source)
        if facts is None or skill_folder(source) or not self._has_edges(source, facts):
            return
        links = zip(facts.links, self.catalogue.targets[source], strict=True)
        missing = {link.target.text for link, path in links if path is None and link.target.form == "wiki"}
        new = _Implied(
            tuple(text for text in missing if not _MEDIA.search(text)),
            tuple(self._application_tags.intersection(facts.tags)),
        )
        if new.ghosts or new.applications:
            self._implied[source] = new
        for text in new.ghosts:
            ghosts.add(key := path_key(text))
            self._haunted[key].add(source)
            self._spellings[key][text] += 1
        for tag in new.applications:
            self._tagged[tag].add(source)

    def _name_applications(self, sources: set[str], ghosts: set[str], touched: set[str]) -> None:
        before, after = self._application_ids, dict[str, str]()
        for tag in sorted(self._tagged):
            id_ = tag
            while self.catalogue.has_id(id_) or id_ in after.values() or is_note(id_):
                id_ = f"app-{id_.replace('.', '-')}"
            after[tag] = id_
        self._application_ids = after
        for tag, id_ in before.items() ^ after.items():
            sources.update(self._tagged.get(tag, ()))
            ghosts.add(path_key(id_))
            touched.add(id_)

    def _name_ghosts(self, sources: set[str], ghosts: set[str], touched: set[str]) -> None:
        """Spellings that differ only in case are one ghost, and a link to an application's name is none."""
        applications = {path_key(id_): id_ for id_ in self._application_ids.values()}
        for key in ghosts:
            before = self._ghost_ids.pop(key, None)
            if spellings := +self._spellings.pop(key, Counter()):
                self._spellings[key] = spellings
                self._ghost_ids[key] = applications.get(key) or min(spellings)
            else:
                self._haunted.pop(key, None)
            if before != (after := self._ghost_ids.get(key)):
                sources.update(self._haunted.get(key, ()))
                touched.update(filter(None, (before, after)))

    def _draw(self, source: str) -> str:
        ids, facts, paths = self.catalogue.ids, self.catalogue.notes[source], self.catalogue.targets[source]
        excludes, own = self.catalogue.flavour.excludes, ids[source]
        implied = self._implied.get(source)
        ghosts = {text: self._ghost_ids[path_key(text)] for text in implied.ghosts} if implied else {}
        targets = {self._application_ids[tag]: _TAGGED for tag in implied.applications} if implied else {}
        ends: list[str | None] = []
        for link, path in zip(facts.links, paths, strict=True):
            end = ids.get(path) if path else ghosts.get(link.target.text)
            ends.append(end)
            if end and end != own and not (path and excludes(path)):
                targets[end] = Weight(link.kind, link.times).plus(targets.get(end))
        self.leads_to[source] = tuple(ends)
        if not excludes(source):
            self._drawn_as[source], self._drawn[own] = own, source
        if self._has_edges(source, facts):
            self._edges.point(own, targets)
        return own

    def _node(self, id_: str) -> GraphNode | None:
        degree = self._edges.degree(id_)
        if path := self._drawn.get(id_):
            facts = self.catalogue.notes[path]
            type_ = self.grouping.type_of(path, facts)
            group = self.grouping.group_of(path, type_)
            shown = (facts.description, facts.tags, facts.updated, facts.status, facts.dir)
            return GraphNode(id_, type_, group, path, facts.title, folder_of(path), *shown, degree)
        for tag, application in self._application_ids.items():
            if application == id_:
                return GraphNode(id_, "application", "application", None, tag, degree=degree)
        if self._ghost_ids.get(path_key(id_)) == id_:
            return GraphNode(id_, "unresolved", "unresolved", None, id_, degree=degree)
        return None
