"""Whether a note has the heading or block that a link names. The reader's own rules decide."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from armillary.domain.lint.likeness import Likeness, Names, words_of
from armillary.domain.vault.decoding import fold
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.render.elements import plain_text, walk
from armillary.domain.vault.render.parsed import parse

_OWN_ID = re.compile(r"""\b(?:id|name)=["']?([^"'\s<>]+)|\{ ?#([^\s{}]+) ?\}""")
# The top of a page, a line on GitHub, a footnote, and a part of an Excalidraw drawing.
_NO_PLACE = re.compile(r"top|L\d+(?:-L?\d+)?|\[\^.*|fn(?:ref)?[:-]?\d+|\^(?:group|area|frame|clippedframe)=.*")
_BLOCK_ID = re.compile(r"\s(\^[a-z0-9-]++)[ \t]*+$", re.MULTILINE)
_REPEAT = re.compile(r"(.+)-(\d{1,3})")


class Miss(NamedTuple):
    near: list[tuple[str, Likeness]]
    """Headings, or blocks as `^id`, that the link may have meant."""


def find_misses(body: str, flavour: Flavour, subpaths: Iterable[str]) -> dict[str, Miss | None]:
    """None for each subpath that is there."""
    parsed = parse(body, flavour)
    elements = list(walk(parsed.root))
    anchors = {element.anchor for element in elements}
    own_ids = {fold(html or attribute) for html, attribute in _OWN_ID.findall(body)}
    written_blocks = set(_BLOCK_ID.findall(body.lower()))
    headings = [plain_text(element) for element in elements if element.kind == "heading"]
    blocks = Names(anchor for anchor in anchors if anchor.startswith("^"))
    titles = Names(headings)

    def is_there(subpath: str) -> bool:
        if parsed.places.find(subpath) or fold(subpath) in own_ids or _NO_PLACE.fullmatch(subpath):
            return True
        if subpath.startswith("^"):
            # The reader drops comments, and with them blocks that an editor still finds.
            return subpath.lower() in written_blocks
        # GitHub calls the second heading of a name `name-1`.
        repeat = _REPEAT.fullmatch(subpath)
        first = parsed.places.find(repeat[1]) if repeat else None
        return bool(repeat and first and f"{first.anchor}--{int(repeat[2]) + 1}" in anchors)

    def near(subpath: str) -> list[tuple[str, Likeness]]:
        if subpath.startswith("^"):
            return blocks.near(subpath)
        last = subpath.rstrip("#").rpartition("#")[2]
        return titles.near(last) or [(heading, "similar") for heading in _reworded(last, headings)]

    return {subpath: None if is_there(subpath) else Miss(near(subpath)) for subpath in subpaths}


def _reworded(asked: str, headings: list[str]) -> list[str]:
    """The one heading that has gained or lost words. Among a single note's few, that is evidence enough."""
    wanted = " ".join(words_of(asked))
    spelled = ((heading, " ".join(words_of(heading))) for heading in headings[:200])
    found = [h for h, words in spelled if _is_part(wanted, words) or _is_part(words, wanted)]
    return found if len(found) == 1 else []


def _is_part(part: str, whole: str) -> bool:
    return (
        3 * len(part) >= len(whole)
        and len(part) > 2
        and (f" {part} " in f" {whole} " if part.isascii() else part in whole)
    )
