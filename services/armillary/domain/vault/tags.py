"""Tags, in a note's text and in its properties."""

import re
import unicodedata

from pydantic import JsonValue

from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.frontmatter import texts

MAX_TAG_LENGTH = 200

_CANDIDATE = re.compile(r"""(?<!\S)#([^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~]+)""")
_EMOJI_JOINERS = frozenset("\u200c\u200d") | frozenset(map(chr, range(0xE0020, 0xE0080)))
_SEPARATOR = re.compile(r"[,，]|\s(?=#)")


def find_tags(text: str) -> list[tuple[int, str]]:
    """Each tag in a run of prose: the offset of its `#`, and its name as written."""
    found = ((match.start(), _until_punctuation(match[1])) for match in _CANDIDATE.finditer(text))
    return [(at, name) for at, name in found if 0 < len(name) <= MAX_TAG_LENGTH and not name.isdigit()]


def _until_punctuation(name: str) -> str:
    if name.isascii() and name.isprintable():
        return name
    for at, character in enumerate(name):
        kind = unicodedata.category(character)
        # Emoji newer than this Python's Unicode tables have no category yet.
        emoji = kind in ("So", "Sk") or "\U0001f000" <= character <= "\U0001faff"
        if not (kind[0] in "LMN" or emoji or character in "_-/" or character in _EMOJI_JOINERS):
            return name[:at]
    return name


def property_tags(value: JsonValue) -> list[str]:
    """The names in a `tags` property: a list, or one string cut at commas and spaces, with or without `#`."""
    if value is None:
        return []
    if isinstance(value, str) and "[[" not in value:
        value = list(value.split())
    parts = (part.strip().lstrip("#") for text in texts(value) for part in _SEPARATOR.split(text))
    names = (part.removeprefix("[[").removesuffix("]]").strip() for part in parts)
    return [name for name in names if 0 < len(name) <= MAX_TAG_LENGTH]


def normal_tag(name: str) -> str:
    return nfc(name.lower())
