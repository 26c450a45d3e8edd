"""Masks and caps rows as `scrub` does payloads. The server does it again for a companion that is not its own.

Most rows need nothing, and parsing each would cost more than all the rest of a backfill. So the raw bytes are
searched first, and only a row that might change is parsed.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from armillary_companion.masking import mask, possible_secrets
from armillary_companion.scrubbing import MAX_STRING, scrub

UNREADABLE = "[unreadable]"
# What Postgres refuses, and escapes that could spell a secret so that no pattern sees it.
_ODD_ESCAPE = re.compile(rb"\\(?:/|u0000|u00[2-7]|u[dD][89a-fA-F]|u017[fF]|u212[aA])")
# The closing quote is optional so that an open string is read once, not again from each quote in it.
_LITERAL = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?')


def row_of(line: bytes) -> dict[str, Any]:
    text = line.decode(errors="replace")
    try:
        row = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        row = None
    return row if isinstance(row, dict) else {"type": UNREADABLE, "text": text}


def line_of(row: dict[str, Any]) -> bytes:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()


def _is_text(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _mask_literal(found: re.Match[str]) -> str:
    if "\\" not in found[0]:
        return found[0]
    try:
        text = json.loads(found[0], strict=False)
    except ValueError:
        return found[0]
    masked = mask(text)
    return found[0] if masked == text else json.dumps(masked, ensure_ascii=False)


def _mask_nested(row: dict[str, Any]) -> dict[str, Any]:
    """Hermes' results and Codex's calls are JSON or a script, as text. Readers undo its escapes, which hide secrets."""
    payload = row["payload"] if isinstance(row.get("payload"), dict) else {}
    places = [(payload, "arguments"), (payload, "input"), (payload, "output")]
    if isinstance(payload.get("output"), list):
        places += [(part, "text") for part in payload["output"] if isinstance(part, dict)]
    if row.get("role") == "tool":
        places.append((row, "content"))
    for holder, key in places:
        text = holder.get(key)
        if isinstance(text, str) and "\\" in text and (key == "input" or text.startswith("{")):
            holder[key] = _LITERAL.sub(_mask_literal, text)
    return row


def clean(lines: list[bytes], *, masked: bool = False) -> list[bytes]:
    """With `masked`, these same rules have been over the lines, and only their fitness to be stored is checked."""
    short = [b"" if len(line) > MAX_STRING else line for line in lines]
    data, ends = b"\n".join(short), list(accumulate(len(line) + 1 for line in short))
    offsets = [found.start() for found in _ODD_ESCAPE.finditer(data)]
    if not masked:
        offsets += possible_secrets(data)
    suspects = {bisect_right(ends, offset) for offset in offsets}
    return [
        line_of(scrub(_mask_nested(row_of(line))))
        if index in suspects or not short[index] or not _is_text(line)
        else line
        for index, line in enumerate(lines)
    ]
