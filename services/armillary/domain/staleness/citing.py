"""Which files a note's text names, and whether a file that an agent changed is one of them."""

import re
from typing import NamedTuple

from armillary.domain.vault.decoding import nfc

MAX_CITED = 1_000

# A wikilink names a note, and a web address no file on any host.
_NOT_FILES = re.compile(r"\[\[[^\[\]\n]++\]\]|://\S++")
_TOKEN = re.compile(r"(?<![\w~./\\@+-])(?:[A-Za-z]:(?=[\\/]))?[\w~./\\@+-]{3,300}+")
_NAMES = frozenset({"Caddyfile", "Containerfile", "Dockerfile", "Gemfile", "Justfile", "Makefile", "Procfile"})
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_UP = re.compile(r"^(?:\.\.?/)+")


class Written(NamedTuple):
    path: str
    """Absolute, with forward slashes."""
    inside: str | None
    """From the root of its repo or folder, if it lies in a known one."""


def cited_files(text: str) -> frozenset[str]:
    """Whatever looks like a path or a file's name. Most that are neither will match no file."""
    tokens = (token.rstrip(".") for token in _TOKEN.findall(_NOT_FILES.sub(" ", text)))
    files = (token for token in tokens if "." in token or "/" in token or "\\" in token or token in _NAMES)
    spelled = (_UP.sub("", nfc(token).replace("\\", "/")) for token in files)
    return frozenset(list(dict.fromkeys(path for path in spelled if name_of(path)))[:MAX_CITED])


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def is_anchored(cited: str) -> bool:
    """Whether it means the same file from any folder."""
    return cited.startswith("~/") or _ABSOLUTE.match(cited) is not None


def could_be(cited: str, written: Written, home: str | None) -> bool:
    if cited.startswith("~/"):
        return home is not None and written.path == home.replace("\\", "/").rstrip("/") + cited[1:]
    if is_anchored(cited):
        return written.path == cited
    return written.inside is not None and f"/{written.inside}".endswith(f"/{cited}")
