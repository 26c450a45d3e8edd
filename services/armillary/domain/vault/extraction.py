"""Finds the links and tags in a note's body and properties, with the words around each link."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import JsonValue

from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.logseq import BLOCK_REFERENCE
from armillary.domain.vault.markdown import Source, Target, is_wikilink, unmask, wiki_destination
from armillary.domain.vault.tags import find_tags

MAX_LINKS = 10_000
MAX_EXCERPTS = 3
EXCERPT_REACH = 80

LinkKind = Literal["frontmatter", "body"]

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough"})
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_WHOLE_LINK = re.compile(r"!?\[\[(?:(?!\]\]|\[\[).)+\]\]|!?\[[^\[\]]*\]\(.+\)")
_PLAIN = Flavour()


@dataclass(slots=True)
class Occurrences:
    count: int = 0
    excerpts: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Extraction:
    links: dict[tuple[Target, LinkKind], Occurrences] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    heading: str | None = None
    """The top-level heading, if the body opens with one."""
    overflowed: bool = False

    def add(self, target: Target, kind: LinkKind, excerpt: str) -> None:
        if not target.text:
            return
        seen = self.links.get((target, kind))
        if seen is None:
            if len(self.links) >= MAX_LINKS:
                self.overflowed = True
                return
            seen = self.links[target, kind] = Occurrences()
        seen.count += 1
        if excerpt and len(seen.excerpts) < MAX_EXCERPTS and excerpt not in seen.excerpts:
            seen.excerpts.append(excerpt)


def extract_body(body: str, flavour: Flavour, into: Extraction) -> None:
    _Walk(Source(body, flavour), flavour.logseq, into).run()


def extract_property(name: str, value: JsonValue, flavour: Flavour, into: Extraction) -> None:
    """A value counts when the whole of it is one link. In Logseq, links count anywhere in a value."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            extract_property(name, item, flavour, into)
    elif isinstance(value, str) and is_linking_value(value, flavour):
        excerpt = f"{name}: {value.replace('[[', '').replace(']]', '')}"[: 2 * EXCERPT_REACH]
        found = Extraction()
        _Walk(Source(value.strip(), _PLAIN), flavour.logseq, found).run()
        for target, _ in found.links:
            into.add(target, "frontmatter", excerpt)


def is_linking_value(value: str, flavour: Flavour) -> bool:
    """Whether a property's text is read as markdown."""
    if flavour.logseq:
        return "[" in value or "#" in value or "((" in value
    return "[" in value and _WHOLE_LINK.fullmatch(value.strip()) is not None


def excerpt_around(text: str, start: int, end: int) -> str:
    """Whole words on either side of `text[start:end]`, on one line."""
    left, right = start - EXCERPT_REACH, min(end, start + EXCERPT_REACH) + EXCERPT_REACH
    before = after = ""
    if left > 0:
        before, left = "…", text.find(" ", left, left + 20) + 1 or left
    else:
        left = 0
    if right < len(text):
        space = text.rfind(" ", right - 20, right)
        after, right = "…", space if space > 0 else right
    return before + unmask(text[left:right]).replace("\n", " ").strip() + after


class _Walk:
    """One pass over the parser's events, gathering the plain text of a block at a time."""

    def __init__(self, source: Source, logseq: bool, into: Extraction) -> None:
        self._source, self._logseq, self._into = source, logseq, into
        self._pieces: list[str] = []
        self._length = 0
        self._pending: list[tuple[Target, int, int]] = []
        self._open: list[tuple[Target | None, int, bool]] = []
        self._in_code = False
        self._cell_end = 0

    def run(self) -> None:
        titled = False
        for number, (event, span) in enumerate(self._source.events()):
            if isinstance(event, str):
                self._append(" ")
                continue
            ((name, value),) = event.items()
            if name == "Text":
                if not self._in_code:
                    self._text(value, span)
            elif name == "Start":
                if isinstance(value, dict) and (link := value.get("Link") or value.get("Image")):
                    self._open_link(link, span)
                elif isinstance(value, dict) or (value not in _INLINE and value != "TableCell"):
                    self._end_block()
                    self._in_code = isinstance(value, dict) and "CodeBlock" in value
                    titled = not number and isinstance(value, dict) and _is_title(value)
            elif name == "End":
                if titled and isinstance(value, dict):
                    self._into.heading, titled = unmask("".join(self._pieces)).strip(), False
                self._end(value, span["end"])
            elif name in ("Code", "InlineMath"):
                self._append(value)
        self._end_block()

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)

    def _text(self, text: str, span: dict[str, int]) -> None:
        if "#" in text and not (self._open and self._open[-1][2]):
            self._tags(span["start"], span["end"])
        if self._logseq and "((" in text:
            for block in BLOCK_REFERENCE.findall(text):
                self._pending.append((Target(block.lower(), "block"), self._length, self._length))
            text = BLOCK_REFERENCE.sub("…", text)
        self._append(text)

    def _tags(self, start: int, end: int) -> None:
        # The source decides, not the parsed text: `\#` is no tag, and `#a/_b_` is one.
        data = self._source.data
        lead = data[max(0, start - 4) : start].decode(errors="ignore")
        run = lead + data[start:end].decode()
        text = run + (data[end : end + 200].decode(errors="ignore") if data[end : end + 1] == b"_" else "")
        for at, tag in find_tags(text):
            if len(lead) <= at < len(run):
                self._into.tags.append(tag)
                if self._logseq and (page := wiki_destination(tag)):
                    offset = self._length + at - len(lead)
                    self._pending.append((Target(page.target.text, "tag"), offset, offset + len(tag)))

    def _open_link(self, link: dict[str, Any], span: dict[str, int]) -> None:
        found = self._source.destination(link, span)
        wiki = is_wikilink(link)
        self._open.append((found.target if found else None, self._length, wiki))
        if self._logseq and found and wiki and self._source.data.endswith(b"#", 0, span["start"]):
            self._into.tags.append(found.target.text)

    def _end(self, tag: Any, end: int) -> None:
        if tag in ("Link", "Image"):
            target, start, _ = self._open.pop() if self._open else (None, 0, False)
            if target:
                self._pending.append((target, start, self._length))
        elif tag == "TableCell":
            self._cell_end = end
            self._append(" · ")
        elif tag == "TableRow":
            self._end_block()
            self._surplus_cells(end)
        elif isinstance(tag, dict) or tag not in _INLINE:
            self._end_block()
            self._in_code = False

    def _surplus_cells(self, row_end: int) -> None:
        # The parser drops cells beyond the header's, but Obsidian counts what they hold.
        rest = self._source.data[self._cell_end : row_end].decode()
        if "[" in rest or "#" in rest:
            cells = "\n\n".join(f"… {cell}" for cell in _CELL_BORDER.split(rest))
            _Walk(Source(cells, _PLAIN), self._logseq, self._into).run()

    def _end_block(self) -> None:
        if self._pending:
            text = "".join(self._pieces).removesuffix(" · ")
            for target, start, end in self._pending:
                self._into.add(target, "body", excerpt_around(text, start, end))
            self._pending.clear()
        self._pieces.clear()
        self._length = 0


def _is_title(tag: dict[str, Any]) -> bool:
    return "Heading" in tag and tag["Heading"]["level"] == "H1"
