"""Links that lead nowhere: to no file, or to no such heading or block."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from armillary.domain.lint import roles
from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.findings import Found, Offer, counted
from armillary.domain.lint.locating import Written
from armillary.domain.lint.schemas import RuleId
from armillary.domain.lint.suggesting import MAX_SUGGESTIONS, Guess, names_an_attachment
from armillary.domain.lint.writing import link_to
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.render.anchors import slug
from armillary.domain.vault.resolver import is_note, path_key

_ORG_ID = re.compile(r":(?:custom_)?id: +(\S+)")
_BARE_ADDRESS = re.compile(r"www\.|[\w.-]+\.(?:com|org|net|io|dev)(?:/|$)")


class _Wish(NamedTuple):
    source: str
    link: Written
    guesses: list[Guess]


def broken_links(corpus: Corpus, notes: Collection[str]) -> Iterator[Found]:
    """A name with nothing like it has a rule of its own, which those who link first and write later can skip."""
    wishes: dict[str, list[_Wish]] = defaultdict(list)
    org_blocks = cache(lambda: _org_blocks(corpus))
    for source, link in _unresolved(corpus, notes):
        text, form, _ = link.target
        if form == "block":
            if text not in org_blocks():
                yield Found("broken-anchor", source, f"No block has the id {text}", link.line, link.label)
            continue
        guesses = corpus.suggester.guess(source, text)
        if form == "markdown" and _lies_elsewhere(corpus, source, text, guesses):
            continue
        rule = _rule_for(link, guesses, logseq=corpus.flavour.logseq)
        if rule == "missing-note" and rule not in corpus.sheets[source].skips:
            wishes[path_key(text)].append(_Wish(source, link, guesses))
        elif rule:
            yield Found(rule, source, _fault(link), link.line, _words(link), _offers(corpus, source, link, guesses))
    for (source, link, guesses), *others in wishes.values():
        related = list(dict.fromkeys(other.source for other in others if other.source != source))
        message = f"No note is named “{link.target.text}”"
        message += f", though {counted(len(related) + 1, 'note')} link to it" if related else ""
        offers = _offers(corpus, source, link, guesses)
        yield Found("missing-note", source, message, link.line, _words(link), offers, related, len(related))


def _rule_for(link: Written, guesses: list[Guess], *, logseq: bool) -> RuleId | None:
    text, reason = link.target.text, guesses[0].reason if guesses else None
    if names_an_attachment(text):
        return "missing-attachment"
    if link.target.form == "markdown" or is_note(text) or text.startswith(("./", "../")):
        return "broken-link"
    if logseq:
        # There, to name a page is to make it, so only a slip is worth a word.
        return "missing-note" if reason in ("spelling", "typo") else None
    if link.embed or reason not in (None, "similar"):
        return "broken-link"
    # Journals link to the next day before it comes.
    return None if roles.is_date(text.rpartition("/")[2]) else "missing-note"


def _org_blocks(corpus: Corpus) -> set[str]:
    """The index does not read Logseq's `.org` pages, but their blocks are there."""
    pages = (path for path in corpus.attachments if path.lower().endswith(".org"))
    return {id_ for path in pages for id_ in _ORG_ID.findall(corpus.disk.text_of(path).lower())}


def _unresolved(corpus: Corpus, notes: Collection[str]) -> Iterator[tuple[str, Written]]:
    for source in sorted(path for path in notes if None in corpus.catalogue.targets[path]):
        lost = {
            target
            for target, path in _ends(corpus, source).items()
            if path is None and target.form not in ("tag", "mention") and not roles.is_placeholder(target.text)
        }
        if lost:
            yield from ((source, link) for link in corpus.written(source) if link.target in lost)


def _ends(corpus: Corpus, source: str) -> dict[Target, str | None]:
    targets = (link.target for link in corpus.sheets[source].facts.links)
    return dict(zip(targets, corpus.catalogue.targets[source], strict=True))


def _lies_elsewhere(corpus: Corpus, source: str, text: str, guesses: list[Guess]) -> bool:
    """A path may lead to a folder, to a file that is not indexed, or out of the vault, where nothing is known."""
    text = text.partition("?")[0]
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), text)).lstrip("/")
    if f"{path}/".startswith("../") or text.startswith("~/"):
        return not any(guess.reason == "moved" for guess in guesses)
    return corpus.disk.has(path)


def _fault(link: Written) -> str:
    text = link.target.text
    if link.target.form == "markdown" and _BARE_ADDRESS.match(text):
        return f"“{text}” has no https://, so it is taken for a file"
    return f"{'Embeds' if link.embed else 'Links to'} “{text}”, which is not there"


def _words(link: Written) -> str:
    if link.embed or not link.label:
        return link.target.text or link.subpath.rpartition("#")[2]
    return link.label.strip("*_`")


def _offers(corpus: Corpus, source: str, link: Written, guesses: list[Guess]) -> list[Offer]:
    # An alias or a title was chosen to fit its sentence, so it stays as the label.
    labelled = link if link.label or link.embed else link._replace(label=link.target.text)
    return [
        Offer(link_to(corpus, source, path, labelled if reason in ("alias", "title") else link), path, reason)
        for path, reason in guesses
    ]


def broken_anchors(corpus: Corpus, notes: Collection[str]) -> Iterator[Found]:
    asked: dict[str, list[tuple[str, Written]]] = defaultdict(list)
    for source in notes:
        if corpus.sheets[source].may_name_places:
            ends = _ends(corpus, source)
            for link in corpus.written(source):
                path = ends[link.target] if link.target.text else source
                named = link.subpath.strip("#") and link.target.form != "block"
                if named and path and path in corpus.sheets and path not in corpus.problems:
                    asked[path].append((source, link))
    for path, links in asked.items():
        misses = corpus.misses(path, {link.subpath for _, link in links})
        for source, link in links:
            if not (miss := misses[link.subpath]) or roles.is_placeholder(link.subpath):
                continue
            offers = [
                Offer(link_to(corpus, source, path, link._replace(subpath=_subpath(name, link))), path, reason)
                for name, reason in miss.near[:MAX_SUGGESTIONS]
            ]
            kind = "block" if link.subpath.startswith("^") else "heading"
            message = f"{'This note' if path == source else path} has no {kind} “{link.subpath}”"
            yield Found("broken-anchor", source, message, link.line, _words(link), offers)


def _subpath(name: str, like: Written) -> str:
    if name.startswith("^"):
        return name
    if like.target.form == "markdown" and " " not in like.subpath:
        # As GitHub spells it, which the reader also accepts.
        return re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") or slug(name)
    return " ".join(re.sub(r"[#|^\[\]]", " ", name).split())
