"""Which files a link that leads nowhere may have meant."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from armillary.domain.lint.likeness import Names
from armillary.domain.lint.roles import is_found_by_name
from armillary.domain.lint.schemas import Reason
from armillary.domain.lint.sheets import Sheet
from armillary.domain.vault.decoding import fold
from armillary.domain.vault.media import UNKNOWN_TYPE, content_type
from armillary.domain.vault.parsing import stem_of
from armillary.domain.vault.resolver import file_key, is_note

MAX_SUGGESTIONS = 3
MAX_NAMESAKES = 50


class Guess(NamedTuple):
    path: str
    reason: Reason


def names_an_attachment(text: str) -> bool:
    return not is_note(text) and (content_type(text) != UNKNOWN_TYPE or fold(text).endswith((".canvas", ".base")))


class _Shelf:
    """Paths under one kind of name."""

    def __init__(self, pairs: Collection[tuple[str, str]]) -> None:
        self.paths: dict[str, list[str]] = defaultdict(list)
        for name, path in sorted(pairs):
            self.paths[name].append(path)
        self.names = Names(self.paths)

    def alike(self, name: str, reason: Reason) -> list[Guess]:
        return [Guess(path, reason) for one in self.names.alike(name) for path in self.paths[one]]

    def near(self, name: str) -> list[Guess]:
        return [Guess(path, reason) for one, reason in self.names.near(name) for path in self.paths[one]]


class Suggester:
    def __init__(self, notes: Mapping[str, Sheet], others: Collection[str], *, logseq: bool) -> None:
        """Templates and the like go in `others`, with attachments. Only their own names find those."""
        self._logseq = logseq
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in sorted((*notes, *others)):
            self._files[file_key(path)].append(path)
        own = {path: sheet.facts.title if logseq else stem_of(path) for path, sheet in notes.items()}
        self._stems = _Shelf([(name, path) for path, name in own.items()])
        self._aliases = _Shelf([(name, path) for path, sheet in notes.items() for name in sheet.aliases])
        self._titles = _Shelf([(name, path) for path in notes for name in notes[path].titles if name != own[path]])
        self._attachments = _Shelf([(_bare(path), path) for path in others if not is_note(path)])
        self._known: dict[str, list[Guess]] = {}

    def guess(self, source: str, text: str) -> list[Guess]:
        """Of the best kind that there is, the nearest first. Never the note itself."""
        if text not in self._known:
            self._known[text] = self._search(text)
        found = [guess for guess in self._known[text][:MAX_NAMESAKES] if guess.path != source]
        folders = set(fold(text).split("/")[:-1])
        if found and found[0].reason == "moved":
            found.sort(key=lambda guess: (-_shared(guess.path, folders), -_shared(guess.path, _folders(source))))
            # One of many READMEs is no better than another, unless its folder is the one asked for.
            if len(found) > MAX_SUGGESTIONS or (is_found_by_name(text) and folders - {".", ".."}):
                found = [guess for guess in found if fold(guess.path).split("/")[-2:] == fold(text).split("/")[-2:]]
        return list(dict.fromkeys(found))[:MAX_SUGGESTIONS]

    def _search(self, text: str) -> list[Guess]:
        name = unquote(text).replace("\\", "/").rstrip("/").rpartition("/")[2]
        if moved := self._files.get(file_key(name)):
            return [Guess(path, "moved" if name != text else "spelling") for path in moved]
        if names_an_attachment(name):
            kind = content_type(name).partition("/")[0]
            return [one for one in self._attachments.near(_bare(name)) if content_type(one.path).startswith(kind)]
        # A slash may be part of the name, as in `TCP/IP`, and in Logseq it always is.
        whole = text[:-3] if is_note(text) else text
        name = whole if self._logseq else name[:-3] if is_note(name) else name.removesuffix(".html")
        exact = (
            self._stems.alike(whole, "spelling")
            or self._aliases.alike(whole, "alias")
            or self._stems.alike(name, "spelling")
            or _few(self._titles.alike(whole, "title"))
            or [one for one in self._attachments.alike(name, "spelling") if fold(_bare(one.path)) == fold(name)]
        )
        return exact or self._stems.near(name) or [Guess(one.path, "similar") for one in self._aliases.near(whole)]


def _few(guesses: list[Guess]) -> list[Guess]:
    """A heading that opens many notes names none of them."""
    return guesses if len({guess.path for guess in guesses}) <= 2 else []


def _bare(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _folders(path: str) -> set[str]:
    return set(fold(path).split("/")[:-1])


def _shared(path: str, folders: set[str]) -> int:
    return len(_folders(path) & folders)
