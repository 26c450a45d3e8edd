"""Inline syntax that CommonMark leaves as text: highlights, inline footnotes and bare web addresses."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from armillary.domain.vault.render.elements import Element

MAX_MARKED_DEPTH = 8
"""Each level of emphasis can gain levels of marks inside it, so this bounds the tree's depth."""

# CommonMark refuses `**Note:**text`, where punctuation stands inside the marks and a letter outside.
_BOLD = re.compile(r"(?<!\*)\*\*(?!\*)")
_HIGHLIGHT = re.compile(r"(?<!=)==(?!=)")
_LOGSEQ_HIGHLIGHT = re.compile(r"\^\^")
_BRACKETS = re.compile(r"\^?\[|\]")
_URL = re.compile(r"(?<![A-Za-z0-9])https?://[^\s<>\"`{}\u3000-\u303f\uff00-\uffef“”]+")


def read_inline(parent: Element, *, logseq: bool, depth: int = 0, linked: bool = False) -> None:
    """Afterwards an inline footnote is a `footnote_reference` that holds its own text."""
    if any(child.kind == "text" for child in parent.children):
        content = parent.children
        if depth < MAX_MARKED_DEPTH and not linked:
            content = _inline_footnotes(content)
        if depth < MAX_MARKED_DEPTH:
            content = _paired(_paired(content, _BOLD, "strong"), _HIGHLIGHT, "mark")
            content = _paired(content, _LOGSEQ_HIGHLIGHT, "mark") if logseq else content
        parent.children = content if linked else _bare_addresses(content)
    inline = parent.kind in ("styled", "link", "footnote_reference")
    for child in parent.children:
        if child.children and child.kind != "embed":
            read_inline(child, logseq=logseq, depth=depth + inline, linked=linked or child.kind == "link")


def replace_text(
    content: list[Element], pattern: re.Pattern[str], make: Callable[[re.Match[str]], list[Element]]
) -> Iterator[Element]:
    for element in content:
        done = 0
        for match in pattern.finditer(element.text) if element.kind == "text" else ():
            if match.start() > done:
                yield Element("text", element.text[done : match.start()])
            yield from make(match)
            done = match.end()
        if not done:
            yield element
        elif element.text[done:]:
            yield Element("text", element.text[done:])


def _split(content: list[Element], marker: re.Pattern[str]) -> list[Element]:
    return list(replace_text(content, marker, lambda match: [Element("text", match[0], tag="marker")]))


def _paired(content: list[Element], marker: re.Pattern[str], tag: str) -> list[Element]:
    if not any(element.kind == "text" and marker.search(element.text) for element in content):
        return content
    pieces = _split(content, marker)
    result: list[Element] = []
    opened = None
    for at, piece in enumerate(pieces):
        if piece.tag == "marker":
            if opened is not None and len(result) > opened + 1 and not _is_space(result[-1], -1):
                result[opened:] = [Element("styled", children=_rejoined(result[opened + 1 :]), tag=tag)]
                opened = None
                continue
            # `==` inside a web address is padding, as in `?id=YQ==&page=2`.
            in_address = result and result[-1].kind == "text" and _ends_in_address(result[-1].text)
            if at + 1 < len(pieces) and not _is_space(pieces[at + 1], 0) and not in_address:
                opened = len(result)
        result.append(piece)
    return _rejoined(result)


def _ends_in_address(text: str) -> bool:
    return "://" in text.rpartition(" ")[2]


def _rejoined(content: list[Element]) -> list[Element]:
    """Puts the markers that found no pair back into the text around them."""
    result: list[Element] = []
    for is_text, group in groupby(content, key=lambda element: element.kind == "text"):
        run = list(group)
        result += [Element("text", "".join(element.text for element in run))] if is_text else run
    return result


def _is_space(element: Element, side: int) -> bool:
    return element.kind == "break" or (element.kind == "text" and element.text[side:][:1].isspace())


def _inline_footnotes(content: list[Element]) -> list[Element]:
    if not any(element.kind == "text" and "^[" in element.text for element in content):
        return content
    result: list[Element] = []
    opened = depth = 0
    for piece in _split(content, _BRACKETS):
        result.append(piece)
        if piece.tag != "marker":
            continue
        if depth:
            depth += -1 if piece.text == "]" else 1
            if not depth and len(result) > opened + 2:
                result[opened:] = [Element("footnote_reference", children=_rejoined(result[opened + 1 : -1]))]
        elif piece.text == "^[":
            opened, depth = len(result) - 1, 1
    return _rejoined(result)


def _bare_addresses(content: list[Element]) -> list[Element]:
    result: list[Element] = []
    in_anchor = False
    for element in content:
        if element.tag == "a":
            in_anchor = element.kind == "author_open"
        result += [element] if in_anchor or "://" not in element.text else replace_text([element], _URL, _address)
    return result


def _address(match: re.Match[str]) -> list[Element]:
    """Punctuation at the end belongs to the sentence, and so does a bracket that the address did not open."""
    url = match[0]
    spare = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    while (last := url[end - 1]) in ".,;:!?'*" or spare.get(last, 0) > 0:
        spare[last] = spare.get(last, 0) - 1
        end -= 1
    link = Element("link", url[:end], [Element("literal", url[:end])])
    return [link, Element("text", url[end:])] if url[end:] else [link]
