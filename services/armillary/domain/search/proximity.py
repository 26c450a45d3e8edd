"""Rewards a chunk whose matches stand together. Postings hold no positions, so the best chunks are read for it."""

from itertools import pairwise

from armillary.domain.search.words import count_terms, terms_in_order

WINDOW = 12
"""Terms: about a sentence."""
PAIR_DISTANCE = 2
WEIGHT = 0.5


def proximity(context: str, text: str, worth: dict[str, float]) -> float:
    """`worth` has the query's terms in the order typed. The title and headings are near to every word."""
    matches = [(at, term) for at, term in enumerate(terms_in_order(text)) if term in worth]
    around = count_terms(context).keys() & worth.keys()
    typed_together = set(map(frozenset, pairwise(worth)))
    densest = sum(worth[term] for term in around)
    together: set[frozenset[str]] = set()
    for index, (start, first) in enumerate(matches):
        near = [(at, term) for at, term in matches[index : index + WINDOW] if at < start + WINDOW]
        densest = max(densest, sum(worth[term] for term in around.union(term for _, term in near)))
        together.update(frozenset((first, term)) for at, term in near[1:] if at - start <= PAIR_DISTANCE)
    return WEIGHT * (densest + sum(min(worth[term] for term in pair) for pair in together & typed_together))
