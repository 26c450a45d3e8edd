"""Names the places inside a note, and finds the part that a link's `#subpath` means."""

import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import takewhile

from armillary.domain.vault.decoding import fold
from armillary.domain.vault.render.elements import Element, plain_text, walk


def slug(heading: str) -> str:
    """Punctuation parts words, as Obsidian may write any of it as a space in a link."""
    text = fold(heading).replace("'", "").replace("’", "")
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    return "-".join(words or text.replace("-", " ").split())


def anchor_of(subpath: str) -> str:
    """The anchor that a subpath names, as far as can be told without reading the note."""
    return subpath.lower() if subpath.startswith("^") else slug(subpath.rstrip("#").rpartition("#")[2])


class Places:
    """The headings and named blocks of one note. Making it gives each heading its anchor."""

    def __init__(self, root: Element) -> None:
        self._blocks: dict[str, Element] = {}
        self._parents: dict[Element, Element] = {}
        self._headings: list[Element] = []
        self._numbers: dict[str, list[int]] = defaultdict(list)
        self._ends: dict[int, int] = {}
        """For a heading's number, that of the heading which ends its section."""
        seen: Counter[str] = Counter()
        unended: list[int] = []
        for element in walk(root):
            self._parents.update((child, element) for child in element.children if child.kind == "heading")
            if element.anchor.startswith("^"):
                self._blocks.setdefault(element.anchor, element)
            elif element.kind == "heading" and (name := slug(plain_text(element))):
                # No slug has two dashes together, so a repeat cannot take another heading's anchor.
                seen[name] += 1
                element.anchor = name if seen[name] == 1 else f"{name}--{seen[name]}"
                number = len(self._headings)
                while unended and self._headings[unended[-1]].tag >= element.tag:
                    self._ends[unended.pop()] = number
                unended.append(number)
                self._headings.append(element)
                self._numbers[_key(name)].append(number)

    def find(self, subpath: str) -> Element | None:
        """The block that `^id` names, or the heading that `A` or `A#B` does."""
        if subpath.startswith("^"):
            return self._blocks.get(subpath.lower())
        return self._heading(subpath.split("#")) or self._heading([subpath])

    def section(self, heading: Element) -> list[Element]:
        """The blocks under a heading."""
        siblings = self._parents[heading].children
        following = siblings[siblings.index(heading) + 1 :]
        return list(takewhile(lambda block: block.kind != "heading" or block.tag > heading.tag, following))

    def _heading(self, chain: list[str]) -> Element | None:
        number, end = -1, len(self._headings)
        for key in filter(None, map(_key, chain)):
            candidates = self._numbers.get(key, [])
            at = bisect_right(candidates, number)
            if at == len(candidates) or candidates[at] >= end:
                return None
            number, end = candidates[at], self._ends.get(candidates[at], end)
        return self._headings[number] if number >= 0 else None


def _key(name: str) -> str:
    """Without dashes, since a GitHub-style link has none where the heading has punctuation."""
    return slug(name).replace("-", "")
