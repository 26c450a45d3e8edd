"""Takes the links to private notes out of a public note's text, since a link gives away a name."""

import re
from collections.abc import Collection

from armillary.domain.vault.markdown import Destination, markdown_destination, wiki_destination

MASK = "(a private note)"
_ADDRESS = r"<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))++"
_WIKILINK = re.compile(r"!?\[\[([^\[\]\n]++)\]\]")
# A label with brackets of its own stays, and the address goes without it.
_INLINE = re.compile(rf'(?:!?\[[^\[\]]*+)?\]\( *+(?P<address>{_ADDRESS})(?: ++"[^"\n]*+")?[^()\n]*+\)')
_DEFINITION = re.compile(rf"^[ \t>]*+\[(?!\^)(?P<label>[^\[\]\n]++)\]: *+(?P<address>{_ADDRESS}).*", re.MULTILINE)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def mask_links(text: str, hidden: Collection[str]) -> str:
    """`hidden` holds the targets as the note writes them, without heading or label."""
    if not hidden:
        return text

    def is_hidden(destination: Destination | None) -> bool:
        return destination is not None and destination.target.text in hidden

    def by_address(link: re.Match[str]) -> str:
        return MASK if is_hidden(markdown_destination(_ESCAPE.sub(r"\1", link["address"].strip("<>")))) else link[0]

    # A pass for each form, since one link may stand inside another. Foam defines a wikilink's path by its label.
    text = _DEFINITION.sub(lambda link: MASK if is_hidden(wiki_destination(link["label"])) else by_address(link), text)
    text = _WIKILINK.sub(lambda link: MASK if is_hidden(wiki_destination(link[1])) else link[0], text)
    return _INLINE.sub(by_address, text)


def mask_names(text: str, hidden: Collection[str]) -> str:
    """For plain text, in which a link has become the bare name of its target."""
    if not hidden:
        return text
    names = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
    return re.sub(rf"(?<![A-Za-z0-9])(?:{names})(?![A-Za-z0-9])", MASK, text)
