"""The text within a Word paragraph, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from armillary.domain.documents.formats.escaping import escape, printable
from armillary.domain.documents.formats.word_styles import W, value

_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# A fallback repeats, for older programs, what stands beside it.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_PASSED_OVER = (f"{W}del", f"{W}moveFrom", f"{W}txbxContent", _FALLBACK)
_CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_EMPHASIS = (("b", "**"), ("i", "*"), ("strike", "~~"))
_WORDS = re.compile(r"(\W*+)(.*\w|)(.*)", re.DOTALL)


class _Piece(NamedTuple):
    text: str
    marks: str = ""
    url: str = ""
    is_markdown: bool = False


def within(element: Any, *names: str) -> Iterator[Any]:
    """The outermost elements of these names, through any wrapper, such as a content control or an insertion."""
    for child in () if element is None else element:
        if str(child.tag).removeprefix(W) in names:
            yield child
        elif child.tag not in _PASSED_OVER:
            yield from within(child, *names)


def _is_on(run: Any, name: str) -> bool:
    return value(run, f"rPr/{name}") not in (None, "0", "false", "off")


class Runs:
    def __init__(self) -> None:
        self.pictures = False
        self.notes: dict[tuple[str, str], int] = {}
        """The label of each footnote and endnote that has been referred to."""

    def plain(self, paragraph: Any) -> str:
        return "".join(piece.text for piece in self._pieces(paragraph, None) if not piece.is_markdown)

    def markdown(self, paragraph: Any, part: Any, *, styled: bool = True) -> str:
        text = ""
        for url, linked in groupby(self._pieces(paragraph, part), lambda piece: piece.url):
            label = ""
            # Word splits a word into runs wherever it was edited.
            for (marks, ready), pieces in groupby(linked, lambda piece: (piece.marks * styled, piece.is_markdown)):
                words = "".join(piece.text for piece in pieces).replace("\t", " ")
                label += words if ready else _emphasised(words, marks)
            text += "[{}]({})".format(label.replace("]", r"\]"), url) if url and label.strip() else label
        return text.strip()

    def _pieces(self, element: Any, part: Any, url: str = "") -> Iterator[_Piece]:
        for each in within(element, "r", "hyperlink", f"{_MATHS}t"):
            if each.tag == f"{W}hyperlink":
                yield from self._pieces(each, part, _address(each, part))
            elif each.tag != f"{W}r":
                yield _Piece(printable(each.text or ""), url=url)
            # Hidden text is what the person who chose the file has not seen.
            elif not _is_on(each, "vanish"):
                yield from self._run(each, url)

    def _run(self, run: Any, url: str) -> Iterator[_Piece]:
        marks = " ".join(mark for name, mark in _EMPHASIS if _is_on(run, name))
        for child in run:
            if child.tag == f"{W}t" or child.tag in _CHARACTERS:
                yield _Piece(_CHARACTERS.get(child.tag) or printable(child.text or ""), marks, url)
            elif kind := _NOTES.get(child.tag):
                label = self.notes.setdefault((kind, child.get(f"{W}id")), len(self.notes) + 1)
                yield _Piece(f"[^{label}]", is_markdown=True)
            elif next(child.iter("{*}blip", "{*}imagedata"), None) is not None:
                self.pictures = True


def _address(hyperlink: Any, part: Any) -> str:
    link = part.rels.get(hyperlink.get(_LINK_ID)) if part else None
    target = link.target_ref if link and link.is_external else ""
    return quote(target, safe="/:?#@!&+,;=%") if re.match("https?://|mailto:", target, re.IGNORECASE) else ""


def _emphasised(text: str, marks: str) -> str:
    """The marks go around the words alone: beside a space or a punctuation mark they may not count."""
    words = _WORDS.fullmatch(text)
    if not marks or not words or not words[2]:
        return escape(text)
    before, inside, after = map(escape, words.groups())
    return f"{before}{''.join(marks.split())}{inside}{''.join(reversed(marks.split()))}{after}"
