"""Notes that links do not lead to: orphans, and those beyond the reach of the index."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.findings import Found, counted
from armillary.domain.lint.roles import is_index
from armillary.domain.vault.resolver import MEMORY_INDEX

MIN_REACH = 0.05
"""A README that leads to less of the vault than this was not written as its index."""

Links = Mapping[str, Collection[str]]


def note_links(corpus: Corpus) -> Links:
    """The other notes that each note links to. As on the graph, a template's links do not count."""
    return {
        source: {path for path in corpus.catalogue.targets[source] if path and path != source and path in corpus.sheets}
        for source in corpus.prose
    }


def find_indexes(corpus: Corpus, notes: Iterable[str]) -> list[str]:
    return sorted(path for path in notes if is_index(path, logseq=corpus.flavour.logseq))


def orphans(corpus: Corpus, notes: Iterable[str], links: Links, linked: Collection[str]) -> Iterator[Found]:
    for path in notes:
        # A Logseq page needs no file, and lists the pages that name it.
        names_a_page = corpus.flavour.logseq and any(
            end is None and link.target.form in ("wiki", "tag")
            for link, end in zip(corpus.sheets[path].facts.links, corpus.catalogue.targets[path], strict=True)
        )
        if not (links[path] or path in linked or names_a_page):
            yield Found("orphan", path, "No links in or out")


def reached_from(starts: Iterable[str], links: Links, seen: set[str]) -> list[str]:
    """The notes not yet `seen` that `starts` lead to, with those. It adds them all to `seen`."""
    found = [path for path in starts if path not in seen]
    seen.update(found)
    for path in found:
        new = [end for end in links.get(path, ()) if end not in seen]
        seen.update(new)
        found += new
    return found


def why_no_index(indexes: list[str], reached: Collection[str], notes: Collection[str]) -> str | None:
    if not indexes:
        return "The vault has no index. Add index.md, README.md or Home.md at its top."
    beyond = len(reached) - len(indexes)
    if beyond >= MIN_REACH * (len(notes) - 1) or any(path.endswith(MEMORY_INDEX) for path in indexes):
        return None
    return f"{indexes[0]} leads to {beyond:,} of {counted(len(notes), 'note')}, so it is not taken for an index."


def unreachable(lost: set[str], links: Links) -> Iterator[Found]:
    """The fewest notes that lead to all the `lost`, each with those that it would bring along."""
    inside = {path: [end for end in links[path] if end in lost] for path in lost}
    seen: set[str] = set()
    starts = [path for path in sorted(lost, key=lambda p: (-len(inside[p]), p)) if reached_from([path], inside, seen)]
    # No start is reached from an earlier one, so in reverse only those remain that no other leads to.
    seen.clear()
    for start in reversed(starts):
        if group := reached_from([start], inside, seen):
            rest = f". A link here would also reach {counted(len(group) - 1, 'other note')}" if group[1:] else ""
            message = f"The index does not lead to it{rest}"
            yield Found("unreachable", start, message, related=sorted(group[1:]), weight=len(group))
