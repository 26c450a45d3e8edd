"""Every file of a vault, its id and where its links lead, kept up to date one change at a time."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.parsing import Facts, skill_folder, stem_of
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.resolver import Resolver, is_note

_Key = TypeVar("_Key", bound=Hashable)


class Attachment(NamedTuple):
    keys: tuple[str, ...]


Edits = Mapping[str, Facts | Attachment | None]
"""What each path now is, or None if it is gone."""


@dataclass(slots=True)
class Relinking:
    """What one round of edits did to the catalogue."""

    added_names: list[tuple[str, str]] = field(default_factory=list)
    removed_names: list[tuple[str, str]] = field(default_factory=list)
    renamed: set[str] = field(default_factory=set)
    """Notes whose id is new."""
    sources: set[str] = field(default_factory=set)
    """Notes that were edited, removed or renamed, or have a link that now leads elsewhere."""


def discard(index: dict[_Key, set[str]], key: _Key, member: str) -> None:
    """Takes a member out, and the set with its last one."""
    members = index[key]
    members.discard(member)
    if not members:
        del index[key]


class Catalogue:
    def __init__(self, flavour: Flavour) -> None:
        self.flavour = flavour
        self.notes: dict[str, Facts] = {}
        self.ids: dict[str, str] = {}
        self.targets: dict[str, tuple[str | None, ...]] = {}
        """For each of a note's links, the path that it leads to."""
        self._attachments: dict[str, Attachment] = {}
        self._paths: dict[str, set[str]] = defaultdict(set)
        self._claims: dict[str, set[str]] = defaultdict(set)
        self._asked: dict[str, tuple[str, ...]] = {}
        self._askers: dict[str, set[str]] = defaultdict(set)

    def lookup(self, key: str) -> Collection[str]:
        return self._paths.get(key, ())

    def has_id(self, name: str) -> bool:
        return name in self._claims

    def apply(self, edits: Edits) -> Relinking:
        result = Relinking()
        contested: set[str] = set()
        for path, entry in edits.items():
            self._refile(path, entry, result, contested)
        for name in contested:
            self._settle_id(name, result.renamed)

        keys = {key for key, _ in result.added_names + result.removed_names}
        for source in result.sources.union(*(self._askers.get(key, ()) for key in keys)):
            if self._resolve(source):
                result.sources.add(source)
        # Whoever links to a note has asked for one of its keys.
        for key in {key for path in result.renamed for key in self.notes[path].keys}:
            askers = self._askers.get(key, set()) - result.sources
            result.sources.update(s for s in askers if not result.renamed.isdisjoint(self.targets[s]))
        result.sources |= result.renamed
        return result

    def _refile(self, path: str, entry: Facts | Attachment | None, result: Relinking, contested: set[str]) -> None:
        old = self.notes.pop(path, None) or self._attachments.pop(path, None)
        old_keys, new_keys = set(old.keys if old else ()), set(entry.keys if entry else ())
        for key in old_keys - new_keys:
            discard(self._paths, key, path)
            result.removed_names.append((key, path))
        for key in new_keys - old_keys:
            self._paths[key].add(path)
            result.added_names.append((key, path))

        if isinstance(entry, Attachment):
            self._attachments[path] = entry
        elif entry:
            self.notes[path] = entry
        else:
            self.ids.pop(path, None)
        if is_note(path):
            result.sources.add(path)
        before = _wanted_id(path, old) if isinstance(old, Facts) else None
        after = _wanted_id(path, entry) if isinstance(entry, Facts) else None
        if before and before != after:
            discard(self._claims, before, path)
            contested.add(before)
        if after and before != after:
            self._claims[after].add(path)
            contested.add(after)

    def _settle_id(self, name: str, renamed: set[str]) -> None:
        claimants = self._claims.get(name, set())
        # A note keeps its id when a topic of the same name appears.
        eligible = [path for path in claimants if not in_memory(path)] or list(claimants)
        owner: str | None = min(eligible, default=None)
        if len(eligible) > 1:
            notes = [path for path in eligible if not skill_folder(path)]
            asked = Resolver("", self.flavour, lambda key: [p for p in notes if key in self.notes[p].keys])
            owner = asked.anywhere(name + ".md") or owner
        for path in claimants:
            if self.ids.get(path) != (id_ := name if path == owner else path):
                self.ids[path] = id_
                renamed.add(path)

    def _resolve(self, source: str) -> bool:
        """Resolves a note's links again, and says whether any moved."""
        for key in self._asked.pop(source, ()):
            discard(self._askers, key, source)
        before = self.targets.pop(source, None)
        facts = self.notes.get(source)
        if facts is None:
            return True
        asked: set[str] = set()

        def lookup(key: str) -> Collection[str]:
            asked.add(key)
            return self._paths.get(key, ())

        resolve = Resolver(source, self.flavour, lookup).resolve
        self.targets[source] = after = tuple([resolve(link.target) for link in facts.links])
        self._asked[source] = tuple(asked)
        for key in asked:
            self._askers[key].add(source)
        return before != after


def _wanted_id(path: str, facts: Facts) -> str:
    """The stem, or a skill's name, unless that could be taken for a path."""
    folder = skill_folder(path)
    name = (facts.name or folder) if folder else stem_of(path)
    return path if is_note(name) or "/" in name or name[0] == "." else name
