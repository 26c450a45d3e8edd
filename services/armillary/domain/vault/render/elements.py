"""The tree that stands between the parser's events and HTML."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from armillary.domain.vault.markdown import Destination

Kind = Literal[
    "root",
    "paragraph",
    "heading",
    "quote",
    "callout",
    "list",
    "item",
    "table",
    "row",
    "cell",
    "code_block",
    "html_block",
    "footnote",
    "rule",
    "text",
    "literal",
    "break",
    "styled",
    "code",
    "maths",
    "link",
    "embed",
    "block_reference",
    "tag",
    "checkbox",
    "footnote_reference",
    "author_open",
    "author_close",
]
"""A `literal` is text in which no syntax is looked for. The `author_` kinds are a note's own HTML tags."""


@dataclass(slots=True, eq=False)
class Element:
    kind: Kind
    text: str = ""
    """Its characters, or a link's address, or a footnote's label."""
    children: list["Element"] = field(default_factory=list)
    tag: str = ""
    """Its HTML tag, where the kind allows several. A paragraph in a tight list has none."""
    attributes: dict[str, str] = field(default_factory=dict)
    anchor: str = ""
    destination: Destination | None = None
    """For a link or embed that stays in the vault."""


def walk(root: Element) -> Iterator[Element]:
    """In reading order. The caller may replace the children of the element it was just given."""
    pending = [root]
    while pending:
        yield (element := pending.pop())
        pending.extend(reversed(element.children))


def plain_text(root: Element) -> str:
    return "".join(map(_own_text, walk(root))).strip()


def _own_text(element: Element) -> str:
    if element.kind in ("text", "literal", "code", "maths", "tag"):
        return element.text
    if element.kind in ("link", "embed") and element.destination and not element.children:
        return written_name(element.destination)
    return " " if element.kind == "break" else ""


def written_name(destination: Destination) -> str:
    """The label of a link that has none: the note's name, then each heading's."""
    parts = (destination.target.text, *destination.subpath.split("#"))
    return " › ".join(filter(None, map(str.strip, parts)))


def split_lines(children: list[Element]) -> list[list[Element]]:
    lines: list[list[Element]] = [[]]
    for child in children:
        if child.kind == "break":
            lines.append([])
        else:
            lines[-1].append(child)
    return lines


def join_lines(lines: list[list[Element]]) -> list[Element]:
    return [element for line in lines for element in (Element("break"), *line)][1:]
