"""Which program a vault was made for, and what that program's own settings hide."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic_core import SchemaError, SchemaValidator, core_schema

from armillary.domain.vault.decoding import decode, fold, read_bytes

LOGSEQ_CONFIG = "logseq/config.edn"
OBSIDIAN_CONFIG = ".obsidian/app.json"
MARKERS = frozenset({"logseq", LOGSEQ_CONFIG, ".obsidian", OBSIDIAN_CONFIG, ".foam", ".vscode/foam.json"})
"""A change to one of these paths may change the flavour."""

DEFAULT_JOURNAL_TITLE = "MMM do, yyyy"
_LOGSEQ_COPIES = ("logseq/bak", "logseq/version-files")
_EDN_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|;[^\n]*|[\[\]{}()]|[^\s,\[\]{}()";]+')


@dataclass(frozen=True, slots=True)
class Flavour:
    """A vault may be of several kinds at once. With none, it is plain markdown."""

    obsidian: bool = False
    logseq: bool = False
    foam: bool = False
    excluded: tuple[str, ...] = ()
    """Obsidian's "Excluded files": left off the graph, but still link targets."""
    hidden: tuple[str, ...] = ()
    """Folded paths that Logseq skips altogether."""
    dotted_namespaces: bool = False
    journal_title: str = DEFAULT_JOURNAL_TITLE
    memory_at: str = ""
    """Where the memory folder lies in the vault, if it does. An editor links to its files by that path."""

    def excludes(self, path: str) -> bool:
        return bool(self.excluded) and any(_matches(pattern, path) for pattern in self.excluded)

    def hides(self, path: str) -> bool:
        return any(f"{fold(path)}/".startswith(f"{prefix}/") for prefix in self.hidden)


def detect_flavour(root: Path) -> Flavour:
    obsidian = _exists(root / ".obsidian")
    foam = not obsidian and (_exists(root / ".foam") or _exists(root / ".vscode/foam.json"))
    excluded = _excluded_files(_read(root, OBSIDIAN_CONFIG) or "")
    config = _read(root, LOGSEQ_CONFIG)
    if config is None:
        return Flavour(obsidian, False, foam, excluded)
    tokens = [token for token in _EDN_TOKEN.findall(config) if not token.startswith(";")]
    hidden = (fold(path).strip("/") for path in _edn_value(tokens, ":hidden"))
    titles = _edn_value(tokens, ":journal/page-title-format") or _edn_value(tokens, ":date-formatter")
    return Flavour(
        obsidian,
        True,
        foam,
        excluded,
        hidden=(*_LOGSEQ_COPIES, *filter(None, hidden)),
        dotted_namespaces=_edn_value(tokens, ":file/name-format") != [":triple-lowbar"],
        journal_title=titles[0][:60] if titles else DEFAULT_JOURNAL_TITLE,
    )


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _read(root: Path, path: str) -> str | None:
    try:
        return decode(read_bytes(root, path)).text
    except OSError:
        return None


def _edn_value(tokens: list[str], key: str) -> list[str]:
    """The keyword or string after `key`, or the items of the vector after it."""
    rest = tokens[tokens.index(key) + 1 :] if key in tokens else []
    items = rest[1 : rest.index("]")] if rest[:1] == ["["] and "]" in rest else rest[:1]
    return [item.strip('"') for item in items]


def _excluded_files(config: str) -> tuple[str, ...]:
    try:
        filters = json.loads(config)["userIgnoreFilters"]
        return tuple(item for item in filters if isinstance(item, str) and item.isprintable() and item.strip())
    except (ValueError, KeyError, TypeError, RecursionError):
        return ()


def _matches(pattern: str, path: str) -> bool:
    if len(pattern) > 2 and pattern[0] == pattern[-1] == "/":
        expression = _compile(pattern[1:-1])
        return expression is not None and expression.isinstance_python(path)
    return fold(path).startswith(fold(pattern))


@lru_cache(maxsize=256)
def _compile(expression: str) -> SchemaValidator | None:
    # Pydantic's engine runs in linear time; with `re`, one bad pattern could hang the indexer.
    try:
        return SchemaValidator(core_schema.str_schema(pattern=f"(?i){expression}", regex_engine="rust-regex"))
    except SchemaError:
        return None
