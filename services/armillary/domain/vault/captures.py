"""Splits the inbox note into captures."""

import re

import pyromark

from armillary.domain.vault.markdown import options_for

_TITLE = re.compile(r"#(?:[ \t]|$)")


def split_captures(body: str) -> list[str]:
    """The runs of lines between blank ones, less top-level headings and the note's first HTML comment."""
    body = _without_first_comment(body)
    fenced = _fenced_lines(body)
    captures: list[list[str]] = [[]]
    for number, line in enumerate(body.split("\n")):
        if number in fenced or (line.strip() and not _TITLE.match(line)):
            captures[-1].append(line)
        elif captures[-1]:
            captures.append([])
    return ["\n".join(lines).rstrip() for lines in captures if lines]


def count_lines(captures: list[str]) -> int:
    return sum(1 for capture in captures for line in capture.split("\n") if line.strip())


def _without_first_comment(body: str) -> str:
    data = body.encode()
    for event, span in pyromark.events_with_range(body, options=options_for(body)):
        html = (event.get("Html") or event.get("InlineHtml") or "") if isinstance(event, dict) else ""
        if "<!--" in str(html):
            start = data.find(b"<!--", span["start"])
            end = data.find(b"-->", start)
            return (data[:start] + data[end + 3 :]).decode() if end >= 0 else body
    return body


def _fenced_lines(body: str) -> set[int]:
    data, lines = body.encode(), set[int]()
    line = counted = 0
    for event, span in pyromark.events_with_range(body, options=options_for(body)):
        if isinstance(event, dict) and event.get("End") == "CodeBlock":
            start, end = span["start"], span["end"]
            line, counted = line + data.count(b"\n", counted, start), start
            if data.startswith((b"```", b"~~~"), start):
                lines.update(range(line, line + data.count(b"\n", start, end - 1) + 1))
    return lines
