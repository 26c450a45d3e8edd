"""A guest's search: BM25 over the shared notes alone. The vault's own index would rank by notes outside them."""

import heapq
import math
from collections.abc import Set

from armillary.domain.search.query import Query, parse_query
from armillary.domain.search.snippets import snippet_of, title_highlights
from armillary.domain.search.words import terms_in_order
from armillary.domain.shares.editions import Edition
from armillary.domain.shares.leaves import Leaf
from armillary.domain.shares.schemas import GuestHit, GuestHits

MAX_QUERY = 200
MAX_TERMS = 16
MAX_COMPLETIONS = 16
MAX_HITS = 20
MAX_TAGGED = 200
MAX_SNIPPET_SOURCE = 20_000
K1, B = 1.2, 0.75
NAME_WEIGHT = 2.5
COMPLETION_WEIGHT = 0.7


def guest_search(edition: Edition, text: str) -> GuestHits:
    """`#tag` alone lists the notes with that tag."""
    text, leaves = text[:MAX_QUERY], list(edition.leaves.values())
    query = parse_query(text, typing=True)
    weights = _weights(query, leaves)
    tag = text.strip().lower()[1:] if text.startswith("#") else None
    tagged = [leaf for leaf in leaves if tag and any(f"{own}/".startswith(f"{tag}/") for own in leaf.facts.tags)]
    best = tagged[:MAX_TAGGED] or _ranked(leaves, weights)
    return GuestHits(hits=[_hit(edition, leaf, weights.keys()) for leaf in best])


def _weights(query: Query, leaves: list[Leaf]) -> dict[str, float]:
    weights = dict(list(query.terms.items())[:MAX_TERMS])
    if not query.prefixes:
        return weights
    known = set[str]().union(*(leaf.terms for leaf in leaves), *(leaf.names for leaf in leaves))
    longer = (term for term in known if term.startswith(query.prefixes) or term in query.completions)
    shortest = heapq.nsmallest(MAX_COMPLETIONS, longer, key=lambda term: (len(term), term))
    return dict.fromkeys(shortest, COMPLETION_WEIGHT) | weights


def _ranked(leaves: list[Leaf], weights: dict[str, float]) -> list[Leaf]:
    lengths = [leaf.terms.total() for leaf in leaves]
    usual = max(1.0, sum(lengths) / len(leaves))
    scores: dict[int, float] = {}
    for term, weight in weights.items():
        holders = [at for at, leaf in enumerate(leaves) if term in leaf.terms or term in leaf.names]
        rarity = math.log(1 + (len(leaves) - len(holders) + 0.5) / (len(holders) + 0.5))
        for at in holders:
            times = leaves[at].terms[term]
            in_text = times * (K1 + 1) / (times + K1 * (1 - B + B * lengths[at] / usual))
            scores[at] = scores.get(at, 0) + weight * rarity * (in_text + NAME_WEIGHT * (term in leaves[at].names))
    return [leaves[at] for at in heapq.nsmallest(MAX_HITS, scores, key=lambda at: (-scores[at], at))]


def _hit(edition: Edition, leaf: Leaf, terms: Set[str]) -> GuestHit:
    lines, present = leaf.contents.lines, terms & leaf.terms.keys()
    matching = (at for at, line in enumerate(lines) if not present.isdisjoint(terms_in_order(line)))
    first = next(matching, 0) if present else 0
    snippet, highlights = snippet_of(" ".join(lines[first : first + 12])[:MAX_SNIPPET_SOURCE], terms)
    return GuestHit(
        path=edition.extent.inner(leaf.page.path),
        title=leaf.facts.title,
        snippet=snippet,
        highlights=highlights,
        title_highlights=title_highlights(leaf.facts.title, terms),
    )
