"""What the rules keep of one note, and the findings that need no other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from armillary.domain.lint.anchors import Miss
from armillary.domain.lint.findings import Found
from armillary.domain.lint.locating import Written
from armillary.domain.lint.secrets import find_secrets
from armillary.domain.vault.decoding import Decoded
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import split_frontmatter, texts
from armillary.domain.vault.parsing import Facts, parse_note

SKIP_PROPERTY = "lint-skip"

_SUBPATH = re.compile(r"#(?<=[^\n#]#)")
_OPENING_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
_FENCE = re.compile(r"[ \t>]*+(?:- )?(`{3,}+(?!.*`)|~{3,}+)")
_UNCLOSED = re.compile(r"---[ \t]*\n[\w-]+:(?: .*)?\n")
_DISPLACED = re.compile(r"\s+?^---[ \t]*\n(?=[\w-]+:[ \n])", re.MULTILINE)
_ON_LINE = re.compile(r" on line (\d+)$")


@dataclass(slots=True)
class Sheet:
    facts: Facts
    aliases: list[str]
    titles: list[str]
    skips: frozenset[str]
    """The rules that the note switches off for itself."""
    found: list[Found]
    may_name_places: bool
    """False if no link of it can have a `#`."""
    written: list[Written] | None = None
    """Its links with their lines, once a rule has needed them."""
    misses: dict[str, Miss | None] = field(default_factory=dict)
    """For each `#subpath` that has been asked of it: None if it is there."""


def read_sheet(path: str, text: str, flavour: Flavour) -> Sheet:
    note = parse_note(path, Decoded(text), flavour)
    facts = note.facts
    heading = _OPENING_HEADING.search(text, 0, 2_000)
    titles = [title for title in (facts.title, facts.name, heading and heading[1].strip()) if title]
    skips = frozenset(name.strip() for item in texts(note.properties.get(SKIP_PROPERTY)) for name in item.split(","))
    found = [*find_secrets(path, text), *_merge_markers(path, text)]
    # Markers in the frontmatter break it, which needs no second finding.
    if (facts.warnings or not note.properties) and not any(one.rule == "conflict" for one in found):
        found += _bad_frontmatter(path, text)
    return Sheet(facts, note.aliases, list(dict.fromkeys(titles)), skips, found, bool(_SUBPATH.search(text)))


def _bad_frontmatter(path: str, text: str) -> Iterator[Found]:
    document = split_frontmatter(text)
    if warning := document.warning:
        line = _ON_LINE.search(warning)
        message = _ON_LINE.sub("", warning).replace("its frontmatter", "The frontmatter", 1)
        yield Found("bad-frontmatter", path, message, int(line[1]) if line else 1)
    elif document.body == text and _UNCLOSED.match(text):
        yield Found("bad-frontmatter", path, "The frontmatter has no closing ---, so it is read as text", 1)
    elif _DISPLACED.match(text) and split_frontmatter(text.lstrip()).properties:
        yield Found("bad-frontmatter", path, "The frontmatter must start on the first line, or it is read as text", 1)


def _merge_markers(path: str, text: str) -> Iterator[Found]:
    """A note about git shows markers in a block of code, so a conflict must begin outside one."""
    if "<<<<<<<" not in text:
        return
    fence, opened, divided = "", 0, False
    for number, line in enumerate(text.split("\n"), 1):
        marker = line.partition(" ")[0]
        if marker == "<<<<<<<" and not fence:
            opened, divided = number, False
        elif opened:
            divided |= marker == "======="
            if divided and marker == ">>>>>>>":
                yield Found("conflict", path, "Holds the markers of an unfinished git merge", opened, "<<<<<<<")
                opened = 0
        elif (ticks := _FENCE.match(line)) and ticks[1].startswith(fence):
            fence = "" if fence else ticks[1]
