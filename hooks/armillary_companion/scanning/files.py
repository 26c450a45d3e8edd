"""Reads one skill, agent or command, however it is encoded."""

from __future__ import annotations

import json
import os
import re
import stat
from pathlib import Path

MAX_FILE_BYTES = 1 << 20
_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
_NAME = re.compile(
    r"""^name[ \t]*[:=][ \t]*(?:"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<bare>[^\s"'>|#][^#\n]*))""",
    re.MULTILINE,
)
_LONG_STRING = re.compile(r"\"\"\".*?\"\"\"|'''.*?'''", re.DOTALL)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """With LF line ends, so that a checkout on Windows does not count as different. Raises OSError."""
    # Without O_NONBLOCK, opening a pipe would hang the sender.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise OSError("it is not a regular file")
        raw = file.read(limit)
    encoding = json.detect_encoding(raw)
    text = raw.decode(encoding, errors="replace")
    if encoding == "utf-8" and text.replace("\ufffd", "").isascii():
        text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n")


def declared_name(path: Path, text: str) -> str | None:
    """The one field that is read here: `skillOverrides` goes by it, and a host may send no text."""
    if path.suffix.lower() == ".toml":
        head = _LONG_STRING.sub("", text).partition("\n[")[0]
    else:
        head = block[1] if (block := _FRONTMATTER.match(text)) else ""
    found = _NAME.search(head)
    return (found["double"] or found["single"] or found["bare"]).strip()[:200] if found else None


def skill_overrides(settings: Path) -> dict[str, object]:
    """Raises OSError or ValueError for a file that is there and cannot be read."""
    try:
        parsed = json.loads(read_text(settings) or "{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    overrides = parsed.get("skillOverrides") if isinstance(parsed, dict) else None
    return overrides if isinstance(overrides, dict) else {}
