"""Writes a tree as HTML, which is not yet sanitised."""

from collections.abc import Collection
from html import escape

from armillary.domain.vault.markdown import Destination, Target
from armillary.domain.vault.render import links
from armillary.domain.vault.render.anchors import anchor_of
from armillary.domain.vault.render.elements import Element, plain_text, split_lines, walk, written_name
from armillary.domain.vault.render.library import Found, Page
from armillary.domain.vault.render.links import open_tag
from armillary.domain.vault.render.maths import maths_html
from armillary.domain.vault.render.parsed import Parsed
from armillary.domain.vault.render.shelf import Shelf
from armillary.domain.vault.render.urls import note_url

MAX_EMBED_DEPTH = 4
MAX_QUOTED_CHARS = 300
_MAX_NESTING_AT_EMBED = 60
_MAX_OPEN_AUTHOR_TAGS = 50
_VOID = frozenset({"br", "hr", "wbr"})
_EMBED = '<div class="embed">'


def without_title(page: Page, blocks: list[Element]) -> list[Element]:
    """Leaves out a first heading that only repeats the title, unless it has links that would go with it."""
    first = blocks[0] if blocks else None
    if not first or first.kind != "heading" or first.tag != "h1":
        return blocks
    repeats = plain_text(first).casefold().split() == page.title.casefold().split()
    return blocks[1:] if repeats and not any(e.kind in ("link", "embed") for e in walk(first)) else blocks


class Writer:
    """Writes parts of the note at `path`. `trail` is the path and subpath of each embed around them."""

    def __init__(
        self, shelf: Shelf, path: str, targets: Collection[Target], trail: tuple[tuple[str, str], ...] = ()
    ) -> None:
        self._shelf, self._path, self._trail = shelf, path, trail
        self._found = shelf.resolve(path, targets)
        self._nesting = self._links_open = 0
        self._author_tags: list[str] = []

    def whole(self, blocks: list[Element], parsed: Parsed) -> str:
        html = self.contents(blocks)
        notes = "".join(map(self._footnote, parsed.footnotes))
        return f'{html}<div class="footnotes"><ol>{notes}</ol></div>' if notes else html

    def contents(self, elements: list[Element], *, blocks_allowed: bool = False) -> str:
        """The note's own tags are closed at the end, and cannot close any that were opened before."""
        outer, self._author_tags = self._author_tags, []
        self._nesting += 1
        pieces = [self._element(element, blocks_allowed) for element in elements]
        pieces += self._close_author_tags(0)
        self._nesting -= 1
        self._author_tags = outer
        return "".join(pieces)

    def _open(self, tag: str, element: Element, attributes: dict[str, str] | None = None) -> str:
        # An embedded note's anchors would be mistaken for those of the note that is open.
        anchor = {"data-anchor": element.anchor} if element.anchor and not self._trail else {}
        return open_tag(tag, (element.attributes if attributes is None else attributes) | anchor)

    def _element(self, element: Element, blocks_allowed: bool = False) -> str:
        match element.kind:
            case "text" | "literal":
                return escape(element.text, quote=False)
            case "break":
                return "<br>\n"
            case "rule":
                return self._open("hr", element)
            case "code":
                return f"<code>{escape(element.text)}</code>"
            case "maths":
                return maths_html(element.text, display=element.attributes["display"] == "block")
            case "tag":
                return escape(element.text) if self._links_open else links.tag_html(element.text[1:])
            case "paragraph":
                return self._paragraph(element)
            case "code_block":
                html = self._shelf.highlighter.block(element.text, element.attributes["language"])
                return f"{self._open('div', element, {})}{html}</div>" if element.anchor else html
            case "html_block":
                html = "".join([self._element(child) for child in element.children])
                return f"{self._open('span', element)}</span>{html}" if element.anchor else html
            case "item":
                return self._item(element)
            case "callout":
                return self._callout(element)
            case "table":
                head, *rows = [self._element(row) for row in element.children] or [""]
                table = f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"
                return f"{self._open('div', element, {'class': 'table-wrap'})}{table}</div>"
            case "link" | "block_reference":
                return self._link(element)
            case "embed":
                return self._embed(element, blocks_allowed and not self._links_open)
            case "footnote_reference":
                number = element.attributes["number"]
                link = open_tag("a", {"href": note_url(self._path, f"fn:{number}")}) + f"{number}</a>"
                return f"{self._open('sup', element, {'class': 'footnote-ref'})}{link}</sup>"
            case "author_open" | "author_close":
                return self._author_tag(element)
            case "checkbox":
                return f"[{escape(element.text)}] "
            case _:
                inside = self.contents(element.children, blocks_allowed=element.kind == "cell")
                return f"{self._open(element.tag, element)}{inside}</{element.tag}>"

    def _paragraph(self, paragraph: Element, tail: str = "") -> str:
        """An embedded note cannot stand inside `<p>`, so the paragraph is cut around it."""
        outer, self._author_tags = self._author_tags, []
        runs: list[list[str]] = [[]]
        for child in paragraph.children:
            html = self._element(child, not self._author_tags)
            if html.startswith(_EMBED):
                runs += [[html], []]
            elif html.startswith('<math display="block"') and runs[-1][-1:] == ["<br>\n"]:
                runs[-1][-1] = html
            elif html and not (child.kind == "break" and "".join(runs[-1][-1:]).startswith("<math display=")):
                runs[-1].append(html)
        runs[-1] += self._close_author_tags(0)
        self._author_tags = outer

        parts = ["".join(run).strip(" ").removeprefix("<br>\n").removesuffix("<br>\n") for run in runs]
        tag = paragraph.tag
        parts[-1] += tail
        if len(parts) == 1 and tag and (parts[0] or paragraph.anchor):
            return f"{self._open(tag, paragraph)}{parts[0]}</{tag}>"
        html = "".join(f"<p>{p}</p>" if tag and p and not p.startswith(_EMBED) else p for p in parts)
        return f"{self._open('div', paragraph)}{html}</div>" if paragraph.anchor else html

    def _item(self, item: Element) -> str:
        blocks, first = item.children, ""
        if status := item.attributes.get("data-task"):
            first = f'<input type="checkbox" disabled{"" if status == " " else " checked"}> '
            # Even in a loose list, the first line stands beside the box.
            if blocks and blocks[0].kind == "paragraph":
                line = Element("paragraph", children=blocks[0].children, anchor=blocks[0].anchor)
                blocks = [line, *blocks[1:]]
        return f"{self._open('li', item)}{first}{self.contents(blocks)}</li>"

    def _callout(self, callout: Element) -> str:
        title, *body = callout.children
        opening = self._open(
            callout.tag, callout, {"class": "callout", "data-callout": callout.text} | callout.attributes
        )
        title_tag = "summary" if callout.tag == "details" else "div"
        head = f'<{title_tag} class="callout-title">{self.contents(title.children)}</{title_tag}>'
        inside = f'<div class="callout-body">{self.contents(body)}</div>' if body else ""
        return f"{opening}{head}{inside}</{callout.tag}>"

    def _footnote(self, note: Element) -> str:
        back = open_tag("a", {"class": "footnote-back", "href": note_url(self._path, note.text)}) + "↩\ufe0e</a>"
        back, blocks = f" {back}" if note.text else "", note.children
        if blocks and blocks[-1].kind == "paragraph":
            back, blocks = self._paragraph(blocks[-1], tail=back), blocks[:-1]
        return f"{self._open('li', note)}{self.contents(blocks)}{back}</li>"

    def _author_tag(self, element: Element) -> str:
        tag, opened = element.tag, self._author_tags
        if element.kind == "author_close":
            depth = len(opened) - 1 - opened[::-1].index(tag) if tag in opened else len(opened)
            return "".join(self._close_author_tags(depth))
        if tag in _VOID:
            return f"<{tag}>"
        attributes = self._link_attributes(element) if tag == "a" else element.attributes
        if attributes is None or len(opened) >= _MAX_OPEN_AUTHOR_TAGS:
            return ""
        opened.append(tag)
        self._links_open += tag == "a"
        return open_tag(tag, attributes)

    def _close_author_tags(self, depth: int) -> list[str]:
        closing = self._author_tags[depth:]
        del self._author_tags[depth:]
        self._links_open -= closing.count("a")
        return [f"</{tag}>" for tag in reversed(closing)]

    def _link_attributes(self, link: Element) -> dict[str, str] | None:
        if link.destination is None:
            return links.external_attributes(link.text)
        found = self._found[link.destination.target]
        return links.link_attributes(found, self._anchor(found, link.destination)) if found else None

    def _anchor(self, found: Found, destination: Destination) -> str:
        """Only the note itself can say which heading `A#B`, or a GitHub-style `#v12-notes`, means."""
        subpath = destination.subpath
        uncertain = "#" in subpath or (subpath and destination.target.form == "markdown")
        note = self._shelf.note(found.name) if found.kind == "note" and uncertain else None
        place = note[1].places.find(subpath) if note else None
        return place.anchor if place else anchor_of(subpath)

    def _link(self, link: Element, label: str = "") -> str:
        attributes = self._link_attributes(link)
        if link.kind == "link":
            self._links_open += 1
            label = self.contents(link.children)
            self._links_open -= 1
        if not label.strip():
            label = escape(self._name(link.destination) if link.destination else link.text)
        if attributes is None:
            return links.missing_html(label) if link.destination else label
        title = {"title": link.attributes["title"]} if "title" in link.attributes else {}
        return label if self._links_open else f"{open_tag('a', attributes | title)}{label}</a>"

    def _name(self, destination: Destination) -> str:
        """A Logseq block reference reads as the first line of its block."""
        if destination.target.form != "block":
            return written_name(destination)
        found = self._found[destination.target]
        note = self._shelf.note(found.name) if found else None
        if not note:
            return "referenced block"
        inside = walk(note[1].places.find(destination.subpath) or Element("root"))
        first = next((e for e in inside if e.kind in ("paragraph", "heading")), Element("paragraph"))
        text = plain_text(Element("paragraph", children=split_lines(first.children)[0])) or note[0].title
        return text if len(text) <= MAX_QUOTED_CHARS else f"{text[:MAX_QUOTED_CHARS]}…"

    def _embed(self, embed: Element, blocks_allowed: bool) -> str:
        if embed.destination is None:
            return links.remote_image_html(embed, linked=bool(self._links_open))
        found = self._found[embed.destination.target]
        if found and found.kind == "attachment" and (tag := links.media_tag(found.name)):
            return links.media_html(tag, found.name, embed)
        label = links.label_and_size(embed)[0]
        if found and found.kind == "note" and blocks_allowed:
            html = self._embedded_note(found, embed.destination, label)
            if html:
                return html
        is_file = not found or (found.kind == "ghost" and links.names_a_file(found.name))
        return (
            links.missing_html(escape(self._name(embed.destination))) if is_file else self._link(embed, escape(label))
        )

    def _embedded_note(self, found: Found, destination: Destination, label: str) -> str | None:
        """None if it cannot be shown in place: it is withheld, circular, past a limit or has no such part."""
        subpath = destination.subpath
        place = (found.name, subpath.casefold())
        circular = place in self._trail or (not subpath and found.name in (self._path, self._shelf.opened))
        if circular or len(self._trail) >= MAX_EMBED_DEPTH or self._nesting > _MAX_NESTING_AT_EMBED:
            return None
        if not self._shelf.admit_embed() or not (note := self._shelf.note(found.name)):
            return None
        page, parsed = note
        part = parsed.places.find(subpath) if subpath else parsed.root
        if part is None:
            return None
        inner = Writer(self._shelf, page.path, parsed.targets, (*self._trail, place))
        inner._nesting, title = self._nesting, page.title
        if not subpath:
            body = inner.whole(without_title(page, part.children), parsed)
        elif part.kind != "heading":
            body = inner.contents([Element("list", children=[part], tag="ul") if part.kind == "item" else part])
        else:
            body, title = inner.contents(parsed.places.section(part)), f"{title} › {plain_text(part)}"
        self._shelf.charge(body)
        url = note_url(page.path, part.anchor)
        heading = open_tag("a", {"class": "wikilink embed-title", "href": url}) + f"{escape(label or title)}</a>"
        return f'{_EMBED}{heading}<div class="embed-body">{body}</div></div>'
