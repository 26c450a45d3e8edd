"""Builds the tree from the parser's events."""

from typing import Any

import pyromark

from armillary.domain.vault.markdown import Source, is_wikilink, unmask
from armillary.domain.vault.render.author_html import author_elements
from armillary.domain.vault.render.elements import Element, Kind
from armillary.domain.vault.tags import find_tags

MAX_DEPTH = 90
"""Deeper structure is flattened, because the tree is written by recursion."""

_SIMPLE: dict[str, tuple[Kind, str]] = {
    "Paragraph": ("paragraph", "p"),
    "BlockQuote": ("quote", "blockquote"),
    "HtmlBlock": ("html_block", ""),
    "Item": ("item", "li"),
    "TableHead": ("row", "tr"),
    "TableRow": ("row", "tr"),
    "Emphasis": ("styled", "em"),
    "Strong": ("styled", "strong"),
    "Strikethrough": ("styled", "del"),
}
_BLOCKS = frozenset({"paragraph", "heading", "quote", "list", "table", "code_block", "html_block", "footnote", "rule"})


def build_tree(source: Source) -> Element:
    return _Builder(source).build()


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._open = [Element("root")]
        self._alignments: tuple[str, ...] = ()
        self._raw: list[str] = []
        self._run_start = self._run_end = self._last_end = 0

    def build(self) -> Element:
        flattened = 0
        # Unmerged, so that an escaped character can be told from a written one.
        for event, span in pyromark.events_with_range(
            self._source.text, options=self._source.options, merge_text=False
        ):
            name, value = _name_and_value(event)
            if name in ("Text", "Html") and self._open[-1].kind in ("code_block", "html_block"):
                self._raw.append(value)
            elif name == "Text":
                self._text(value, span["start"], span["end"])
            else:
                self._end_run()
                if name == "Start" and len(self._open) >= MAX_DEPTH:
                    flattened += 1
                elif name == "End" and flattened:
                    flattened -= 1
                elif name == "Start":
                    self._start(*_name_and_value(value), span)
                elif name == "End":
                    self._end()
                else:
                    self._open[-1].children += self._leaf(name, value, span)
        return self._open[0]

    def _text(self, text: str, start: int, end: int) -> None:
        """Joins pieces that are exactly as in the source into one run, in which syntax is then sought."""
        data, literal = self._source.data, ""
        if data[start:end] != text.encode():
            literal, start = text, end
        elif start > self._last_end and data[start - 1 : start] == b"\\" and text[:1].isascii():
            literal, start = text[:1], start + 1
        if literal or start != self._run_end:
            self._end_run()
            self._run_start = start
        if literal:
            self._open[-1].children.append(Element("literal", unmask(literal)))
        self._run_end = self._last_end = end

    def _end_run(self) -> None:
        data, start, end = self._source.data, self._run_start, self._run_end
        if start >= end:
            return
        self._run_start = end
        text, children, done = unmask(data[start:end].decode()), self._open[-1].children, 0
        if "#" in text and not any(element.kind in ("link", "embed") for element in self._open):
            lead = data[max(0, start - 4) : start].decode(errors="ignore")[-1:]
            for at, name in find_tags(lead + text):
                if (at := at - len(lead)) >= 0:
                    children += [Element("text", text[done:at])] if at > done else []
                    children.append(Element("tag", f"#{name}"))
                    done = at + len(name) + 1
        if text[done:]:
            children.append(Element("text", text[done:]))

    def _start(self, name: str, value: Any, span: Any) -> None:
        match name:
            case "Heading":
                element = Element("heading", tag=value["level"].lower())
            case "List" if value is None:
                element = Element("list", tag="ul")
            case "List":
                element = Element("list", tag="ol", attributes={} if value == 1 else {"start": str(value)})
            case "CodeBlock":
                words = unmask(value["Fenced"]).split() if isinstance(value, dict) else []
                element = Element("code_block", attributes={"language": words[0].lower() if words else ""})
            case "Table":
                element, self._alignments = Element("table"), value
            case "TableCell":
                table, row = self._open[-2:]
                side = self._alignments[len(row.children)].lower()
                tag = "th" if len(table.children) == 1 else "td"
                element = Element("cell", tag=tag, attributes={} if side == "none" else {"align": side})
            case "FootnoteDefinition":
                element = Element("footnote", unmask(value).casefold())
            case "Link" | "Image":
                element = self._link("link" if name == "Link" else "embed", value, span)
            case _:
                kind, tag = _SIMPLE[name]
                element = Element(kind, tag=tag)
        self._open[-1].children.append(element)
        self._open.append(element)

    def _link(self, kind: Kind, link: dict[str, Any], span: Any) -> Element:
        destination = self._source.destination(link, span)
        url = ("mailto:" if link["link_type"] == "Email" else "") + unmask(link["dest_url"])
        element = Element(kind, url, destination=destination)
        if link["title"]:
            element.attributes["title"] = unmask(link["title"])
        if is_wikilink(link):
            element.tag = "labelled" if link["link_type"]["WikiLink"]["has_pothole"] else "bare"
            if destination is None:
                element.text = unmask(self._source.data[span["start"] : span["end"]].decode())
        return element

    def _end(self) -> None:
        element = self._open.pop()
        if element.kind in ("code_block", "html_block"):
            raw, self._raw = unmask("".join(self._raw)), []
            element.children = author_elements(raw) if element.kind == "html_block" else []
            element.text = raw
        elif element.kind == "item":
            element.children = _in_paragraphs(element.children)
        elif element.kind in ("link", "embed") and element.tag:
            _finish_wikilink(element)

    def _leaf(self, name: str, value: Any, span: Any) -> list[Element]:
        match name:
            case "SoftBreak" | "HardBreak":
                return [Element("break")]
            case "Rule":
                return [Element("rule")]
            case "Code":
                return [Element("code", unmask(value))]
            case "InlineMath" | "DisplayMath":
                display = "block" if name == "DisplayMath" else "inline"
                return [Element("maths", unmask(value), attributes={"display": display})]
            case "FootnoteReference":
                return [Element("footnote_reference", unmask(value).casefold())]
            case "TaskListMarker":
                return [Element("checkbox", chr(self._source.data[span["end"] - 2]) if value else " ")]
            case _:
                return author_elements(unmask(value))


def _name_and_value(item: Any) -> tuple[str, Any]:
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def _in_paragraphs(children: list[Element]) -> list[Element]:
    """A tight list's items hold bare inline content. Wrapping it gives later steps one shape to know."""
    blocks: list[Element] = []
    for child in children:
        if child.kind in _BLOCKS:
            blocks.append(child)
        elif blocks and blocks[-1].kind == "paragraph" and not blocks[-1].tag:
            blocks[-1].children.append(child)
        else:
            blocks.append(Element("paragraph", children=[child]))
    return blocks


def _finish_wikilink(link: Element) -> None:
    if link.destination is None:
        link.kind, link.children = "literal", []
    elif link.tag == "bare":
        link.children = []
    link.tag = ""
