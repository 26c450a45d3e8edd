"""The HTML of links, images and players."""

import posixpath
import re
from html import escape

from armillary.domain.vault.media import UNKNOWN_TYPE, content_type, playable_type
from armillary.domain.vault.render.elements import Element, plain_text
from armillary.domain.vault.render.library import Found
from armillary.domain.vault.render.urls import attachment_url, ghost_url, is_safe_external, note_url, tag_url

_SIZE = re.compile(r"(?:^|\|)\s*+(\d{1,5})(?:x(\d{1,5}))?$")


def open_tag(tag: str, attributes: dict[str, str]) -> str:
    return f"<{tag}" + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items()) + ">"


def names_a_file(name: str) -> bool:
    """Whether a name that leads nowhere was meant for an attachment, and not for a note."""
    return content_type(name) != UNKNOWN_TYPE


def media_tag(path: str) -> str | None:
    kind = playable_type(path)
    return kind.partition("/")[0].replace("image", "img") if kind else None


def link_attributes(found: Found, anchor: str = "") -> dict[str, str]:
    if found.kind == "note":
        return {"class": "wikilink", "href": note_url(found.name, anchor)}
    if found.kind == "ghost":
        return {"class": "wikilink unresolved", "href": ghost_url(found.name)}
    return {"class": "attachment", "href": attachment_url(found.name), "target": "_blank", "rel": "noopener noreferrer"}


def external_attributes(url: str) -> dict[str, str] | None:
    """None for an address that is not safe to follow."""
    url = f"https:{url}" if url.startswith("//") else url
    if not is_safe_external(url):
        return None
    return {"class": "external", "href": url, "target": "_blank", "rel": "noopener noreferrer"}


def tag_html(name: str) -> str:
    return open_tag("a", {"class": "tag", "href": tag_url(name)}) + f"#{escape(name)}</a>"


def missing_html(label_html: str) -> str:
    return f'<span class="missing">{label_html}</span>'


def label_and_size(embed: Element) -> tuple[str, dict[str, str]]:
    """Reads `alt|240` and `alt|240x160`."""
    label = "".join(plain_text(child) if child.children else child.text for child in embed.children).strip()
    size = _SIZE.search(label)
    if not size:
        return label, embed.attributes
    given = {"width": size[1], "height": size[2]} if size[2] else {"width": size[1]}
    return label[: size.start()].strip(), embed.attributes | given


def media_html(tag: str, path: str, embed: Element) -> str:
    label, size = label_and_size(embed)
    source = {"src": attachment_url(path)}
    if tag == "img":
        return open_tag(tag, source | {"alt": label or posixpath.basename(path), **size, "loading": "lazy"})
    return open_tag(tag, source | {"controls": "", "preload": "metadata", **size}) + f"</{tag}>"


def remote_image_html(embed: Element, *, linked: bool) -> str:
    """A link in its place: fetching it would tell a third party that the note was opened."""
    label = label_and_size(embed)[0]
    attributes = external_attributes(embed.text)
    if not attributes:
        return missing_html(escape(label or "image"))
    text = escape(label or _short_address(attributes["href"]))
    if linked:
        return f'<span class="remote-image">{text}</span>'
    return open_tag("a", attributes | {"class": "external remote-image"}) + f"{text}</a>"


def _short_address(url: str) -> str:
    address = url.partition("://")[2].partition("?")[0] or url
    return address if len(address) <= 60 else f"{address[:30]}…{address[-25:]}"
