"""A note's body, with all of its syntax read."""

from dataclasses import dataclass

from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Source, Target
from armillary.domain.vault.render.anchors import Places
from armillary.domain.vault.render.blocks import read_blocks
from armillary.domain.vault.render.comments import without_comments
from armillary.domain.vault.render.elements import Element, walk
from armillary.domain.vault.render.inline import read_inline
from armillary.domain.vault.render.outline import org_blocks_as_markdown, read_macros
from armillary.domain.vault.render.tree import build_tree


@dataclass(frozen=True, slots=True)
class Parsed:
    root: Element
    footnotes: list[Element]
    """In the order of their numbers. The `text` of each is now the anchor of its first use."""
    targets: frozenset[Target]
    places: Places


def as_shown(body: str, flavour: Flavour) -> str:
    """As markdown, without the comments of the vault's own syntax."""
    if flavour.logseq:
        body = org_blocks_as_markdown(body)
    return without_comments(body) if flavour.obsidian or not flavour.logseq else body


def parse(body: str, flavour: Flavour) -> Parsed:
    body = as_shown(body, flavour)
    root = build_tree(Source(body, flavour))
    read_blocks(root, logseq=flavour.logseq)
    if flavour.logseq:
        read_macros(root)
    read_inline(root, logseq=flavour.logseq)
    targets = frozenset(element.destination.target for element in walk(root) if element.destination)
    footnotes = _take_footnotes(root) if "[^" in body or "^[" in body else []
    return Parsed(root, footnotes, targets, Places(root))


def _take_footnotes(root: Element) -> list[Element]:
    """Numbers footnotes by first use. Those never used come last, so that their text is not lost."""
    written = [element for element in walk(root) if element.kind == "footnote"]
    for parent in list(walk(root)):
        parent.children = [child for child in parent.children if child.kind != "footnote"]
    by_label = {note.text: note for note in reversed(written)}
    numbers: dict[Element, int] = {}
    for reference in (element for top in (root, *written) for element in walk(top)):
        if reference.kind != "footnote_reference":
            continue
        text = Element("paragraph", children=reference.children, tag="p")
        note = by_label.get(reference.text) or Element("footnote", children=[text])
        if note not in numbers:
            numbers[note] = len(numbers) + 1
            reference.anchor = note.text = f"fnref:{numbers[note]}"
        reference.attributes = {"number": str(numbers[note])}
    for note in written:
        if note not in numbers:
            numbers[note], note.text = len(numbers) + 1, ""
    for note, number in numbers.items():
        note.anchor = f"fn:{number}"
    return list(numbers)
