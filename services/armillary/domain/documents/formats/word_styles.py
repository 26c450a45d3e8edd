"""What a Word paragraph is, by its own properties and the styles that it inherits."""

import re
from collections.abc import Iterator
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MAX_ANCESTORS = 20
_CODE = ("code", "source code", "html preformatted", "preformatted text")


def value(element: Any, path: str) -> str | None:
    """The `w:val` at a path such as `pPr/pStyle`. Empty if the element is there without one."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else str(found.get(f"{W}val", ""))


def _by(root: Any, tag: str, key: str) -> dict[str, Any]:
    return {} if root is None else {each.get(W + key): each for each in root.iterfind(W + tag)}


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else default


class Styles:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = _by(styles, "style", "styleId")
        self._lists, self._kinds = _by(numbering, "num", "numId"), _by(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str, dict[int, int]] = {}

    def _lineage(self, paragraph: Any) -> Iterator[Any]:
        style_id = value(paragraph, "pPr/pStyle")
        for _ in range(_MAX_ANCESTORS):
            if (style := self._styles.get(style_id or "")) is None:
                return
            yield style
            style_id = value(style, "basedOn")

    def _names(self, paragraph: Any) -> list[str]:
        """Built-in styles have their English names in the file, whatever Word's language."""
        return [(value(style, "name") or "").lower() for style in self._lineage(paragraph)]

    def _inherited(self, paragraph: Any, path: str) -> str | None:
        found = (value(each, path) for each in (paragraph, *self._lineage(paragraph)))
        return next((each for each in found if each is not None), None)

    def is_title(self, paragraph: Any) -> bool:
        return self._names(paragraph)[:1] == ["title"]

    def is_quote(self, paragraph: Any) -> bool:
        return any(name.endswith(("quote", "quotations")) for name in self._names(paragraph))

    def is_code(self, paragraph: Any) -> bool:
        return any(name in _CODE for name in self._names(paragraph))

    def heading(self, paragraph: Any) -> int | None:
        if self.is_title(paragraph):
            return 1
        named = (int(found[1]) for name in self._names(paragraph) if (found := re.fullmatch(r"heading (\d)", name)))
        # Outline level 9 is body text.
        level = _number(self._inherited(paragraph, "pPr/outlineLvl"), next(named, 10) - 1) + 1
        return min(level, 6) if 0 < level < 10 else None

    def item(self, paragraph: Any) -> tuple[int, str] | None:
        """A list item's depth and marker. It counts the item, so ask once for each, in order."""
        list_id = self._inherited(paragraph, "pPr/numPr/numId")
        if not list_id or list_id == "0":
            return None
        level = _number(self._inherited(paragraph, "pPr/numPr/ilvl"), 0)
        # "List Bullet 2" is a list of its own, at level 0, that is only indented further.
        styled = re.fullmatch(r"list \w+ (\d)", next(iter(self._names(paragraph)), ""))
        depth = max(level, int(styled[1]) - 1 if styled else 0)
        own = self._lists.get(list_id)
        override = _by(own, "lvlOverride", "ilvl").get(str(level))
        shape = _by(self._kinds.get(value(own, "abstractNumId") or ""), "lvl", "ilvl").get(str(level))
        if (value(override, "lvl/numFmt") or value(shape, "numFmt")) in (None, "bullet", "none"):
            return depth, "-"
        counts = {at: count for at, count in self._counts.get(list_id, {}).items() if at <= level}
        counts[level] = counts.get(level, _number(value(override, "startOverride") or value(shape, "start"), 1) - 1) + 1
        self._counts[list_id] = counts
        return depth, f"{counts[level]}."
