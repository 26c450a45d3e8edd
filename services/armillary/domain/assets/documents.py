"""An asset's file as properties and a body, whether it is markdown or TOML."""

import json
import tomllib

from armillary.domain.vault.frontmatter import Document, split_frontmatter, texts
from armillary.domain.vault.parsing import MAX_DESCRIPTION
from armillary_companion.scrubbing import storable

_BODY_KEYS = ("prompt", "developer_instructions")
"""Where Gemini's commands and Codex's agents keep their text."""


def _split_toml(text: str) -> Document:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        return Document("", {}, text, f"it is not valid TOML: {error}")
    body = next((table.pop(key) for key in _BODY_KEYS if isinstance(table.get(key), str)), "")
    # Dates, infinities and nested tables are shown as text: JSON has no place for the first two.
    return Document(
        body, {key: value if isinstance(value, str | bool) else _shown(value) for key, value in table.items()}
    )


def _shown(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, RecursionError):
        return "(too large to show)"


def is_toml(path: str) -> bool:
    return path.lower().endswith(".toml")


def split_asset(path: str, text: str) -> Document:
    """Never fails."""
    return _split_toml(text) if is_toml(path) else split_frontmatter(text)


def description_of(path: str, text: str) -> str | None:
    document = split_asset(path, text)
    found = texts(document.properties.get("description"))
    if not document.properties:
        # Agents read frontmatter more loosely than YAML does, so `description: Use when: ...` is common.
        found = [line.partition(":")[2] for line in document.block.splitlines() if line.startswith("description:")]
    return storable(" ".join(found[0].split())[:MAX_DESCRIPTION]) or None if found else None
