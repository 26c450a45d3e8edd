"""Writes a link to paste, in the style of the one that it replaces."""

import posixpath
import re
from urllib.parse import quote

from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.locating import Written
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.resolver import Resolver, is_note

_UNSAFE_IN_ADDRESS = re.compile(r"[\s%()<>#?:\\|]")
_UNSAFE_IN_WIKILINK = re.compile(r"[#|\[\]]")


def link_to(corpus: Corpus, source: str, path: str, like: Written) -> str:
    """A link in `source` that leads to `path`, with the subpath and label of `like`."""
    bang, own = "!" * like.embed, not like.target.text
    name = "" if own else _shortest_name(corpus, source, path)
    if like.target.form == "markdown" or _UNSAFE_IN_WIKILINK.search(name):
        address = "" if own else _escaped(_relative(source, path)) + "#" * bool(like.subpath)
        label = like.label or ("" if like.embed else like.target.text)
        return f"{bang}[{label}]({address or '#'}{_escaped(like.subpath)})"
    bar = "\\|" if like.in_table else "|"
    return f"{bang}[[{name}{like.subpath and '#'}{like.subpath}{like.label and bar}{like.label}]]"


def _shortest_name(corpus: Corpus, source: str, path: str) -> str:
    whole = path[:-3] if is_note(path) else path
    names = [posixpath.basename(whole), whole, path]
    if corpus.flavour.logseq and path in corpus.sheets:
        names.insert(0, corpus.sheets[path].facts.title)
    resolver = Resolver(source, corpus.flavour, corpus.catalogue.lookup)
    return next((name for name in names if resolver.resolve(Target(name)) == path), f"/{path}")


def _relative(source: str, path: str) -> str:
    return f"/{path}" if in_memory(path) else posixpath.relpath(f"/{path}", posixpath.dirname(f"/{source}"))


def _escaped(text: str) -> str:
    return _UNSAFE_IN_ADDRESS.sub(lambda unsafe: quote(unsafe[0], safe=""), text)
