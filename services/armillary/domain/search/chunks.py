"""Cuts a note into passages of plain text, none of which crosses a heading.

It reads the reader's own tree, so a chunk says what the page shows, and its anchor is the page's.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import Document, texts
from armillary.domain.vault.render.elements import Element, plain_text, written_name
from armillary.domain.vault.render.parsed import parse

CHUNK_CHARACTERS = 800
MAX_HEADING = 200
MAX_SECTIONS = 2_000
"""Later headings are read as text, so that a note's chunks can be numbered in 16 bits."""
MAX_CHUNKS = 30_000

_CONTAINERS = frozenset({"root", "quote", "callout", "list", "item", "table", "footnote"})
_BREAKS = (re.compile(r"\n"), re.compile(r"[.!?;]\s|[。！？；]"), re.compile(r"\s|[，、]"))
_UNLISTED = ("title", "description", "private")


@dataclass(frozen=True, slots=True)
class Chunk:
    headings: tuple[str, ...]
    anchor: str | None
    text: str


@dataclass(slots=True)
class _Section:
    trail: tuple[tuple[str, str], ...] = ()
    """The tag and text of each heading above it."""
    anchor: str | None = None
    blocks: list[str] = field(default_factory=list)


def chunk_note(title: str, document: Document, flavour: Flavour) -> list[Chunk]:
    """At least one. The description opens the top section, and the other properties close it."""
    parsed = parse(document.body, flavour)
    top = _Section()
    sections = [top]
    for at, block in enumerate(block for root in (parsed.root, *parsed.footnotes) for block in _blocks(root)):
        if isinstance(block, str):
            sections[-1].blocks.append(block)
        elif len(sections) > MAX_SECTIONS or not (heading := plain_text(block)):
            sections[-1].blocks.append(plain_text(block))
        elif at or block.tag != "h1" or heading.casefold().split() != title.casefold().split():
            _open(sections, block, heading)
    described = [
        text for key, value in document.properties.items() if key.lower() == "description" for text in texts(value)
    ]
    top.blocks = [*described, *top.blocks, _properties(document)]
    chunks = [
        Chunk(tuple(text for _, text in section.trail), section.anchor, text)
        for section in sections
        for text in _packed(section.blocks) or ([""] if section.trail else [])
    ]
    return chunks[:MAX_CHUNKS] or [Chunk((), None, "")]


def _open(sections: list[_Section], element: Element, heading: str) -> None:
    last = sections[-1]
    above = tuple(outer for outer in last.trail if outer[0] < element.tag)
    # A heading with only subheadings under it lives on in their trails.
    if last.trail and above == last.trail and not last.blocks:
        sections.pop()
    trail = (*above, (element.tag, " ".join(heading[:MAX_HEADING].split())))
    sections.append(_Section(trail, element.anchor or None, [heading] if len(heading) > MAX_HEADING else []))


def _blocks(element: Element) -> Iterator[Element | str]:
    """Headings, and the text of every other block, in reading order."""
    if element.kind == "heading":
        yield element
    elif element.kind == "row":
        yield " | ".join(map(_inline, element.children))
    elif element.kind == "code_block":
        yield element.text
    elif element.kind not in _CONTAINERS:
        yield _inline(element)
    else:
        task = element.attributes.get("data-task")
        marker = "" if element.kind != "item" else f"- [{task}] " if task else "- "
        for block in (block for child in element.children for block in _blocks(child)):
            yield marker + block if isinstance(block, str) else block
            marker = ""


def _inline(element: Element) -> str:
    if element.kind in ("text", "literal", "code", "maths", "tag"):
        return element.text
    if element.kind == "break":
        return "\n"
    if element.kind in ("author_open", "author_close"):
        return " " if element.tag in ("br", "p", "div", "li", "td", "th", "summary") else ""
    label = "".join(map(_inline, element.children))
    if element.kind in ("link", "embed") and element.destination:
        return label or written_name(element.destination)
    if element.kind == "link" and element.text.removeprefix("mailto:") != label:
        return f"{label} ({element.text})"
    return label


def _properties(document: Document) -> str:
    if document.warning and not document.properties:
        return "" if document.block in document.body else document.block
    return listed_properties(document.properties)


def listed_properties(properties: Mapping[str, JsonValue]) -> str:
    """The lines that close a note's top section."""
    listed = ((key, ", ".join(_values(value))) for key, value in properties.items())
    return "\n".join(f"{key}: {value}" for key, value in listed if value and key.lower() not in _UNLISTED)


def _values(value: JsonValue) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}: {text}" for key, inner in value.items() for text in _values(inner)]
    return [text for item in value for text in _values(item)] if isinstance(value, list) else texts(value)


def _packed(blocks: list[str]) -> list[str]:
    packed: list[str] = []
    for piece in (piece for block in blocks for piece in _pieces(block.strip("\n").rstrip())):
        if packed and len(packed[-1]) + len(piece) < CHUNK_CHARACTERS:
            packed[-1] += f"\n{piece}"
        else:
            packed.append(piece)
    return packed


def _pieces(block: str) -> Iterator[str]:
    """A long block is cut after a line, else a sentence, else a word."""
    start = 0
    while len(block) - start > CHUNK_CHARACTERS * 1.25:
        low, high = start + CHUNK_CHARACTERS // 2, start + CHUNK_CHARACTERS
        ends = ([match.end() for match in pattern.finditer(block, low, high)] for pattern in _BREAKS)
        end = next(filter(None, ends), [high])[-1]
        if piece := block[start:end].rstrip():
            yield piece
        start = end
    if block[start:]:
        yield block[start:]
