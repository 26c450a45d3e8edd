"""One server's table in Codex's config.toml, edited as text so that every other byte stays."""

from __future__ import annotations

import json
import re
import sys
from typing import Any, NamedTuple

from armillary_companion.setup.codex import statements_of

_SERVERS = "mcp_servers"
_PART = r"""[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_KEY = rf"(?:{_PART})(?:[ \t]*\.[ \t]*(?:{_PART}))*"
_HEADER = re.compile(rf"\s*\[\[?[ \t]*({_KEY})[ \t]*\]\]?\s*(?:#.*)?", re.DOTALL)
_SETTING = re.compile(rf"\s*({_KEY})[ \t]*=[ \t]*[^\s#]")


class _Line(NamedTuple):
    text: str
    table: tuple[str, ...]
    key: tuple[str, ...] | None
    """Empty for the table's header, and None for a comment or a blank line."""

    @property
    def place(self) -> tuple[str, ...]:
        return self.table + (self.key or ())


def _parts(key: str) -> tuple[str, ...]:
    return tuple(part.strip("\"'") for part in re.findall(_PART, key))


def _check(text: str) -> str:
    """In full where this Python can. Codex would not start with a file that is not TOML."""
    if sys.version_info >= (3, 11):
        import tomllib

        tomllib.loads(text)
    return text


def _lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    table: tuple[str, ...] = ()
    for statement in filter(None, statements_of(text)):
        key: tuple[str, ...] | None = None
        if header := _HEADER.fullmatch(statement):
            table, key = _parts(header[1]), ()
        elif setting := _SETTING.match(statement):
            key = _parts(setting[1])
        elif statement.strip() and not statement.lstrip().startswith("#"):
            raise ValueError(f"`{statement.strip()[:40]}` is not TOML")
        lines.append(_Line(statement, table, key))
    return lines


def _is_of(line: _Line, name: str) -> bool:
    return line.key is not None and line.place[:2] == (_SERVERS, name)


def written(text: str, name: str) -> str | None:
    """The lines that define the server, if any do."""
    return "".join(line.text for line in _lines(text) if _is_of(line, name)) or None


def with_server(text: str, name: str, entry: dict[str, Any]) -> str:
    lines, table, newline = _lines(_check(text)), (_SERVERS, name), "\r\n" if "\r\n" in text else "\n"
    wanted = {key: f"{key} = {json.dumps(value, ensure_ascii=False)}{newline}" for key, value in entry.items()}
    if any(line.key and line.place == (_SERVERS,) for line in lines):
        raise ValueError(f"its `{_SERVERS}` is written on one line, which leaves no place for another")
    if not any(_is_of(line, name) for line in lines):
        gap = "" if not text else newline if text.endswith("\n") else newline * 2
        return _check(f"{text}{gap}[{_SERVERS}.{name}]{newline}{''.join(wanted.values())}")
    own = {line.key[0]: line.text for line in lines if line.table == table and line.key}
    if not wanted.keys() <= own.keys():
        raise ValueError(f"its server `{name}` is not a table with a command and args")

    def is_stale(line: _Line) -> bool:
        key = line.key[0] if line.table == table and line.key else ""
        return key in wanted and _strings(line.text) != _strings(wanted[key])

    return _check("".join(wanted[line.place[2]] if is_stale(line) else line.text for line in lines))


def _strings(setting: str) -> list[str]:
    """Its values, however Codex has since laid them out or quoted them."""
    found = re.findall(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*""", setting.partition("=")[2])
    return [text[1:-1] if text[0] == "'" else json.loads(text) for text in found if text[0] != "#"]


def without_server(text: str, name: str) -> str:
    """With the blank line before each of its tables. Comments stay."""
    kept: list[_Line] = []
    for line in _lines(text):
        if not _is_of(line, name):
            kept.append(line)
        elif line.key == () and kept and not kept[-1].text.strip():
            kept.pop()
    return "".join(line.text for line in kept)
