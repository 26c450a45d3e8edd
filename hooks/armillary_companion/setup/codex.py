"""Codex's config.toml: which hooks it trusts, and its `notify` program. Python 3.9 has no TOML reader."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from armillary_companion.setup.commands import is_orreriums, is_ours
from armillary_companion.setup.merging import Found

CONFIG = "config.toml"
_STRING = r'''"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*\''''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[][{{}}\n]", re.DOTALL)
_NOTIFY = re.compile(r"""\s*["']?notify["']?\s*=""")
_HOOK_STATE = re.compile(rf"\s*\[\s*hooks\.state\.({_STRING})\s*\]")
_HASH = re.compile(r"""\s*trusted_hash\s*=\s*["']([^"']*)""")
_DISABLED = re.compile(r"\s*enabled\s*=\s*false")


def statements_of(text: str) -> list[str]:
    """The lines, with those of one array or string kept together. Joined, they are the text."""
    statements, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and depth == 0:
            statements.append(text[start : token.end()])
            start = token.end()
    if depth:
        raise ValueError("its brackets do not match")
    return [*statements, text[start:]]


def notify_setting(text: str) -> str | None:
    for statement in statements_of(text):
        if statement.lstrip().startswith("["):
            break
        if _NOTIFY.match(statement):
            return statement
    return None


def _replaced(text: str, old: str, new: str) -> str:
    statements = statements_of(text)
    statements[statements.index(old)] = new
    return "".join(statements)


def with_notify(text: str, arguments: list[str]) -> str:
    line = f"notify = {json.dumps(arguments, ensure_ascii=False)}" + ("\r\n" if "\r\n" in text else "\n")
    old = notify_setting(text)
    if old is None:
        return line + text
    if not (is_ours(old) or is_orreriums(old)):
        raise ValueError("it has a notify program already, and Codex runs only one")
    return _replaced(text, old, line)


def without_notify(text: str) -> str:
    old = notify_setting(text) if is_ours(text) else None
    return _replaced(text, old, "") if old and is_ours(old) else text


def _trusted_hashes(text: str) -> dict[str, str | None]:
    hashes: dict[str, str | None] = {}
    key = None
    for statement in statements_of(text):
        if statement.lstrip().startswith("["):
            key = None
            if header := _HOOK_STATE.match(statement):
                with suppress(ValueError):
                    key = header[1][1:-1] if header[1].startswith("'") else json.loads(header[1])
        elif key and _DISABLED.match(statement):
            hashes[key] = None
        elif key and (found := _HASH.match(statement)):
            hashes.setdefault(key, found[1])
    return hashes


def untrusted(config: str, hooks_file: Path, hooks: list[Found]) -> list[str]:
    """The events whose hook Codex would skip: never trusted, changed since, or switched off."""
    hashes, events = _trusted_hashes(config), []
    for hook in hooks:
        event = re.sub(r"(?<=.)(?=[A-Z])", "_", hook.event).lower()
        identity = {"event_name": event, "hooks": [{"async": False, **hook.entry}]}
        canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        files = (hooks_file, hooks_file.resolve(), hooks_file.parent.resolve() / hooks_file.name)
        stored = [hashes.get(f"{file}:{event}:{hook.group}:{hook.number}") for file in files]
        if f"sha256:{hashlib.sha256(canonical.encode(errors='replace')).hexdigest()}" not in stored:
            events.append(hook.event)
    return events
