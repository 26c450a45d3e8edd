"""Which notes may never reach an agent, a model provider or a guest. Where it is unclear, a note is private."""

import posixpath
import re
from collections.abc import Iterable

from pydantic import JsonValue

from armillary.domain.vault.decoding import fold
from armillary.domain.vault.frontmatter import split_frontmatter
from armillary.domain.vault.logseq import split_properties
from armillary.domain.vault.places import as_in_vault

_NEGATIVE = ("false", "no", "off", "0", "")
_NEAR_FRONTMATTER = re.compile(r"\s*+(---|\+\+\+)(?P<block>.*?)(?:^\1|\Z)", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"""^[\s{]*+["']?private["']?[ \t]*[:=]""", re.IGNORECASE | re.MULTILINE)


def in_private_folder(path: str, folders: Iterable[str]) -> bool:
    """Folders are paths from the vault's root, compared without regard to case."""
    prefixes = (posixpath.normpath("/" + fold(folder).replace("\\", "/").lstrip("/")).rstrip("/") for folder in folders)
    spellings = {f"/{fold(path)}", f"/{fold(as_in_vault(path))}"}
    return any(spelling.startswith(f"{prefix}/") for prefix in prefixes for spelling in spellings)


def is_private(path: str, text: str, folders: Iterable[str]) -> bool:
    """`text` is the whole file."""
    if in_private_folder(path, folders):
        return True
    # YAML can spell the key with escapes.
    if "private" not in text.lower() and "\\" not in text:
        return False
    document = split_frontmatter(text)
    if document.warning and "private" in document.block.lower():
        return True
    # Frontmatter that is never closed, follows a blank line or is TOML, and so was taken for text.
    if not document.block and (near := _NEAR_FRONTMATTER.match(text)):
        return any(_KEY.match(line) for line in near["block"].split("\n"))
    properties = (*document.properties.items(), *split_properties(document).properties.items())
    return any(key.strip().lower() == "private" and not _is_negative(value) for key, value in properties)


def _is_negative(value: JsonValue) -> bool:
    return value is None or str(value).strip().lower() in _NEGATIVE
