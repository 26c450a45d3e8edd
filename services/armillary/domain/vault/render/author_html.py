"""A note's own HTML, taken apart and rebuilt without classes, styles or addresses of its own choosing."""

import re
from html import unescape

from armillary.domain.vault.markdown import markdown_destination
from armillary.domain.vault.render.elements import Element
from armillary.domain.vault.render.sanitise import AUTHOR_ATTRIBUTES, AUTHOR_TAGS

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<hidden>script|style|svg)(?=[\s>]).*?(?:</(?P=hidden)\s*>|(?P<unclosed>\Z))"
    r"""|<(?P<close>/?)(?P<tag>[a-z][a-z0-9-]*+)(?=[\s/>])(?P<attributes>(?:[^<>"']|"[^"]*+"|'[^']*+')*+)>""",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_MEDIA = frozenset({"img", "audio", "video", "source", "iframe", "embed"})
_AS_DIV = frozenset({"article", "aside", "center", "footer", "header", "main", "nav", "section"})
_UNWRAPPED = frozenset(
    {"big", "body", "button", "col", "colgroup", "font", "form", "html", "input", "label", "picture", "tt"}
)


def author_elements(html: str) -> list[Element]:
    """What only looks like a tag, such as the end of `List<String>`, is kept as text."""
    elements: list[Element] = []
    done = 0
    for token in _TOKEN.finditer(html):
        elements.append(Element("literal", unescape(html[done : token.start()])))
        done = token.end()
        if token["tag"]:
            elements += _tag(token)
        elif token["unclosed"] is not None:
            elements.append(Element("literal", token[0]))
    elements.append(Element("literal", unescape(html[done:])))
    return [element for element in elements if element.kind != "literal" or element.text]


def _tag(token: re.Match[str]) -> list[Element]:
    name = token["tag"].lower()
    tag = "div" if name in _AS_DIV else "s" if name == "strike" else name
    if tag in _UNWRAPPED or (tag in _MEDIA and token["close"]):
        return []
    if tag not in AUTHOR_TAGS and tag not in _MEDIA and tag != "a":
        return [Element("literal", token[0])]
    if token["close"]:
        return [Element("author_close", tag=tag)]
    given = {key.lower(): unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(token["attributes"])}
    if tag in _MEDIA:
        return _media(tag, given)
    if tag == "a":
        url = given.get("href", "").strip()
        return [Element("author_open", url, tag="a", destination=markdown_destination(url))]
    kept = {key: value for key, value in given.items() if key in AUTHOR_ATTRIBUTES}
    return [Element("author_open", tag=tag, attributes={"align": "center"} if name == "center" else kept)]


def _media(tag: str, given: dict[str, str]) -> list[Element]:
    if not (url := given.get("src", "").strip()):
        return []
    label = Element("literal", given.get("alt") or given.get("title") or "")
    size = {key: given[key] for key in ("width", "height") if re.fullmatch(r"\d{1,5}%?", given.get(key, ""))}
    if tag in ("iframe", "embed"):
        return [Element("link", url, [label], destination=markdown_destination(url))]
    return [Element("embed", url, [label], attributes=size, destination=markdown_destination(url))]
