"""The addresses that rendered notes point at."""

import re
from urllib.parse import quote

NOTE_PREFIX = "#/brain"
ATTACHMENT_PREFIX = "/api/attachment/"
APP_SCHEMES = ("mailto", "tel", "obsidian", "logseq", "zotero")

# `//` is required because a browser reads `http:/api/x` as a path on the page's own server.
_SAFE_EXTERNAL = re.compile(rf"https?://[^/\\\s]|(?:{'|'.join(APP_SCHEMES)}):", re.IGNORECASE)


def note_url(path: str, anchor: str | None = None) -> str:
    return f"{NOTE_PREFIX}/{quote(path)}" + (f"?at={quote(anchor, safe='')}" if anchor else "")


def ghost_url(ghost_id: str) -> str:
    return f"{NOTE_PREFIX}/{quote(ghost_id, safe='')}"


def tag_url(tag: str) -> str:
    return f"{NOTE_PREFIX}?q={quote('#' + tag.lower(), safe='')}"


def attachment_url(path: str) -> str:
    return ATTACHMENT_PREFIX + quote(path)


def is_safe_external(url: str) -> bool:
    return bool(_SAFE_EXTERNAL.match(url))
