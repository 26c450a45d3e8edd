"""Reads whole lines from a file that is still being written, in bounded memory."""

from __future__ import annotations

import hashlib
import json
from typing import BinaryIO

from armillary_companion.scrubbing import TRIMMED
from armillary_companion.transcripts.streams import Mark, Piece

_LONG_LINE = 1 << 20
_KEPT = 96_000
"""Of each end of a string in a long line. It is far more than is sent, so masking still sees past the cut."""
_MAX_SHRUNK = 8 << 20
_CUT = f" {TRIMMED} ".encode()
_TOO_LONG = json.dumps({"type": TRIMMED}).encode()


def _proof(file: BinaryIO, offset: int) -> str:
    file.seek(0)
    start = file.read(min(offset, 1024))
    file.seek(max(0, offset - 1024))
    return hashlib.sha256(start + file.read(min(offset, 1024))).hexdigest()[:16] if offset else ""


def _shortened(text: bytes) -> bytes:
    if len(text) <= 3 * _KEPT:
        return text
    head = text[:_KEPT]
    escape = head.rfind(b"\\", -6)
    return (head if escape < 0 else head[:escape]) + _CUT + text[-_KEPT:]


def _shrunk(file: BinaryIO, part: bytes) -> bytes:
    """The rest of a long line, with the middle of each long string left out. It ends in a newline if the line does."""
    kept, size, current, carried, complete = [], 0, b"", b"", False
    while part and not complete:
        complete = part.endswith(b"\n")
        # Respelt, every quote that is left opens or closes a string, and no backslash follows another.
        text = (carried + part).replace(b"\\\\", b"\\u005c").replace(b'\\"', b"\\u0022")
        text, carried = (text[:-1], b"\\") if text.endswith(b"\\") else (text, b"")
        first, *others = text.split(b'"')
        current = _shortened(current + first)
        for other in others:
            size += len(current) + 1
            if size <= _MAX_SHRUNK:
                kept.append(current)
            current = _shortened(other)
        part = b"" if complete else file.readline(_LONG_LINE)
    if size > _MAX_SHRUNK:
        return _TOO_LONG + b"\n" if complete else b""
    return b'"'.join([*kept, current])


def _is_whole(line: bytes) -> bool:
    """For a last line with no newline yet. Half of a JSON object never parses."""
    try:
        return isinstance(json.loads(line.decode(errors="replace"), strict=False), dict)
    except (ValueError, RecursionError):
        return False


def read_piece(file: BinaryIO, mark: Mark, budget: int) -> Piece:
    restarts = file.seek(0, 2) < mark.offset or _proof(file, mark.offset) != mark.proof
    end = file.seek(0 if restarts else mark.offset)
    lines, size = [], 0
    while size < budget and (line := file.readline(_LONG_LINE)):
        length = len(line)
        if length == _LONG_LINE:
            line = _shrunk(file, line)
            length = file.tell() - end
        if not line.endswith(b"\n") and not _is_whole(line):
            break
        end += length
        if line := line.strip():
            lines.append(line)
            size += max(length, 100)
    return Piece(lines, Mark(end, _proof(file, end)), size >= budget, restarts)
