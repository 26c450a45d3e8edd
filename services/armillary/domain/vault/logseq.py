"""What Logseq does differently: page names, `key:: value` properties and outlines."""

import re
from datetime import date
from urllib.parse import unquote

from pydantic import JsonValue

from armillary.domain.vault.flavour import DEFAULT_JOURNAL_TITLE, Flavour
from armillary.domain.vault.frontmatter import MAX_CHARACTERS, Document

_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
BLOCK_REFERENCE = re.compile(rf"\(\(({_UUID})\)\)")
BLOCK_ID = re.compile(rf"^[ \t]*+(?:- )?id:: ({_UUID})[ \t]*$", re.MULTILINE)

_PROPERTY = re.compile(r"[ \t]*+(- )?([\w./-]++)::(?: (.*))?(?:\n|\Z)")
_BOOKKEEPING = re.compile(r"(?:collapsed|heading|created-at|updated-at|background-color|logseq\.[\w.-]+):: ")
_LIST_ITEM = re.compile(r"(?:\[\[[^\[\]]*+\]\]|[^,，])++")
_LISTS = ("alias", "tags")
_JOURNAL = re.compile(r"journals/(?:.*/)?(\d{4})[_-]?(\d\d)[_-]?(\d\d)\.\w+", re.IGNORECASE)
_DATE_FIELD = re.compile(r"yyyy|M{1,4}|do|dd?|E{1,4}")
_FENCES = ("```", "~~~")
_MAX_DEPTH = 40


def split_properties(document: Document) -> Document:
    """Moves the `key:: value` lines that open a page from its body to its properties."""
    body = document.body.lstrip("\n")
    found: dict[str, JsonValue] = {}
    end = 0
    while end < MAX_CHARACTERS and (line := _PROPERTY.match(body, end)) and not (line[1] and end):
        key, value = line[2], (line[3] or "").strip()
        if key.lower() in _LISTS:
            found[key] = [item.strip() for item in _LIST_ITEM.findall(value) if item.strip()]
        else:
            found[key] = {"true": True, "false": False}.get(value, value)
        end = line.end()
    if not found:
        return document
    return Document(body[end:], document.properties | found, document.block + body[:end], document.warning)


def page_names(path: str, flavour: Flavour) -> list[str]:
    """The names that a file's own name gives its page. The first is its title."""
    if journal := _JOURNAL.fullmatch(path):
        try:
            day = date(*map(int, journal.groups()))
        except ValueError:
            pass
        else:
            return [_format(day, f) for f in (flavour.journal_title, DEFAULT_JOURNAL_TITLE, "yyyy-MM-dd")]
    stem = path.rpartition("/")[2].rpartition(".")[0]
    name = unquote(stem.replace("___", "/")).replace("\0", "")
    return [name, name.replace(".", "/")] if flavour.dotted_namespaces and "." in name else [name]


def _format(day: date, pattern: str) -> str:
    ordinal = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    fields = {
        "yyyy": f"{day.year}",
        "MMMM": f"{day:%B}",
        "MMM": f"{day:%b}",
        "MM": f"{day:%m}",
        "M": f"{day.month}",
        "do": f"{day.day}{ordinal}",
        "dd": f"{day:%d}",
        "d": f"{day.day}",
        "EEEE": f"{day:%A}",
    }
    return _DATE_FIELD.sub(lambda field: fields.get(field[0], f"{day:%a}"), pattern)


def outline_as_markdown(body: str) -> str:
    """Indents an outline as CommonMark nests lists, which would otherwise take deep blocks for code."""
    lines: list[str] = []
    open_blocks: list[int] = []
    fence = ""
    for line in body.split("\n"):
        text = line.lstrip(" \t")
        indent = len(line[: len(line) - len(text)].expandtabs(4))
        bullet = text.startswith("- ") or text == "-"
        # A fence left open ends with its block.
        leaves_block = open_blocks and ((bullet and indent <= open_blocks[-1]) or (text and not indent))
        if fence and (text.startswith(fence) or not leaves_block):
            own = max(0, indent - (open_blocks[-1] + 2 if open_blocks else 0))
            fence = "" if text.startswith(fence) else fence
            lines.append("  " * len(open_blocks) + " " * (own if fence else 0) + text)
            continue
        if bullet:
            while open_blocks and (open_blocks[-1] >= indent or len(open_blocks) >= _MAX_DEPTH):
                open_blocks.pop()
            lines.append("  " * len(open_blocks) + text)
            open_blocks.append(indent)
            text = text[2:].lstrip()
        elif _BOOKKEEPING.match(text):
            continue
        else:
            if text and not indent:
                open_blocks.clear()
            lines.append("  " * len(open_blocks) + text)
        fence = text[:3] if text.startswith(_FENCES) and text[:3] not in text.lstrip("`~") else ""
    return "\n".join(lines)
