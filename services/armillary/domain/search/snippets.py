"""The part of a chunk to show, and where the query matches in it."""

import re
from bisect import bisect_left
from collections.abc import Set

from armillary.domain.search.schemas import Span
from armillary.domain.search.words import characters, is_unspaced, token_terms, word_terms, words

SNIPPET_CHARACTERS = 200
LEAD_CHARACTERS = 40
"""Before the first match, which a narrow screen must still show."""

_ITEM = re.compile(r"^- (?:\[(.)\] )?", re.MULTILINE)


def snippet_of(text: str, terms: Set[str]) -> tuple[str, list[Span]]:
    """One line, around the place that has the most different matches."""
    text = " ".join(text.split())
    spans = _matches(text, terms, stop_words=False)
    room = SNIPPET_CHARACTERS - LEAD_CHARACTERS

    def variety(first: Span) -> int:
        within = spans[bisect_left(spans, first) : bisect_left(spans, (first[0] + room, 0))]
        return len({text[start:end].lower() for start, end in within})

    focus = max(spans, key=variety)[0] if spans else 0
    start = 0 if focus <= LEAD_CHARACTERS else text.find(" ", focus - LEAD_CHARACTERS, focus) + 1 or focus - 15
    end = start + SNIPPET_CHARACTERS
    if end < len(text) and (space := text.rfind(" ", end - 30, end + 1)) > 0:
        end = space
    opening = "…" if start else ""
    snippet = opening + text[start:end] + ("…" if end < len(text) else "")
    shift = len(opening) - start
    shown = [(a + shift, min(b, end) + shift) for a, b in spans if start <= a < end]
    return snippet, _in_utf16(snippet, shown)


def with_bullets(text: str) -> str:
    """A chunk's list items, marked so that they still read as such on one line."""
    return _ITEM.sub(lambda item: "✓ " if item[1] in ("x", "X") else "• ", text)


def without_properties(text: str, properties: str, terms: Set[str]) -> str:
    """A chunk's prose, or the properties at its end that match, if only they do."""
    lines, listed = text.split("\n"), set(properties.split("\n"))
    end = len(lines)
    while end and lines[end - 1] in listed:
        end -= 1
    prose = "\n".join(lines[:end])
    matching = [line for line in lines[end:] if _matches(line, terms, stop_words=False)]
    return " · ".join(matching) if matching and not _matches(prose, terms, stop_words=False) else prose


def title_highlights(title: str, terms: Set[str]) -> list[Span]:
    return _in_utf16(title, _matches(title, terms, stop_words=True))


def _matches(text: str, terms: Set[str], *, stop_words: bool) -> list[Span]:
    spans: list[Span] = []
    for word in words(text):
        if is_unspaced(word[0]):
            pieces = ((at, min(at + size, word.end())) for at in range(*word.span()) for size in (1, 2))
            found = [(start, end) for start, end in pieces if characters(text[start:end]) in terms]
        else:
            own = word_terms(word[0], stop_words=True) if stop_words else token_terms(word[0])
            found = [] if terms.isdisjoint(own) else [word.span()]
        for start, end in found:
            if spans and start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
    return spans


def _in_utf16(text: str, spans: list[Span]) -> list[Span]:
    """As JavaScript counts."""
    return [(len(text[:a].encode("utf-16-le")) // 2, len(text[:b].encode("utf-16-le")) // 2) for a, b in spans]
