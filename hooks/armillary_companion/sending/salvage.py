"""Reads a payload, or what is left of one that was too long to spool whole."""

from __future__ import annotations

import json
import re
from typing import Any

from armillary_companion.scrubbing import TRIMMED

_DECODER = json.JSONDecoder(strict=False)
_KEY = re.compile(r'\s*[{,]\s*"([\w-]{1,100})"\s*:\s*')
_LATER_KEY = re.compile(r',\s*(?="[\w-]{1,100}"\s*:)')


def _leading_members(text: str) -> dict[str, Any]:
    members, position = {}, 0
    while key := _KEY.match(text, position):
        try:
            members[key[1]], position = _DECODER.raw_decode(text, key.end())
        except (ValueError, RecursionError):
            members[key[1]] = TRIMMED
            break
    return members


def _trailing_members(text: str) -> dict[str, Any]:
    """Only from a key at the top level does the rest read as one object."""
    for comma in list(_LATER_KEY.finditer(text))[-200:]:
        try:
            members: dict[str, Any] = _DECODER.decode("{" + text[comma.end() :])
        except (ValueError, RecursionError):
            continue
        return members
    return {}


def read_payload(head: bytes, tail: bytes) -> dict[str, Any] | None:
    """The ids and names lie before and after the one huge value, so they survive it. None if it is no object."""
    encoding = json.detect_encoding(head)
    text = (head + tail).decode(encoding, errors="replace")
    # With a piece cut from its middle, a long string may still parse, which trims it in passing.
    try:
        parsed = _DECODER.decode(text)
    except (ValueError, RecursionError):
        leading = _leading_members(text)
        return {**leading, **_trailing_members(text[-65_536:])} if len(leading) > 1 else None
    return parsed if isinstance(parsed, dict) else None
