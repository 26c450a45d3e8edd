"""One note, cut down to what a guest may know of it.

Words, tags and attachments are read off the rendered page, so what a reader cannot see, such as a comment,
cannot be found or fetched either.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from armillary.domain.search.words import count_terms, name_terms
from armillary.domain.shares.markup import Contents, contents_of
from armillary.domain.vault.decoding import Decoded, digest_of
from armillary.domain.vault.edges import Weight
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.parsing import Facts, parse_note, split_note
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.render.library import Found, Library, Page
from armillary.domain.vault.render.notes import render_note, render_properties
from armillary.domain.vault.render.parsed import as_shown
from armillary.domain.vault.tags import normal_tag, property_tags

SHOWN_PROPERTIES = ("description", "status", "author", "date", "created", "updated")
"""Besides the title, the type and the tags. Any other may be a note to self, or a path on the owner's machine."""
_STRAY_FRONTMATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n[\w-]+[ \t]*[:=].*?\n\1[ \t]*(?:\n|\Z)", re.DOTALL)
"""TOML, or YAML after a blank line, which the reader shows as text."""

Resolve = Callable[[Collection[Target]], Mapping[Target, Found]]
"""Leaves out what a guest may not have."""


@dataclass(frozen=True, slots=True)
class Leaf:
    page: Page
    facts: Facts
    """Only its title and the labels that a node shows."""
    properties: dict[str, list[str]]
    found: dict[Target, Found]
    links: dict[str, Weight]
    contents: Contents
    terms: Counter[str]
    names: frozenset[str]
    """The terms of its title and tags."""
    version: str
    """Changes only when something that a guest can see does."""


def make_leaf(path: str, text: str, flavour: Flavour, resolve: Resolve) -> Leaf:
    """`text` is the whole file, with its links to private notes masked."""
    document = split_note(text, Flavour() if in_memory(path) else flavour)
    stray = None if document.block else _STRAY_FRONTMATTER.match(document.body)
    body = document.body[stray.end() if stray else 0 :]
    # The index counts the links and tags in comments.
    visible_text = text.removesuffix(document.body) + as_shown(body, flavour)
    facts = parse_note(path, Decoded(visible_text), flavour).facts
    page = Page(path, facts.title, body)

    found = dict(resolve({link.target for link in facts.links}))
    asked = {link.target for link in facts.links}

    def remembering(_source: str, targets: Collection[Target]) -> Mapping[Target, Found]:
        found.update(resolve(set(targets) - asked))
        asked.update(targets)
        return found

    # Embeds are left as links here: each note answers for its own words and attachments.
    library = Library(flavour, remembering, lambda _path: None)
    given = {name.lower(): value for name, value in document.properties.items()}
    properties = render_properties(path, {name: given[name] for name in SHOWN_PROPERTIES if name in given}, library)
    html = "".join(f"<p>{value}</p>" for values in properties.values() for value in values) + render_note(page, library)
    contents = contents_of(html)

    links: dict[str, Weight] = {}
    for link in facts.links:
        if (end := found.get(link.target)) and end.kind == "note" and end.name != path:
            links[end.name] = Weight(link.kind, link.times).plus(links.get(end.name))
    visible = set(
        map(normal_tag, [*property_tags(given.get("tags")), *property_tags(given.get("tag")), *contents.tags])
    )
    tags = tuple(tag for tag in facts.tags if tag in visible)
    description = " ".join(contents_of(" ".join(properties.get("description", ()))).lines)
    shown = Facts((), facts.title, tags=tags, type=facts.type, description=description or None)
    return Leaf(
        page,
        shown,
        properties,
        found,
        links,
        contents,
        count_terms("\n".join(contents.lines)),
        frozenset(name_terms(" ".join((facts.title, *tags)))),
        digest_of(repr((shown, links, html)).encode()),
    )
