"""Names the places inside a note, and finds the part that a link's `#subpath` means."""

import re
import unicodedata
from collections import Counter

from armillary.domain.vault.decoding import fold
from armillary.domain.vault.render.elements import Element, plain_text, walk

# Obsidian writes these as spaces in a link to a heading. Other punctuation is dropped, as on GitHub.
_SEPARATORS = re.compile(r"[\s#|^:\\\[\]-]+")


def slug(heading: str) -> str:
    words = _SEPARATORS.split(fold(heading))
    kept = ("".join(c for c in word if unicodedata.category(c)[0] in "LMN") for word in words)
    return "-".join(filter(None, kept)) or "-".join(filter(None, words))


def anchor_of(subpath: str) -> str:
    """The anchor that a subpath names, as far as can be told without reading the note."""
    return subpath.lower() if subpath.startswith("^") else slug(subpath.rstrip("#").rpartition("#")[2])


def name_headings(root: Element) -> None:
    seen: Counter[str] = Counter()
    for element in walk(root):
        if element.kind == "heading" and (name := slug(plain_text(element))):
            # No slug has two dashes together, so a repeat cannot take another heading's anchor.
            seen[name] += 1
            element.anchor = name if seen[name] == 1 else f"{name}--{seen[name]}"


def find_part(root: Element, subpath: str) -> list[Element]:
    """The block that `^id` names, or the section under `A` or `A#B`. Empty if there is none."""
    if subpath.startswith("^"):
        return next(([element] for element in walk(root) if element.anchor == subpath.lower()), [])
    part = _section(root, slug(subpath))
    if part or "#" not in subpath:
        return part
    for name in filter(None, map(slug, subpath.split("#"))):
        if not (part := _section(root, name)):
            break
        root = Element("root", children=part[1:])
    return part


def _section(root: Element, name: str) -> list[Element]:
    for parent in walk(root):
        for at, heading in enumerate(parent.children):
            if heading.kind == "heading" and heading.anchor.partition("--")[0] == name:
                rest = parent.children[at + 1 :]
                ends = (n for n, block in enumerate(rest) if block.kind == "heading" and block.tag <= heading.tag)
                return [heading, *rest[: next(ends, None)]]
    return []
