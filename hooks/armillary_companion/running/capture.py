"""Reads what an agent prints into its journal. Nothing reaches the disk before it is masked."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from armillary_companion.masking import MASK
from armillary_companion.running.journal import Journal
from armillary_companion.running.privacy import Shared, shared_part
from armillary_companion.scrubbing import MAX_STRING, scrub, scrub_text

MAX_LINE = 16 << 20
_KEY_EDGE = re.compile(r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY")
# Second copies of what a row already says, and the longest parts of most.
_REPEATED = ("tool_use_result", "model_usage_since_last_result", "slash_commands")


def _lines(pipe: IO[bytes]) -> Iterator[str]:
    with suppress(OSError, ValueError), pipe:
        while line := pipe.readline(MAX_LINE):
            if len(line) == MAX_LINE and not line.endswith(b"\n"):
                while (rest := pipe.readline(MAX_LINE)) and not rest.endswith(b"\n"):
                    pass
                line = b"[A line is left out: it is too long]"
            yield line.decode(errors="replace").lstrip("\ufeff").rstrip()


def _row(line: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if line.startswith("{"):
            row: dict[str, Any] = json.loads(line, strict=False)
            return row
    return None


def _is_piece(row: dict[str, Any]) -> bool:
    return row.get("delta") is True and isinstance(row.get("content"), str)


class _Capture:
    def __init__(self, journal: Journal, shared: Shared) -> None:
        self._journal, self._shared = journal, shared
        self._in_key = False
        self._message: dict[str, Any] | None = None

    def _add(self, row: dict[str, Any]) -> None:
        kept = shared_part(scrub({key: row[key] for key in row if key not in _REPEATED}), self._shared)
        if kept is not None:
            self._journal.add("row", kept)

    def flush(self) -> None:
        if self._message:
            self._add(self._message)
        self._message = None

    def row(self, row: dict[str, Any]) -> None:
        """Gemini prints a message in pieces. They are joined, as a secret may lie across two."""
        if not _is_piece(row):
            self.flush()
            if row.get("type") != "stream_event":
                self._add(row)
        elif self._message is None:
            self._message = row
        else:
            self._message["content"] += row["content"]
            if len(self._message["content"]) > 32 * MAX_STRING:
                self._message["content"] = scrub_text(self._message["content"])

    def text(self, line: str) -> None:
        """A private key takes many lines, and only the first says what it is."""
        was_in_key = self._in_key
        for edge in _KEY_EDGE.findall(line):
            self._in_key = edge == "BEGIN"
        if line and self._shared == "all" and not was_in_key:
            self._journal.add("text", MASK if self._in_key else scrub_text(line, 4_000))


def capture(pipe: IO[bytes], journal: Journal, shared: Shared, *, rows: bool) -> None:
    """Returns when the pipe closes. Without `rows`, even JSON is only text."""
    reader = _Capture(journal, shared)
    for line in _lines(pipe):
        if rows and (row := _row(line)) is not None:
            reader.row(row)
        else:
            reader.text(line)
    reader.flush()
