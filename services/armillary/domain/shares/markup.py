"""Reads and readdresses HTML that the renderer has sanitised, in which every attribute is in double quotes."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from html import escape, unescape
from typing import Literal
from urllib.parse import unquote

from armillary.domain.vault.extraction import excerpt_around
from armillary.domain.vault.render.urls import ATTACHMENT_PREFIX, NOTE_PREFIX

_TAG = re.compile(r'</?(?P<name>[a-z0-9]++)(?:[^>"]++|"[^"]*+")*+>')
_ATTRIBUTE = re.compile(r' (?P<name>[\w-]++)="(?P<value>[^"]*+)"')
_OWN_APPS = ("obsidian:", "logseq:", "zotero:")
"""Such an address names the owner's vault and something in it, and opens nothing for a guest."""
_INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "cite",
        "code",
        "del",
        "dfn",
        "em",
        "i",
        "ins",
        "kbd",
        "mark",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strong",
        "sub",
        "u",
        "var",
    ]
)


@dataclass(frozen=True, slots=True)
class Address:
    kind: Literal["note", "attachment", "tag"]
    name: str
    query: str = ""
    """With its question mark."""


@dataclass(frozen=True, slots=True)
class Contents:
    """All that a reader of some HTML can see or follow."""

    lines: list[str]
    excerpts: dict[str, str]
    """The words around the first link to each note."""
    attachments: list[str]
    tags: list[str]


def _address(attribute: re.Match[str]) -> Address | None:
    if attribute["name"] not in ("href", "src"):
        return None
    path, mark, query = unescape(attribute["value"]).partition("?")
    if path.startswith(ATTACHMENT_PREFIX):
        return Address("attachment", unquote(path.removeprefix(ATTACHMENT_PREFIX)))
    if path == NOTE_PREFIX:
        return Address("tag", unquote(query.removeprefix("q=")).removeprefix("#"), mark + query)
    if path.startswith(NOTE_PREFIX):
        return Address("note", unquote(path[len(NOTE_PREFIX) + 1 :]), mark + query)
    return None


def readdress(html: str, url_of: Callable[[Address], str | None]) -> str:
    """Replaces each address in the vault. Where `url_of` gives None, the attribute is dropped."""

    def attribute(found: re.Match[str]) -> str:
        if (address := _address(found)) is None:
            return "" if found["name"] == "href" and found["value"].lower().startswith(_OWN_APPS) else found[0]
        return f' {found["name"]}="{escape(url)}"' if (url := url_of(address)) else ""

    return _TAG.sub(lambda tag: _ATTRIBUTE.sub(attribute, tag[0]), html)


def contents_of(html: str) -> Contents:
    pieces: list[str] = []
    places: dict[str, dict[str, int]] = defaultdict(dict)
    done = length = 0
    for tag in _TAG.finditer(html):
        pieces.append(unescape(html[done : tag.start()]) + ("" if tag["name"] in _INLINE else "\n"))
        done, length = tag.end(), length + len(pieces[-1])
        for address in filter(None, map(_address, _ATTRIBUTE.finditer(tag[0]))):
            places[address.kind].setdefault(address.name, length)
    text = "".join(pieces) + unescape(html[done:])
    return Contents(
        [line for line in map(str.strip, text.split("\n")) if line],
        {path: _excerpt(text, at) for path, at in places["note"].items()},
        list(places["attachment"]),
        list(places["tag"]),
    )


def _excerpt(text: str, at: int) -> str:
    before, after = text[max(0, at - 500) : at].rpartition("\n")[2], text[at : at + 500].partition("\n")[0]
    return excerpt_around(before + after, len(before), len(before) + 20)
