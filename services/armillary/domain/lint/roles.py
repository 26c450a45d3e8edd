"""What a note is for, as far as its path says. A template or a diary entry is not expected to behave like the rest."""

import re

from armillary.domain.vault.decoding import fold
from armillary.domain.vault.resolver import MEMORY_INDEX, file_key

_TEMPLATES = re.compile(r"(?:^|/)[\W\d_]*(?:templates?|templater|vorlagen|plantillas|modèles|模板|模版|テンプレート)/")
_JOURNALS = re.compile(r"(?:^|/)[\W\d_]*(?:journals?|diary|(?:dai|week|month)ly(?:[ _-]notes?)?|日记|日記)/")
_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = re.compile(
    rf"{_YEAR}(?:[-_./ 年]?(?:[wq]\d\d?|\d\d?(?:[-_./ 月]?\d\d?日?)?月?))?年?(?:,? \(?[a-z]+day\)?)?"
    rf"|\d\d?[-_.]\d\d?[-_.]{_YEAR}|{_MONTH} \d\d?(?:st|nd|rd|th)?, {_YEAR}"
)
_INDEX_NAMES = frozenset(
    {"index", "readme", "home", "homepage", "start here", "contents", "summary", "moc", "首页", "主页", "目录"}
)
_STANDING = frozenset(
    {"agents", "changelog", "claude", "code_of_conduct", "contributing", "gemini", "license", "security", "skill"}
)
_ORDERING = re.compile(r"^[\W\d_]+")


def in_templates(path: str) -> bool:
    return _TEMPLATES.search(fold(path)) is not None


def is_date(name: str) -> bool:
    return _DATE.fullmatch(fold(name)) is not None


def is_journal(path: str) -> bool:
    return is_date(file_key(path)) or _JOURNALS.search(fold(path)) is not None


def is_placeholder(text: str) -> bool:
    return "{{" in text or "<%" in text or "${" in text


def is_index(path: str, *, logseq: bool) -> bool:
    """Any `MEMORY.md`, Logseq's contents, and a note at the top named like `index`, `README` or `00 Home`."""
    if path.rpartition("/")[2] == MEMORY_INDEX or (logseq and fold(path) == "pages/contents.md"):
        return True
    return "/" not in path and _ORDERING.sub("", file_key(path)) in _INDEX_NAMES


def is_found_by_name(path: str) -> bool:
    """Tools and people look for these by name, in any folder. They need no link, and may have twins."""
    name = file_key(path)
    return name in _STANDING or name in ("index", "_index", "readme", "memory") or fold(path) == "inbox.md"
