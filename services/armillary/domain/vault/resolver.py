"""Decides which file a link means.

Every file is filed under a few keys, and a resolver sees the vault only by looking keys up. So the same
rules run over memory or over Postgres, and the keys a note asked for say when its links may have moved.
"""

import posixpath
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Literal

from armillary.domain.vault.decoding import fold
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.places import MEMORY, in_memory

Lookup = Callable[[str], Collection[str]]
"""Gives the paths filed under a key."""

NameKind = Literal["page", "alias", "memory", "skill", "block"]
MEMORY_INDEX = "MEMORY.md"
_FOLDER_PAGES = ("index", "README")


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def _without_md(folded: str) -> str:
    while folded.endswith(".md"):
        folded = folded[:-3]
    return folded


def path_key(path: str) -> str:
    return "/" + _without_md(fold(path))


def file_key(path: str) -> str:
    return _without_md(fold(path.rpartition("/")[2]))


def name_key(kind: NameKind, name: str) -> str:
    """The key of a name that is not the file's own. No file or path key has this shape."""
    return f"{kind}/{fold(name)}"


def _folder(path: str) -> str:
    """With its closing slash, or empty at the root."""
    return path[: path.rfind("/") + 1]


class Resolver:
    """Resolves the links of the note at `source`."""

    def __init__(self, source: str, flavour: Flavour, lookup: Lookup) -> None:
        self._source, self._folder, self._flavour, self._lookup = source, _folder(source), flavour, lookup
        if flavour.memory_at and in_memory(source):
            self._folder = flavour.memory_at + self._folder[len(MEMORY) :]

    def resolve(self, target: Target) -> str | None:
        """The path of a note or an attachment, or None."""
        found = self._find(target)
        if not found or not in_memory(found) or (target.form == "markdown" and in_memory(self._source)):
            return found
        # Agents name the topics, and a new topic must not take over the links to a person's note.
        vault = Resolver(self._source, self._flavour, lambda key: [p for p in self._lookup(key) if not in_memory(p)])
        return vault._find(target) or found

    def _find(self, target: Target) -> str | None:
        text, form, defined = target
        if form == "block":
            return self._named("block", text)
        if form == "tag":
            return self._page(text)
        written = form == "markdown"
        if text.startswith(("/", "./", "../")) or text in (".", ".."):
            path = text[1:] if text[0] == "/" else self._folder + text
            return self._at(path, written) or self._page(text) or self._folder_page(path, written)
        if written:
            beside = self._folder + text
            return self._at(beside, True) or self.anywhere(text) or self._folder_page(beside, True)
        return (
            (self._at(self._folder + defined, True) if defined else None)
            or self._own_memory(text)
            or self._page(text)
            or self.anywhere(text)
            or self._any_memory(text)
            or self._named("skill", text)
            or self._folder_page_anywhere(text)
        )

    def _at(self, path: str, any_file: bool = False) -> str | None:
        path, nested = posixpath.normpath(path), self._flavour.memory_at
        if nested and fold(path[: len(nested) + 1]) == fold(f"{nested}/"):
            path = MEMORY + path[len(nested) :]
        return self._choose(path, self._lookup(path_key(path)), any_file)

    def anywhere(self, text: str) -> str | None:
        """The file that a name or the tail of a path finds, by file names alone."""
        if "/" not in text:
            return self._choose(text, self._lookup(file_key(text)))
        text = posixpath.normpath(text)
        return self._at(text) or self._choose(text, self._lookup(file_key(text)))

    def _choose(self, text: str, candidates: Collection[str], any_file: bool = False) -> str | None:
        """Tries the name as written, then with `.md`. Only a path in a markdown link needs no extension."""
        if not candidates:
            return None
        if len(candidates) == 1:
            # Nearly every link: one file of that name, spelled as the link has it.
            (only,) = candidates
            if only.endswith(f"/{text}.md"):
                return only
        spellings: tuple[str, ...] = (text, text + ".md")
        if "." not in text.rpartition("/")[2]:
            spellings = (text + ".md", text) if any_file else (text + ".md",)
        for spelling in spellings:
            tail = "/" + fold(spelling)
            if matches := [path for path in candidates if ("/" + fold(path)).endswith(tail)]:
                return matches[0] if len(matches) == 1 else self._best_twin(spelling, matches)
        return None

    def _best_twin(self, spelling: str, twins: list[str]) -> str:
        stem = spelling.rpartition("/")[2].rsplit(".", 1)[0]
        twins = [path for path in twins if path.rpartition("/")[2].rsplit(".", 1)[0] == stem] or twins
        if from_root := [path for path in twins if fold(path) == fold(spelling)]:
            return spelling if spelling in from_root else min(from_root)
        if self._flavour.foam:
            return min(twins, key=lambda path: (fold(path), path))
        return self._nearest(twins) or twins[0]

    def _nearest(self, paths: Iterable[str]) -> str | None:
        return min(paths, key=lambda p: (not p.startswith(self._folder), len(p), fold(p), p), default=None)

    def _named(self, kind: NameKind, name: str) -> str | None:
        return self._nearest(self._lookup(name_key(kind, name)))

    def _page(self, name: str) -> str | None:
        if not self._flavour.logseq:
            return None
        pages = self._lookup(name_key("page", name))
        if len(pages) > 1:
            # Twins are settled as in any vault, unless the winner is no such page.
            twin = self.anywhere(name)
            return twin if twin in pages else self._nearest(filter(is_note, pages)) or self._nearest(pages)
        return self._nearest(pages) or self._named("alias", name)

    def _memory_folder(self, folder: str) -> str | None:
        """The nearest folder, from this one up, that holds a MEMORY.md."""
        while folder + MEMORY_INDEX not in self._lookup(path_key(folder + MEMORY_INDEX)):
            if not folder:
                return None
            folder = _folder(folder[:-1])
        return folder

    @cached_property
    def _home(self) -> str | None:
        return self._memory_folder(self._folder)

    def _own_memory(self, text: str) -> str | None:
        home = self._home
        if home is None:
            return None
        named = (path for path in self._lookup(name_key("memory", text)) if _folder(path) == home)
        return self._nearest(named) or (self._at(home + text) if home else None)

    def _any_memory(self, text: str) -> str | None:
        named = sorted(self._lookup(name_key("memory", text)))
        homes = {path: home for path in named if (home := self._memory_folder(_folder(path))) is not None}
        return self._nearest([path for path in homes if homes[path] == self._home] or homes)

    def _folder_page(self, folder: str, written: bool) -> str | None:
        if not written and (self._flavour.obsidian or self._flavour.logseq):
            return None
        return next(filter(None, (self._at(posixpath.join(folder, p)) for p in _FOLDER_PAGES)), None)

    def _folder_page_anywhere(self, name: str) -> str | None:
        if self._flavour.obsidian or self._flavour.logseq:
            return None
        name = name.rstrip("/")
        tail = "/" + fold(name) + "/"
        pages = [p for p in self._lookup(folder_key(name)) if ("/" + fold(_folder(p))).endswith(tail)]
        return self._nearest([p for p in pages if file_key(p) == "index"] or pages)


def folder_key(folder: str) -> str:
    return f"folder/{fold(folder.rpartition('/')[2])}"


def file_keys(path: str) -> list[str]:
    """The keys that a file has by its path alone."""
    keys = [path_key(path), file_key(path)]
    if keys[1] in ("index", "readme") and "/" in path and is_note(path):
        keys.append(folder_key(path.rpartition("/")[0]))
    return keys
