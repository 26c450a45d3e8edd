"""The words of facts, indexed in this process by the hash of each text.

Facts are short and few, so this costs little. A text is added when a search first meets it, so none is missed.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse, repeat

import numpy as np

from armillary.domain.search.lexical import K1, B, rarity
from armillary.domain.search.scope import Ints, Scores
from armillary.domain.search.words import count_terms

SPARE = 20_000
"""So many texts beyond the largest search are taken to be old wordings, and the index starts again."""
MAX_EXPANSIONS = 50


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Of some terms, among some texts."""

    lengths: Scores
    places: dict[str, Ints]
    """For each term that occurs, the texts that have it."""

    def rarity(self, term: str) -> float:
        return rarity(len(self.places.get(term, ())), len(self.lengths))

    def scores(self, weights: Mapping[str, float]) -> Scores:
        """BM25, in which saying a word twice counts for nothing."""
        total = np.zeros(len(self.lengths))
        for term in weights.keys() & self.places.keys():
            total[self.places[term]] += weights[term] * self.rarity(term)
        relative = self.lengths * len(total) / (self.lengths.sum() or 1)
        return np.asarray(total * (K1 + 1) / (1 + K1 * (1 - B + B * relative)))


class Lexicon:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: dict[str, int] = {}
        self._lengths: list[int] = []
        self._postings: dict[str, list[int]] = {}
        self._largest = 0

    def find(
        self,
        hashes: Sequence[str],
        read: Callable[[list[str]], Mapping[str, str]],
        terms: Sequence[str],
        prefixes: tuple[str, ...] = (),
    ) -> Occurrences:
        """Looks for `terms`, and any with one of `prefixes`. `hashes` are distinct, and `read` gives their texts."""
        with self._lock:
            self._largest = max(self._largest, len(hashes))
            if len(self._slots) > self._largest + SPARE:
                self._slots, self._lengths, self._postings = {}, [], {}
            if new := list(filterfalse(self._slots.__contains__, hashes)):
                for hash_, text in read(new).items():
                    self._add(hash_, text)
            # A text that was changed before it could be read gets the slot after the last, which has no words.
            blank = len(self._lengths)
            slots = np.fromiter(map(self._slots.get, hashes, repeat(blank)), np.int64)
            places = np.full(blank + 1, -1)
            places[slots] = np.arange(len(slots))
            begun = sorted((t for t in self._postings if t.startswith(prefixes)), key=len) if prefixes else []
            found = {term: places[self._postings.get(term, [])] for term in (*terms, *begun[:MAX_EXPANSIONS])}
            lengths = np.array([*self._lengths, 0], np.float64)[slots]
        return Occurrences(lengths, {term: at[at >= 0] for term, at in found.items() if at.max(initial=-1) >= 0})

    def _add(self, hash_: str, text: str) -> None:
        slot = self._slots[hash_] = len(self._lengths)
        terms = count_terms(text)
        self._lengths.append(terms.total())
        for term in terms:
            self._postings.setdefault(term, []).append(slot)
