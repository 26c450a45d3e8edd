"""Takes the links to private notes out of a public note's text, since a link and its label give away a name."""

import html
import re
from collections.abc import Callable, Collection
from urllib.parse import parse_qs

import pyromark

from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.logseq import BLOCK_REFERENCE
from armillary.domain.vault.markdown import Destination, Target, markdown_destination, wiki_destination
from armillary.domain.vault.tags import find_tags, property_tags

MASK = "(a private note)"
_ADDRESS = r"<[^<>\n]*+>|\[\[[^\[\]\n]++\]\]|\(\([\w-]++\)\)|(?:[^\s()]|\([^\s()]*+\))++"
_WIKILINK = re.compile(r"!?\[\[((?:[^\[\]\n]|\[[^\[\]\n]*+\](?!\](?!\])))++)\]\]")
_LABEL = r"!?\[(?:[^\[\]]|\[[^\[\]]*+\])*+"
_INLINE = re.compile(rf'(?:{_LABEL})?\]\( *+(?P<address>{_ADDRESS})(?: ++"[^"\n]*+")?[^()\n]*+\)')
# Taking the mark of a comment along would lay the comment open.
_REST_OF_LINE = r"(?:(?!%%|<!--|-->).)*+"
_DEFINITION = re.compile(
    rf"^[ \t>*+-]*+\[(?!\^)(?P<label>[^\[\]\n]++)\]: *+\n? *+(?P<address>{_ADDRESS}){_REST_OF_LINE}", re.MULTILINE
)
_HTML = re.compile(
    r"""<(?:a|img)\s[^<>]{0,500}?\b(?:href|src)=["']?(?P<address>[^"'<>]++)[^<>]*+>(?:.{0,500}?</a>)?""", re.IGNORECASE
)
_APP_LINK = re.compile(r"(?P<address>obsidian://open\?[^\s<>()]++)")
_TAGS = re.compile(r"^(?P<key>[ \t]*+(?:- )?tags:: )(?P<value>.*)", re.IGNORECASE | re.MULTILINE)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")

Judge = Callable[[Target], bool]


def _destination(address: str) -> Destination | None:
    if block := BLOCK_REFERENCE.fullmatch(address):
        return Destination(Target(block[1].lower(), "block"), "")
    if address.startswith("[[") and address.endswith("]]"):
        return wiki_destination(address[2:-2])
    if address.startswith("obsidian://open?"):
        return wiki_destination(parse_qs(address.partition("?")[2]).get("file", [""])[0].replace("\0", ""))
    return markdown_destination(address)


def _by_the_parser(text: str, hides: Callable[[Destination | None], bool]) -> str:
    """Whole links, however their labels nest, and those that take their address from a definition."""
    data, pieces, done = text.encode(), [], 0
    for event, span in pyromark.events_with_range(text):
        start = event.get("Start") if isinstance(event, dict) else None
        link = (start.get("Link") or start.get("Image")) if isinstance(start, dict) else None
        if isinstance(link, dict) and span["start"] >= done and hides(_destination(link["dest_url"])):
            pieces += [data[done : span["start"]], MASK.encode()]
            done = span["end"]
    return b"".join([*pieces, data[done:]]).decode()


def _logseq_tags(text: str, is_hidden: Judge) -> str:
    def hides(name: str) -> bool:
        return is_hidden(Target(nfc(name), "tag"))

    def listed(line: re.Match[str]) -> str:
        items = re.split(r"([,，])", line["value"])
        return line["key"] + "".join(MASK if any(map(hides, property_tags([item]))) else item for item in items)

    pieces, done = [], 0
    for at, name in find_tags(text):
        if hides(name):
            pieces += [text[done:at], MASK]
            done = at + 1 + len(name)
    text = _TAGS.sub(listed, "".join([*pieces, text[done:]]))
    return BLOCK_REFERENCE.sub(lambda block: MASK if is_hidden(Target(block[1].lower(), "block")) else block[0], text)


def _mask(text: str, is_hidden: Judge, logseq: bool) -> str:
    def hides(destination: Destination | None) -> bool:
        return destination is not None and is_hidden(destination.target)

    def by_address(link: re.Match[str]) -> str:
        address = html.unescape(_ESCAPE.sub(r"\1", link["address"].strip("<>")))
        return MASK if hides(_destination(address)) else link[0]

    # The patterns also find what the parser passes over: links in properties, in code and in deep outlines.
    # There is a pass for each form, since one link may stand inside another.
    if "](" in text or "]:" in text:
        text = _INLINE.sub(by_address, _by_the_parser(text, hides))
        # Foam defines a wikilink's path by its label.
        text = _DEFINITION.sub(lambda link: MASK if hides(wiki_destination(link["label"])) else by_address(link), text)
    text = _WIKILINK.sub(lambda link: MASK if hides(wiki_destination(link[1])) else link[0], text)
    text = _APP_LINK.sub(by_address, _HTML.sub(by_address, text))
    return _logseq_tags(text, is_hidden) if logseq else text


def written_targets(text: str, *, logseq: bool = False) -> set[Target]:
    """All that `mask_links` could take out, which is more than the index calls a link."""
    found: set[Target] = set()

    def note(target: Target) -> bool:
        found.add(target)
        return False

    _mask(text, note, logseq)
    return {target for target in found if target.text}


def mask_links(text: str, hidden: Collection[str], *, logseq: bool = False) -> str:
    """`hidden` holds the targets as the note writes them, without heading or label."""
    return _mask(text, lambda target: target.text in hidden, logseq) if hidden else text


def mask_names(text: str, hidden: Collection[str]) -> str:
    """For a link that is written as a bare name."""
    if not hidden:
        return text
    names = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
    return re.sub(rf"(?<![A-Za-z0-9])(?:{names})(?![A-Za-z0-9])", MASK, text)
