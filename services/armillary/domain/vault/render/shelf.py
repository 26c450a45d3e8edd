"""The notes that one request has read and resolved, and the limits on how much more it may take."""

from collections.abc import Collection

from armillary.domain.vault.markdown import Target
from armillary.domain.vault.render.highlight import Highlighter
from armillary.domain.vault.render.library import Found, Library, Page
from armillary.domain.vault.render.parsed import Parsed, parse

MAX_EMBEDS = 200
MAX_EMBEDDED_CHARS = 1_000_000
"""Of the markdown read for embeds, and again of the HTML written for them."""


class Shelf:
    def __init__(self, library: Library, opened: str) -> None:
        self.library = library
        self.opened = opened
        """The path of the note that was asked for."""
        self.highlighter = Highlighter()
        self._notes: dict[str, tuple[Page, Parsed] | None] = {}
        self._found: dict[str, dict[Target, Found | None]] = {}
        self._embeds = self._read_chars = self._written_chars = 0

    def resolve(self, source: str, targets: Collection[Target]) -> dict[Target, Found | None]:
        known = self._found.setdefault(source, {})
        if wanted := [target for target in targets if target not in known]:
            found = self.library.resolve(source, [target for target in wanted if target.text])
            known.update({t: found.get(t) if t.text else Found("note", source) for t in wanted})
        return known

    def put(self, page: Page) -> Parsed:
        parsed = parse(page.body, self.library.flavour)
        self._notes[page.path] = page, parsed
        return parsed

    def note(self, path: str) -> tuple[Page, Parsed] | None:
        """None if it is withheld, or if reading it would pass the limits."""
        if path not in self._notes and len(self._notes) <= MAX_EMBEDS:
            self._notes[path] = None
            page = self.library.read(path)
            if page and self._read_chars + len(page.body) <= MAX_EMBEDDED_CHARS:
                self._read_chars += len(page.body)
                self.put(page)
        return self._notes.get(path)

    def admit_embed(self) -> bool:
        self._embeds += 1
        return self._embeds <= MAX_EMBEDS and self._written_chars < MAX_EMBEDDED_CHARS

    def charge(self, html: str) -> None:
        self._written_chars += len(html)
