"""Finds headings, paragraphs and lists in a PDF's lines, which say only where they stand."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from armillary.domain.documents.formats.escaping import as_paragraph, escape

HEADING_SCALE = 1.15
MAX_HEADING = 200
_BULLET = re.compile("[•◦▪▫‣●○■\uf0a7\uf0b7] ?|[-*] ")
_NUMBER = re.compile(r"\d{1,3}[.)] ")
_PAGE_NUMBER = re.compile(r"[- ]*(?:page )?(\d{1,5})(?: ?(?:/|of) ?\d+)?[- ]*", re.IGNORECASE)
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    size: float
    left: float
    right: float
    baseline: float
    broken: bool
    """It ends with a hyphen in the middle of a word, which `text` leaves out."""


def lay_out(pages: list[list[Line]]) -> str:
    pages = _without_furniture(pages)
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size > body * HEADING_SCALE), reverse=True)
    pitches = Counter(round(a.baseline - b.baseline) for page in pages for a, b in pairwise(page) if b.size == body)
    pitch = min(max(pitches, key=pitches.__getitem__, default=0), 2.1 * body)
    words = {word.strip(".,;:!?()").lower() for page in pages for line in page for word in line.text.split()}

    blocks = []
    for page in pages:
        for lines in _blocks(page, pitch):
            text = _joined(lines, max(line.right for line in page), words)
            if lines[0].size in larger and len(text) <= MAX_HEADING:
                blocks.append(f"{'#' * min(larger.index(lines[0].size) + 1, 4)} {escape(' '.join(text.split()))}")
            elif marker := _BULLET.match(text) or _NUMBER.match(text):
                shown = marker[0] if marker[0][0].isdigit() else "- "
                blocks.append(shown + as_paragraph(escape(text[marker.end() :])))
            else:
                blocks.append(as_paragraph(escape(text)))
    return "\n\n".join(blocks)


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Leaves out page numbers, and all but the first of a head or foot that most pages repeat."""
    found = [_edges(number, page) for number, page in enumerate(pages)]
    seen = Counter(key for edges in found for key in set(edges.values()))
    running = {key for key, times in seen.items() if times >= 3 and 2 * times > len(pages)}
    kept: list[list[Line]] = []
    shown: set[str | int] = set()
    for page, edges in zip(pages, found, strict=True):
        dropped = {line for line, key in edges.items() if key in running and (isinstance(key, int) or key in shown)}
        shown.update(edges.values())
        kept.append([line for line in page if line not in dropped])
    return kept


def _edges(number: int, page: list[Line]) -> dict[Line, str | int]:
    """The top and bottom lines, if set apart. What may be a page number is known by its distance from `number`."""
    lines = sorted(page, key=lambda line: line.baseline)
    ends = (lines[:2], lines[:-3:-1]) if lines[1:] else ()
    apart = (line for line, near in ends if abs(line.baseline - near.baseline) > 2 * near.size)
    return {line: int(n[1]) - number if (n := _PAGE_NUMBER.fullmatch(line.text)) else line.text for line in apart}


def _blocks(page: list[Line], pitch: float) -> Iterator[list[Line]]:
    start = 0
    for at, (above, line) in enumerate(pairwise(page), 1):
        drop = above.baseline - line.baseline
        apart = not -line.size < drop <= max(1.15 * pitch, 1.35 * line.size) or abs(above.size - line.size) > 1
        if not above.broken and (apart or _BULLET.match(line.text) or _NUMBER.match(line.text)):
            yield page[start:at]
            start = at
    if page:
        yield page[start:]


def _joined(lines: list[Line], margin: float, words: set[str]) -> str:
    """A line that the margin ended runs on. One that stops short, as in an address or a table, keeps its break."""
    text = lines[0].text
    for above, line in pairwise(lines):
        first = line.text.split()[0]
        room = (len(first) + 3) * (line.right - line.left) / len(line.text)
        if above.broken:
            hyphenated = f"{above.text.split()[-1]}-{first}".strip(".,;:!?()").lower()
            text += "-" if hyphenated in words or not first[0].islower() else ""
        elif above.right + room < margin:
            text += "\n"
        elif not _UNSPACED.match(above.text[-1] + first):
            text += " "
        text += line.text
    return text + "-" * lines[-1].broken
