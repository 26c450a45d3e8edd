"""Where a note's links stand, and how each is written. The index keeps neither."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import JsonValue

from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.extraction import is_linking_value
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Source, Target, is_wikilink, unmask
from armillary.domain.vault.parsing import Facts, split_note

# `Source` writes the line breaks inside a block of maths as U+FDD2.
_BREAK = re.compile("\n|\ufdd2".encode())
_LABEL = re.compile(r"!?\[(.*)\][(\[]", re.DOTALL)


class Written(NamedTuple):
    target: Target
    line: int
    subpath: str = ""
    label: str = ""
    embed: bool = False
    in_table: bool = False


def written_links(text: str, facts: Facts, flavour: Flavour) -> list[Written]:
    """Every link that the index has for the note, and those to its own headings, in order of line."""
    document = split_note(text, flavour)
    first_line = text.count("\n") - document.body.count("\n") + 1
    found = list(_walk(document.body, flavour, first_line))
    composed = nfc(text)
    for value in _strings(document.properties):
        if is_linking_value(value, flavour):
            links = _walk(value.strip(), Flavour(), 1)
            found += [link._replace(line=_line_of(composed, link.target.text or link.subpath)) for link in links]
    # What is left are Logseq's block references, and links in a table's surplus cells.
    indexed = {link.target for link in facts.links}
    rest = (target for target in indexed - {link.target for link in found} if target.form not in ("tag", "mention"))
    found += [Written(target, _line_of(composed, target.text)) for target in rest]
    kept = {link for link in found if link.target in indexed or not link.target.text}
    return sorted(kept, key=lambda link: (link.line, link))


def _walk(body: str, flavour: Flavour, first_line: int) -> Iterator[Written]:
    source = Source(body, flavour)
    breaks = [match.start() for match in _BREAK.finditer(source.data)]
    lines = _kept_lines(body, unmask(source.text)) if flavour.logseq else None
    table_end = 0
    for event, span in source.events():
        start = event.get("Start") if isinstance(event, dict) else None
        if not isinstance(start, dict):
            continue
        if "Table" in start:
            table_end = span["end"]
        elif (link := start.get("Link") or start.get("Image")) and (destination := source.destination(link, span)):
            raw = unmask(source.data[span["start"] : span["end"]].decode())
            if is_wikilink(link):
                label = raw.partition("|")[2].removesuffix("]]")
            else:
                label = labelled[1] if (labelled := _LABEL.match(raw)) else raw.strip("![]")
            row = bisect_left(breaks, span["start"])
            line = first_line + (lines[row] if lines else row)
            target, subpath = destination
            yield Written(target, line, subpath, " ".join(label.split()), "Image" in start, span["start"] < table_end)


def _kept_lines(body: str, outline: str) -> list[int]:
    """For each line of a Logseq outline as it is parsed, its number in the body. Some lines were dropped."""
    original, numbers, at = [unmask(line).strip() for line in body.split("\n")], [], 0
    for line in outline.split("\n"):
        while at < len(original) - 1 and original[at] != line.strip():
            at += 1
        numbers.append(at)
        at += 1
    return numbers


def _strings(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _line_of(text: str, name: str) -> int:
    places = (text.find(opening + name) for opening in ("[[", "(", ""))
    return text.count("\n", 0, next((at for at in places if at >= 0), 0)) + 1
