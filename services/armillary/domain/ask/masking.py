"""Takes the links to private notes out of a public note's text, since a link gives away a name."""

import re
from collections.abc import Collection

from armillary.domain.vault.markdown import markdown_destination, wiki_destination

MASK = "(a private note)"
_ADDRESS = r"<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))++"
_LINK = re.compile(
    r"!?\[\[(?P<wiki>[^\[\]\n]++)\]\]"
    rf"|!?\[[^\[\]\n]*+\]\( *+(?P<inline>{_ADDRESS})[^()\n]*+\)"
    rf"|^ {{0,3}}\[[^\[\]\n]++\]: *+(?P<defined>{_ADDRESS}).*",
    re.MULTILINE,
)


def mask_links(text: str, hidden: Collection[str]) -> str:
    """`hidden` holds the targets as the note writes them, without heading or label."""

    def masked(link: re.Match[str]) -> str:
        address = (link["inline"] or link["defined"] or "").strip("<>")
        destination = wiki_destination(link["wiki"]) if link["wiki"] else markdown_destination(address)
        return MASK if destination and destination.target.text in hidden else link[0]

    return _LINK.sub(masked, text) if hidden else text


def mask_names(text: str, hidden: Collection[str]) -> str:
    """For plain text, in which a link has become the bare name of its target."""
    if not hidden:
        return text
    names = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
    return re.sub(rf"(?<![A-Za-z0-9])(?:{names})(?![A-Za-z0-9])", MASK, text)
