"""Sorts the links of an index note under its headings."""

from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Source, Target, unmask

MAX_NAME = 80


def links_by_section(body: str, flavour: Flavour) -> dict[str, list[Target]]:
    """The sections are the outermost headings that divide the links, so a title above them all is none."""
    links = _links_under_headings(Source(body, flavour))
    depth = 0
    while len(names := {above[depth] for above, _ in links if len(above) > depth}) == 1:
        depth += 1
    sections: dict[str, list[Target]] = {}
    for above, target in links if names else ():
        if len(above) > depth and above[depth]:
            sections.setdefault(above[depth], []).append(target)
    return sections


def _links_under_headings(source: Source) -> list[tuple[list[str], Target]]:
    links: list[tuple[list[str], Target]] = []
    above: dict[str, str] = {}
    level, words = None, ""
    for event, span in source.events():
        if isinstance(event, str):
            continue
        ((name, value),) = event.items()
        tag = value if isinstance(value, dict) else {}
        if name == "Start" and "Heading" in tag:
            level, words = tag["Heading"]["level"], ""
        elif name == "End" and "Heading" in tag and level:
            above = {outer: text for outer, text in above.items() if outer < level}
            above[level], level = unmask(words).strip()[:MAX_NAME], None
        elif level:
            words += value if name in ("Text", "Code") else ""
        elif name == "Start" and "Link" in tag and (found := source.destination(tag["Link"], span)):
            links += [(list(above.values()), found.target)] if found.target.text else []
    return links
