"""A note's properties as inline HTML. They are plain text, apart from the links that the index counts."""

import json
import re

from pydantic import JsonValue

from armillary.domain.vault.extraction import is_linking_value
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.render.elements import Element
from armillary.domain.vault.render.parsed import parse
from armillary.domain.vault.tags import property_tags

_WEB_ADDRESS = re.compile(r"https?://\S+")


def property_values(name: str, value: JsonValue, flavour: Flavour) -> list[list[Element]]:
    """The inline content of each value."""
    if name.lower() in ("tags", "tag") and (tags := property_tags(value)) and not _has_links(value, flavour):
        return [[Element("tag", f"#{tag}")] for tag in tags]
    if isinstance(value, dict):
        return [_entry(key, item, flavour) for key, item in value.items()]
    values = value if isinstance(value, list) else [value]
    return [_content(item, flavour) for item in values if item is not None and item != ""]


def _has_links(value: JsonValue, flavour: Flavour) -> bool:
    values = value if isinstance(value, list) else [value]
    return not flavour.logseq and any(isinstance(v, str) and is_linking_value(v, flavour) for v in values)


def _entry(key: str, value: JsonValue, flavour: Flavour) -> list[Element]:
    return [Element("literal", f"{key}: "), *_content(value, flavour)]


def _content(value: JsonValue, flavour: Flavour) -> list[Element]:
    if isinstance(value, dict | list):
        if isinstance(value, dict):
            items = [_entry(key, item, flavour) for key, item in value.items()]
        else:
            items = [_content(item, flavour) for item in value]
        return [element for item in items for element in (Element("literal", ", "), *item)][1:]
    if not isinstance(value, str):
        return [] if value is None else [Element("literal", json.dumps(value))]
    if _WEB_ADDRESS.fullmatch(value):
        return [Element("link", value, [Element("literal", value)])]
    if is_linking_value(value, flavour):
        parsed = parse(value.strip(), flavour)
        blocks = parsed.root.children
        if len(blocks) == 1 and blocks[0].kind == "paragraph" and not parsed.footnotes:
            return blocks[0].children
    return [Element("literal", value)]
