"""The one reading of markdown that indexing and rendering share, so that both see the same links."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

import pyromark

from armillary.domain.vault.decoding import fold, nfc
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.logseq import BLOCK_REFERENCE, outline_as_markdown

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_WIKILINKS
)
MAX_PATH_BYTES = 800
"""For paths and link targets. Two of them must fit in one Postgres index entry."""
MAX_PADDED_CELLS = 1_000_000

LinkForm = Literal["wiki", "markdown", "block", "tag", "mention"]
"""`block` is Logseq's `((uuid))`, `tag` its `#page`, and `mention` a file named in or about a skill."""

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_TABLE_RULE = re.compile(r"[ \t>|:-]++")
_DEFINITION = re.compile(r"^\[[^\[\]\n]+\]: ", re.MULTILINE)

# Unicode noncharacters stand in for what the parser would misread.
_MASK = str.maketrans("$`\n", "\ufdd0\ufdd1\ufdd2")
_UNMASK = str.maketrans("\ufdd0\ufdd1\ufdd2", "$`\n")
_RISKY_LINK = re.compile(r"\[\[[^\[\]\n$`]*+[$`]")
_SPAN = re.compile(
    r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)"
    r"|\$\$[^$\n]{1,500}+\$\$|\$(?!\s)[^$\n]{1,500}+(?<!\s)\$"
    r"|(?P<link>\[\[[^\[\]\n]++\]\])"
)
_FENCE_OR_MATHS = re.compile(
    r"^[ \t]*+(?P<fence>`{3,}+|~{3,}+)(?s:.*?)(?:^[ \t]*+(?P=fence)|\Z)"
    r"|(?:\A|(?<=\n\n))\$\$\n(?P<maths>(?!\n)(?:[^$]|\$(?!\$))++)(?<=\n)\$\$$",
    re.MULTILINE,
)


class Target(NamedTuple):
    """What a link asks for, without its heading, block or label. An empty text means the note itself."""

    text: str
    form: LinkForm = "wiki"
    defined: str = ""
    """The path that a Foam `[name]: path` definition gives this wikilink."""


class Destination(NamedTuple):
    target: Target
    subpath: str
    """What follows the first `#`: `Heading`, `A#B` or `^block`."""


def wiki_destination(inside: str) -> Destination | None:
    """Reads what stands between `[[` and `]]`. None if that is no link."""
    name, _, subpath = inside.partition("|")[0].removesuffix("\\").partition("#")
    return _destination(name, subpath, "wiki")


def markdown_destination(url: str) -> Destination | None:
    """Reads the address of `[label](url)`. None if it leads out of the vault."""
    if _SCHEME.match(url):
        return None
    name, _, subpath = url.partition("#")
    return _destination(unquote(name).replace("\0", ""), unquote(subpath).replace("\0", ""), "markdown")


def _labelled_reference(url: str) -> Destination | None:
    """Logseq labels a link as `[label]([[page]])` or `[label](((uuid)))`."""
    if block := BLOCK_REFERENCE.fullmatch(url):
        return Destination(Target(block[1].lower(), "block"), f"^{block[1].lower()}")
    return wiki_destination(url[2:-2]) if url.startswith("[[") and url.endswith("]]") else None


def _destination(name: str, subpath: str, form: LinkForm) -> Destination | None:
    name, subpath = nfc(name.strip()), subpath.strip()
    if not (name or subpath) or "\n" in name or len(name.encode()) > MAX_PATH_BYTES:
        return None
    return Destination(Target(name, form), subpath)


def unmask(text: str) -> str:
    """Restores text that came from `Source.text` or from its events."""
    return text if text.isascii() else text.translate(_UNMASK)


class Source:
    """A note's body, made ready for pyromark. Pass whatever is shown from it through `unmask`."""

    def __init__(self, body: str, flavour: Flavour) -> None:
        text = outline_as_markdown(body) if flavour.logseq else body
        # Two links that each hold a `$` or a backtick would be read as one span of maths or code.
        if ("$" in text or "`" in text) and _RISKY_LINK.search(text):
            text = _SPAN.sub(lambda span: span[0].translate(_MASK) if span["link"] else span[0], text)
        # A blank line, or one that looks like a list item, would end a block of maths.
        if "$$\n" in text:
            text = _FENCE_OR_MATHS.sub(_mask_maths, text)
        self.text, self._logseq = text, flavour.logseq
        self.options = options_for(text)
        self.data = text.encode()
        """What the ranges of events count in."""

    def events(self) -> Iterator[tuple[Any, Any]]:
        """pyromark's `(event, range)` pairs, with adjacent text merged."""
        return pyromark.events_with_range(self.text, options=self.options, merge_text=True)

    def destination(self, link: dict[str, Any], span: dict[str, int]) -> Destination | None:
        """Where a `Link` or `Image` event leads. None for a web address, or for brackets that are no link."""
        if not is_wikilink(link):
            if self._logseq and (labelled := _labelled_reference(unmask(link["dest_url"]))):
                return labelled
            return None if link["link_type"] == "Email" else markdown_destination(unmask(link["dest_url"]))
        if self.data.find(b"\n", span["start"], span["end"]) >= 0:
            return None
        found = wiki_destination(unmask(link["dest_url"]))
        if found and self._definitions and (path := self._definitions.get(fold(found.target.text))):
            return Destination(Target(found.target.text, "wiki", path), found.subpath)
        return found

    @cached_property
    def _definitions(self) -> dict[str, str]:
        if "]: " not in self.text or not _DEFINITION.search(self.text):
            return {}
        return {
            fold(name.target.text): path.target.text
            for label, definition in pyromark.reference_definitions(self.text, options=self.options).items()
            if (name := wiki_destination(label)) and (path := markdown_destination(definition["dest"]))
        }


def is_wikilink(link: dict[str, Any]) -> bool:
    return isinstance(link["link_type"], dict)


def options_for(text: str) -> pyromark.Options:
    return OPTIONS & ~pyromark.Options.ENABLE_TABLES if "|" in text and _overfills_tables(text) else OPTIONS


def _overfills_tables(text: str) -> bool:
    """The parser pads short rows to the header's width, so a few kilobytes can ask for gigabytes."""
    if text.count("|") * text.count("\n") <= MAX_PADDED_CELLS:
        return False
    padded = columns = 0
    for line in text.split("\n"):
        if not line.strip(" \t"):
            columns = 0
        elif _TABLE_RULE.fullmatch(line):
            columns = max(columns, line.count("|"))
        padded += max(0, columns - line.count("|"))
    return padded > MAX_PADDED_CELLS


def _mask_maths(block: re.Match[str]) -> str:
    return block[0].replace("\n", "\ufdd2") if block["maths"] else block[0]
