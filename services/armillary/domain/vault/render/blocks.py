"""Block syntax that CommonMark leaves as text: callouts, tasks, `key:: value` lines and block ids."""

import re

from armillary.domain.vault.render.elements import Element, join_lines, plain_text, split_lines, walk

_CALLOUT = re.compile(r"\[!([^\]|]{1,60})(?:\|[^\]]*)?\]([+-]?)\s*")
_STATUS = re.compile(r"\[([^\[\]])\](?:\s+|$)")
_BLOCK_ID = re.compile(r"(?:^|(?<=[\s。！？；，、…”）》」]))\^([A-Za-z0-9-]+)$")
_FIELD = re.compile(r"(\w[\w./-]{0,59})::(?:\s+|$)")
_KEYWORD = re.compile(r"([A-Z-]+)(?:\s+|$)")
_KEYWORDS = {"TODO": " ", "DOING": "/", "DONE": "x"}
# In other vaults, a list item that opens with one of these is more likely a sentence.
_LOGSEQ_KEYWORDS = _KEYWORDS | {
    **dict.fromkeys(("LATER", "WAIT", "WAITING"), " "),
    **dict.fromkeys(("NOW", "IN-PROGRESS"), "/"),
    **dict.fromkeys(("CANCELED", "CANCELLED"), "-"),
}
_BOOKKEEPING = re.compile(r"id|collapsed|card-[\w-]+|query-[\w-]+|todo|doing|done|now|later|ls-type|hl-\w+")


def read_blocks(root: Element, *, logseq: bool) -> None:
    for element in walk(root):
        if element.kind == "quote":
            _callout(element)
        elif element.kind == "item":
            _task(element, _LOGSEQ_KEYWORDS if logseq else _KEYWORDS)
        elif element.kind == "heading" and (name := _block_id(element)):
            element.children = [Element("styled", children=element.children, tag="span", anchor=f"^{name.lower()}")]
        elif element.kind == "table":
            _table_id(element)
        if element.kind in ("root", "item", "quote", "callout", "footnote"):
            _paragraphs(element, logseq)


def _opening(elements: list[Element], pattern: re.Pattern[str]) -> re.Match[str] | None:
    return pattern.match(elements[0].text) if elements and elements[0].kind == "text" else None


def _callout(quote: Element) -> None:
    """A callout's first child is its title."""
    # A rule on a callout's second line makes its first a heading.
    first = quote.children[0] if quote.children and quote.children[0].kind in ("paragraph", "heading") else None
    if not first or not (marker := _opening(first.children, _CALLOUT)):
        return
    first.children[0].text = first.children[0].text[marker.end() :]
    line, *rest = split_lines(first.children)
    name = marker[1].strip().lower()
    if len(line) == 1 and not line[0].text:
        line = [Element("literal", name.replace("-", " ").capitalize())]
    body = [Element("paragraph", children=join_lines(rest), tag="p")] if rest else []
    quote.kind, quote.text = "callout", re.sub(r"\s+", "-", name)
    quote.tag = "details" if marker[2] else "div"
    quote.attributes = {"open": ""} if marker[2] == "+" else {}
    quote.children[:1] = [Element("paragraph", children=line), *body]


def _task(item: Element, keywords: dict[str, str]) -> None:
    if not item.children or item.children[0].kind != "paragraph" or not item.children[0].children:
        return
    content = item.children[0].children
    if content[0].kind == "checkbox":
        status = content.pop(0).text
    elif (box := _opening(content, _STATUS)) and not box[1].isdigit():
        status, content[0].text = box[1], content[0].text[box.end() :]
    elif (word := _opening(content, _KEYWORD)) and word[1] in keywords:
        status, content[0].text = keywords[word[1]], content[0].text[word.end() :]
    else:
        return
    item.attributes = {"class": "task", "data-task": "x" if status == "X" else status}


def _table_id(table: Element) -> None:
    """An id on the line under a table is parsed as one more row."""
    if len(table.children) > 1 and (named := _BLOCK_ID.match(plain_text(table.children[-1]))):
        table.anchor = f"^{named[1].lower()}"
        table.children.pop()


def _paragraphs(parent: Element, logseq: bool) -> None:
    kept: list[Element] = []
    for block in parent.children:
        if block.kind == "paragraph":
            name = _fields(block, logseq) or _block_id(block)
            empty = not any(child.kind != "text" or child.text for child in block.children)
            if name:
                _name_owner(parent, kept, block, empty).anchor = f"^{name.lower()}"
            if empty and (kept or parent.kind != "callout"):
                continue
        kept.append(block)
    parent.children = kept


def _name_owner(parent: Element, before: list[Element], paragraph: Element, empty: bool) -> Element:
    if parent.kind in ("item", "quote", "callout") and not parent.anchor:
        return parent
    if not empty:
        return paragraph
    if not before:
        return parent
    # An element has one anchor, so a second gets an empty element of its own.
    if before[-1].kind == "heading" or before[-1].anchor:
        before.append(Element("paragraph", tag="span"))
    return before[-1]


def _block_id(paragraph: Element) -> str | None:
    content = paragraph.children
    if not content or content[-1].kind != "text" or not (named := _BLOCK_ID.search(content[-1].text)):
        return None
    before = content[-1].text[: named.start()]
    # Without a space, as in `**x**^2`, it is no id, though one may follow an embed directly.
    if not before and len(content) > 1 and content[-2].kind not in ("break", "embed", "link"):
        return None
    content[-1].text = before.rstrip()
    return named[1]


def _fields(paragraph: Element, logseq: bool) -> str | None:
    """Sets `key:: value` lines apart, drops Logseq's own, and returns the block's id if it has one."""
    if not any(child.kind == "text" and "::" in child.text for child in paragraph.children):
        return None
    lines, block_id = [], None
    for line in split_lines(paragraph.children):
        if field := _opening(line, _FIELD):
            line[0].text = line[0].text[field.end() :]
            if logseq and _BOOKKEEPING.fullmatch(field[1]):
                block_id = line[0].text.strip() if field[1] == "id" else block_id
                continue
            label = [Element("literal", f"{field[1]}:")]
            name = Element("styled", children=label, tag="span", attributes={"class": "note-field-name"})
            content = [name, Element("literal", " "), *line]
            line = [Element("styled", children=content, tag="span", attributes={"class": "note-field"})]
        lines.append(line)
    paragraph.children = join_lines(lines)
    return block_id
