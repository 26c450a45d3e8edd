"""How two facts that lie near each other are related. It only proposes, so someone else has the last word."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from armillary.domain.memory import conflict_words as known
from armillary.domain.memory.conflicts import contradicts
from armillary.domain.search.words import terms_in_order

MIN_CLUSTER, MAX_CLUSTER = 4, 6
MAX_JOINED = 800
"""A longer fact would take most of a whisper."""
CONTAINED = 0.6
"""The share of the fuller text's terms that a duplicate within it must have."""
SAME_MEANING, SAME_SUBJECT = 0.91, 0.7
"""Cosines, checked on the default model by `benchmarks.likeness`."""
SHARED_TERMS, OVERLAP = 2, 0.2
_TURNS = {"before", "after", "above", "below", "over", "under", "off", "only", "until", "more", "less"}
"""Too common to be terms, yet each can reverse a fact."""


class _Sense(NamedTuple):
    terms: frozenset[str]
    turns: frozenset[str]
    negated: bool

    @property
    def figures(self) -> set[str]:
        return {term for term in self.terms if any(map(str.isdigit, term))}


@lru_cache(maxsize=1_024)
def _sense(text: str) -> _Sense:
    words = re.findall(r"\w+", re.sub("['\u2019]", "", text.lower()))
    terms = frozenset(known.SYNONYMS.get(term, term) for term in terms_in_order(text)) - set(known.NEGATIONS)
    return _Sense(terms, frozenset(_TURNS.intersection(words)), sum(word in known.NEGATIONS for word in words) % 2 == 1)


def relation(one: str, other: str, cosine: float | None) -> Literal["conflict", "duplicate", "cluster"] | None:
    """`cluster` if they are only on one subject. Without a model there is no cosine, and words alone decide."""
    if contradicts(one, other):
        return "conflict"
    less, more = sorted((_sense(one), _sense(other)), key=lambda sense: len(sense.terms))
    shared = len(less.terms & more.terms)
    if (less.turns, less.negated) == (more.turns, more.negated) and shared:
        contained = shared == len(less.terms) and shared >= CONTAINED * len(more.terms)
        if contained or ((cosine or 0) >= SAME_MEANING and less.figures == more.figures):
            return "duplicate"
    by_words = shared >= SHARED_TERMS and shared >= OVERLAP * len(less.terms | more.terms)
    return "cluster" if by_words or (cosine or 0) >= SAME_SUBJECT else None


def is_fuller(one: str, other: str) -> bool:
    return len(_sense(one).terms) > len(_sense(other).terms)


def joined(texts: Sequence[str]) -> str | None:
    """A first draft of one fact that says them all. None if it would be too long."""
    text = " ".join(each if each[-1] in ".!?。" else f"{each}." for each in texts)
    return text if len(text) <= MAX_JOINED else None
