"""Orrerium's `config.json` as our settings."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from armillary.infra.errors import InvalidInputError
from armillary.infra.settings import PREFIX, load_settings

_SETTINGS = {
    "vaultPath": "vault",
    "host": "host",
    "port": "port",
    "excludeDirs": "exclude_dirs",
    "applicationTags": "application_tags",
    "folderTypes": "folder_types",
    "ai.provider": "ai_provider",
    "ai.model": "ai_model",
    "ai.baseUrl": "ai_base_url",
    "ai.cliCommand": "ai_command",
    "ai.timeoutMs": "ai_timeout_seconds",
    "ai.maxContextTokens": "ai_context_tokens",
}
_INSTEAD = {
    "ai.keyEnv": "put the key in the provider's usual variable, such as ANTHROPIC_API_KEY",
    "ai.apiUrl": f"give the API's base in {PREFIX}AI_BASE_URL",
    "claudeScan": "each host's companion scans its own skills and agents",
}


@dataclass
class Translation:
    lines: list[str] = field(default_factory=list)
    """For `.env` or a shell."""
    left: list[str] = field(default_factory=list)
    """The keys that have no line, and why."""


def _value(key: str, value: Any, install: Path) -> str:
    match key, value:
        case "vaultPath", str() if not (value.startswith(("/", "~")) or PureWindowsPath(value).is_absolute()):
            return str(install / value)
        case "ai.provider", "api":
            return "anthropic"
        case "ai.timeoutMs", int() | float() if 0 < value < 10**12:
            return f"{value / 1000:g}"
        case _, list():
            return ",".join(map(str, value))
        case _, dict():
            return ",".join(f"{name}={each}" for name, each in value.items())
    return str(value)


def translate(config: dict[str, Any], install: Path) -> Translation:
    flat = dict(config)
    if isinstance(flat.get("ai"), dict):
        flat |= {f"ai.{key}": value for key, value in flat.pop("ai").items()}
    found = Translation()
    for key, value in flat.items():
        if value is None:
            continue
        if key not in _SETTINGS:
            found.left.append(f"{key!r}: {_INSTEAD.get(key, 'there is no such setting')}")
            continue
        name, text = _SETTINGS[key], _value(key, value, install)
        if not text or not text.isprintable():
            found.left.append(f"{key!r}: it is empty or not plain text, so the default stands")
            continue
        try:
            load_settings(**{name: text})
        except InvalidInputError as error:
            found.left.append(f"{key!r}: {str(error).partition(' is not valid: ')[2].rstrip('.')}")
        else:
            found.lines.append(f"{PREFIX}{name.upper()}={shlex.quote(text)}")
    return found
