"""Turns one file into the facts that the graph is built from. Nothing here depends on another file."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import JsonValue

from armillary.domain.vault import logseq
from armillary.domain.vault.decoding import Decoded, nfc
from armillary.domain.vault.extraction import (
    MAX_LINKS,
    Extraction,
    LinkKind,
    excerpt_around,
    extract_body,
    extract_property,
)
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import Document, salvage_identity, split_frontmatter, texts
from armillary.domain.vault.markdown import MAX_PATH_BYTES, Target, wiki_destination
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.render.comments import without_comments
from armillary.domain.vault.resolver import NameKind, file_keys, name_key, path_key
from armillary.domain.vault.tags import MAX_TAG_LENGTH, normal_tag, property_tags

SKILLS_FOLDER = ".claude/skills"
MAX_TAGS = 1_000
MAX_LABEL = 200
MAX_DESCRIPTION = 1_000

_SKILL = re.compile(r"\.claude/skills/([^/]+)/SKILL\.md")
_NAMED_SKILL = re.compile(r"skills/([^/\s]{1,200}+)/SKILL\.md")
_NAMED_NOTE = re.compile(r"(?<![\w./\[(-])([\w][\w./-]{0,199}?\.md)(?![\w-])")
_CONFLICT = re.compile(r"\.sync-conflict-|\([^()]*conflicted copy[^()]*\)", re.IGNORECASE)


class Link(NamedTuple):
    target: Target
    kind: LinkKind
    times: int


class Facts(NamedTuple):
    """What the index keeps in memory about a note."""

    keys: tuple[str, ...]
    title: str
    links: tuple[Link, ...] = ()
    tags: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    name: str | None = None
    type: str | None = None
    description: str | None = None
    updated: str | None = None
    status: str | None = None
    dir: str | None = None


@dataclass(frozen=True, slots=True)
class ParsedNote:
    facts: Facts
    properties: dict[str, JsonValue] = field(default_factory=dict)
    excerpts: list[list[str]] = field(default_factory=list)
    """For each of `facts.links`."""
    aliases: list[str] = field(default_factory=list)
    dirs: list[str] = field(default_factory=list)
    repos: list[str] = field(default_factory=list)


def skill_folder(path: str) -> str | None:
    """The folder name of a skill's file, or None for any other path."""
    match = _SKILL.fullmatch(path) if path[0] == "." else None
    return match[1] if match else None


def stem_of(path: str) -> str:
    return path[path.rfind("/") + 1 : -3]


def split_note(text: str, flavour: Flavour) -> Document:
    """A note's properties, in YAML or as Logseq writes them, and its body."""
    document = split_frontmatter(text)
    return logseq.split_properties(document) if flavour.logseq else document


def attachment_keys(path: str, flavour: Flavour) -> tuple[str, ...]:
    is_page = flavour.logseq and path.lower().endswith(".org")
    return (*file_keys(path), *(_keys("page", logseq.page_names(path, flavour)) if is_page else ()))


def parse_note(path: str, content: Decoded, flavour: Flavour) -> ParsedNote:
    if in_memory(path):
        flavour = Flavour()
    document = split_note(content.text, flavour)
    properties = {key.lower(): value for key, value in document.properties.items()}
    if document.warning and not properties:
        properties = salvage_identity(document.block)
    found = _extract(path, document, flavour)
    declared = property_tags(properties.get("tags")) + property_tags(properties.get("tag"))
    tags = list(dict.fromkeys(normal_tag(t) for t in declared + found.tags if 0 < len(t) <= MAX_TAG_LENGTH))
    aliases = [_unlinked(text) for key in ("aliases", "alias") for text in _listed(properties.get(key))]
    name, title = _label(properties.get("name")), _label(properties.get("title"))
    metadata = properties.get("metadata")
    nested_type = _type(metadata.get("type")) if isinstance(metadata, dict) else None
    conflict = _CONFLICT.search(path.rpartition("/")[2]) is not None
    # Only the vault's notes say which project a folder or a repo is.
    dirs, repos = ([] if in_memory(path) else texts(properties.get(key)) for key in ("dir", "repo"))
    warnings = (
        content.warning,
        document.warning,
        conflict and "it is a sync conflict copy; merge it into the original and delete it",
        found.overflowed and f"only its first {MAX_LINKS:,} different links are indexed",
        len(tags) > MAX_TAGS and f"only its first {MAX_TAGS:,} tags are indexed",
    )
    # A conflict copy repeats the original's names and block ids, and must not answer to them.
    keys = file_keys(path) if conflict else _note_keys(path, document, name, title, aliases, flavour)
    facts = Facts(
        keys=tuple(dict.fromkeys(keys)),
        title=stem_of(path) if conflict else _title(path, title, name, found.heading, flavour),
        links=tuple(Link(target, kind, seen.count) for (target, kind), seen in found.links.items()),
        tags=tuple(tags[:MAX_TAGS]),
        warnings=tuple(warning for warning in warnings if warning),
        name=name,
        type=_type(properties.get("type")) or nested_type,
        description=_label(properties.get("description"), MAX_DESCRIPTION),
        updated=_label(properties.get("updated")),
        status=(status := _label(properties.get("status"))) and _unlinked(status),
        dir=dirs[0][:MAX_DESCRIPTION] if dirs else None,
    )
    excerpts = [seen.excerpts for seen in found.links.values()]
    return ParsedNote(facts, document.properties, excerpts, aliases, dirs, repos)


def _extract(path: str, document: Document, flavour: Flavour) -> Extraction:
    found = Extraction()
    for key, value in document.properties.items():
        # YAML tags in a Logseq folder were written for Obsidian, where a tag is no link.
        if flavour.logseq and key.lower() == "tags" and f"{key}::" in document.block:
            for page in filter(None, map(wiki_destination, property_tags(value))):
                found.add(Target(page.target.text, "tag"), "frontmatter", f"tags: {page.target.text}")
        elif not (flavour.logseq and key.lower() in ("alias", "title")):
            extract_property(key, value, flavour, found)
    extract_body(document.body, flavour, found)
    if found.heading and "%%" in found.heading:
        extract_body(without_comments(document.body), flavour, shown := Extraction())
        found.heading = shown.heading
    body = document.body
    if skill_folder(path):
        mentions = [(match[1], match) for match in _NAMED_NOTE.finditer(body)]
    elif "/" not in path:
        mentions = [(f"/{SKILLS_FOLDER}/{m[1]}/SKILL.md", m) for m in _NAMED_SKILL.finditer(body)]
    else:
        mentions = []
    for text, match in mentions:
        found.add(Target(nfc(text), "mention"), "body", excerpt_around(body, *match.span()))
    return found


def _note_keys(
    path: str, document: Document, name: str | None, title: str | None, aliases: list[str], flavour: Flavour
) -> list[str]:
    if folder := skill_folder(path):
        return [path_key(path), *_keys("skill", [folder, name or folder])]
    keys = file_keys(path) + _keys("memory", [name] if name else [])
    if flavour.logseq:
        names = logseq.page_names(path, flavour)
        is_journal = path.lower().startswith("journals/")
        keys += _keys("page", names if not title else [title, *names] if is_journal else [title])
        keys += _keys("alias", aliases)
        keys += _keys("block", logseq.BLOCK_ID.findall(document.block + document.body))
    return keys


def _keys(kind: NameKind, names: list[str]) -> list[str]:
    return [name_key(kind, name) for name in names[:MAX_LINKS] if len(name.encode()) <= MAX_PATH_BYTES]


def _title(path: str, title: str | None, name: str | None, heading: str | None, flavour: Flavour) -> str:
    if folder := skill_folder(path):
        return name or folder
    if title and not _is_placeholder(title):
        return title
    if flavour.logseq:
        return logseq.page_names(path, flavour)[0] or stem_of(path)
    # In Obsidian the file's name is the title that its owner sees.
    if heading and not flavour.obsidian and not _is_placeholder(heading):
        return heading[:MAX_LABEL]
    return stem_of(path)


def _is_placeholder(text: str) -> bool:
    return "{{" in text or "<%" in text


def _label(value: JsonValue, limit: int = MAX_LABEL) -> str | None:
    found = texts(value)
    return nfc(" ".join(found[0][:limit].split())) if found else None


def _listed(value: JsonValue) -> list[str]:
    return texts(list(value.split(",")) if isinstance(value, str) else value)


def _unlinked(text: str) -> str:
    """The name in a value such as `[[Book]]`, or the first of several."""
    if text.startswith(("[[", "#[[")) and (link := wiki_destination(text.lstrip("#[").partition("]]")[0])):
        return link.target.text or text
    return text


def _type(value: JsonValue) -> str | None:
    label = _label(value)
    return None if not label or _is_placeholder(label) else _unlinked(label).lstrip("#") or None
