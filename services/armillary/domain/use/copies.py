"""Which note a file on a host is a copy of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from armillary.domain.projects.spelling import plain_path
from armillary.domain.vault.decoding import fold, nfc
from armillary.domain.vault.places import MEMORY, path_of
from armillary.domain.vault.resolver import is_note

MAX_PATH_BYTES = 1_200
"""An index entry holds the path and its name, and must fit in a third of a page."""


class Root(NamedTuple):
    folder: str
    is_memory: bool = False


def note_name(path: str) -> str | None:
    """What a note and every copy of it have in common, wherever the copy lies. None if the file is no note."""
    fits = is_note(path) and len(path.encode(errors="replace")) <= MAX_PATH_BYTES
    return fold(path.rpartition("/")[2]) if fits else None


def host_roots(folders: Iterable[str], home: str | None, memory_at: str | None) -> list[Root]:
    """`memory_at` is the memory folder's path from the vault's root, if it lies inside."""
    roots = []
    for folder in filter(None, map(plain_path, folders)):
        whole = plain_path(home + folder[1:]) if home and folder.startswith("~") else folder
        roots.append(Root((whole or folder).rstrip("/")))
    return roots + [Root(f"{root.folder}/{memory_at}", is_memory=True) for root in roots if memory_at]


class Copies:
    """Case and composition are ignored, as many file systems do. Of notes that differ only so, the exact one wins."""

    def __init__(self, notes: Iterable[str], everywhere: Sequence[Root], by_host: Mapping[int, Sequence[Root]]) -> None:
        self._exact = set(notes)
        self._folded = {fold(path): path for path in sorted(self._exact, reverse=True)}
        self._everywhere = self._innermost_first(everywhere)
        self._by_host = {host: self._innermost_first([*own, *everywhere]) for host, own in by_host.items()}

    @staticmethod
    def _innermost_first(roots: Sequence[Root]) -> list[Root]:
        return sorted({root._replace(folder=fold(root.folder) + "/") for root in roots}, key=lambda r: -len(r.folder))

    def note_of(self, host: int, file: str) -> str | None:
        """`file` is absolute, with forward slashes."""
        folded = fold(file)
        for root in self._by_host.get(host, self._everywhere):
            if folded.startswith(root.folder):
                # Folding may change the length of a name, but never the number of names.
                rest = nfc(file.split("/", root.folder.count("/"))[-1])
                path = f"{MEMORY}/{rest}" if root.is_memory else path_of(rest)
                if note := path if path in self._exact else self._folded.get(fold(path)):
                    return note
        return None
