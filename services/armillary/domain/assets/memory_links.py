"""Reads a memory folder as a small vault of its own, whose links never lead out of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from armillary.domain.vault.decoding import Decoded
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.parsing import parse_note
from armillary.domain.vault.resolver import Resolver


class Parsed(NamedTuple):
    title: str
    description: str | None
    keys: list[str]
    links: list[str]
    """The names of the other files that it links to."""


def _path(folder: str, name: str) -> str:
    """With the folder, so that a link written as an absolute path finds its file."""
    return f"{folder}/{name}".lstrip("/")


def link_finder(folder: str, keys: Mapping[str, Iterable[str]]) -> Callable[[str, Target], str | None]:
    """From each file's keys, a function that says which file a link in a file means. Files go by name."""
    names = {_path(folder, name): name for name in keys}
    filed: dict[str, list[str]] = defaultdict(list)
    for path, name in names.items():
        for key in keys[name]:
            filed[key].append(path)

    def find(name: str, target: Target) -> str | None:
        resolver = Resolver(_path(folder, name), Flavour(), lambda key: filed.get(key, ()))
        return names.get(resolver.resolve(target) or "") if target.text else None

    return find


def parse_folder(folder: str, texts: Mapping[str, str | None]) -> dict[str, Parsed]:
    facts = {
        name: parse_note(_path(folder, name), Decoded(text or "", None), Flavour()).facts
        for name, text in texts.items()
    }
    find = link_finder(folder, {name: each.keys for name, each in facts.items()})
    parsed = {}
    for name, each in facts.items():
        linked = {found for link in each.links if (found := find(name, link.target))} - {name}
        parsed[name] = Parsed(each.title, each.description, list(each.keys), sorted(linked))
    return parsed
