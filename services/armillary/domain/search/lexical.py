"""BM25 over the postings, for chunks and for whole notes. Its statistics are those of the scope."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from sqlalchemy.orm import Session

from armillary.domain.search.postings import BLOCK, NAME, RECORD, WHOLE_NAME
from armillary.domain.search.proximity import proximity
from armillary.domain.search.query import Query
from armillary.domain.search.scope import Ints, Scope, Scores, best, fetch

K1, B = 0.9, 0.75
REREAD = 40
"""How many of the best chunks are read for how close their matches stand."""
MAX_TERMS = 24
"""A longer query is searched by its rarest terms."""
MAX_EXPANSIONS = 50
EXPANSION_WEIGHT = 0.5
"""Of the longer words that the last one may become, when it is also a word itself."""

_POSTINGS = """
    SELECT term, string_agg(int4send(block) || int4send(octet_length(data)), ''), string_agg(data, '')
    FROM search_postings WHERE term = ANY(%(terms)s) GROUP BY term
"""
# A term that fills its first few blocks is taken to be as common in the rest.
_FREQUENCIES = """
    SELECT wanted, bytes * CASE WHEN blocks < 4 THEN 1 ELSE
        ((SELECT max(number) FROM search_notes) / %(block)s + 1.0) / (last + 1) END::float8
    FROM unnest(%(terms)s::text[]) wanted, LATERAL (
        SELECT sum(octet_length(data)) AS bytes, count(*) AS blocks, max(block) AS last
        FROM (SELECT block, data FROM search_postings WHERE term = wanted ORDER BY block LIMIT 4) sample
    ) found
    WHERE blocks > 0
"""
_TEXTS = """
    SELECT at, context, text
    FROM unnest(%(notes)s::int[], %(positions)s::int[]) WITH ORDINALITY wanted (note, position, at)
    JOIN search_chunks USING (note, position)
"""
_EXPANSIONS = """
    SELECT term FROM unnest(%(prefixes)s::text[]) prefix, LATERAL (
        SELECT term FROM (
            SELECT term FROM search_postings WHERE term >= prefix AND term < prefix || chr(1114111)
            ORDER BY term LIMIT 10000
        ) near
        GROUP BY term ORDER BY count(*) DESC, length(term), term LIMIT %(limit)s
    ) found
"""


@dataclass(frozen=True, slots=True)
class Lexical:
    chunks: Scores
    notes: Scores
    shared: Ints
    """For each note, how many of the query's terms it has."""
    terms: frozenset[str]
    """Those that were searched for, to be highlighted."""


@dataclass(frozen=True, slots=True)
class _Occurrences:
    chunks: Ints
    counts: Scores
    lengths: Scores


def frequencies(db: Session, terms: Collection[str]) -> dict[str, float]:
    """About how many chunks have each term. One that none has is left out."""
    return {term: size / RECORD.itemsize for term, size in fetch(db, _FREQUENCIES, terms=list(terms), block=BLOCK)}


def rarity(found_in: float, total: int) -> float:
    return math.log(1 + (max(total - found_in, 0) + 0.5) / (found_in + 0.5))


def score_words(db: Session, scope: Scope, query: Query) -> Lexical:
    weights = query.terms
    if len(weights) > MAX_TERMS:
        known = frequencies(db, weights)
        rarest = set(sorted(known, key=lambda term: (known[term] / weights[term], term))[:MAX_TERMS])
        weights = {term: weight for term, weight in weights.items() if term in rarest}
    expansions = _expansions(db, query) - weights.keys()
    terms = frozenset(weights.keys() | expansions)
    # One letter begins too much of the text, and is looked for only in names.
    in_text = terms if any(len(prefix) > 1 for prefix in query.prefixes) else weights
    found = _read(db, scope, [*in_text, *(NAME + term for term in terms), WHOLE_NAME + query.name])

    tally = _Tally(scope, found)
    worth = {term: tally.add([term], weight) for term, weight in weights.items()}
    if expansions:
        # They count as one term with the word itself, so that a rare ending cannot outrank it.
        is_word = query.last in found or NAME + query.last in found
        tally.add(expansions, EXPANSION_WEIGHT if is_word else 1, also_counted=[query.last])
    chunks, notes = tally.totals()
    if len(worth) > 1 and query.text:
        top = best(chunks, REREAD)
        numbers, positions = scope.stored(top)
        for at, context, text in fetch(db, _TEXTS, notes=numbers, positions=positions):
            chunks[top[at - 1]] += proximity(context, text, worth)
    if named := found.get(WHOLE_NAME + query.name):
        chunks[named.chunks] += chunks.max() + 1
        notes[scope.owners[named.chunks]] += notes.max() + 1
    return Lexical(chunks, notes, tally.shared, terms)


def _expansions(db: Session, query: Query) -> set[str]:
    prefixes = [*(NAME + prefix for prefix in query.prefixes), *(prefix for prefix in query.prefixes if prefix[1:])]
    rows = fetch(db, _EXPANSIONS, prefixes=prefixes, limit=MAX_EXPANSIONS) if prefixes else []
    return {term.removeprefix(NAME) for (term,) in rows}.union(query.completions)


def _read(db: Session, scope: Scope, terms: list[str]) -> dict[str, _Occurrences]:
    found = {}
    for term, rows, data in fetch(db, _POSTINGS, terms=terms):
        records = np.frombuffer(data, RECORD)
        blocks, sizes = np.frombuffer(rows, ">i4").astype(np.int64).reshape(-1, 2).T
        numbers = np.repeat(blocks * BLOCK, sizes // RECORD.itemsize) + records["slot"]
        inside, chunks = scope.locate(numbers, records["position"].astype(np.int64))
        if len(chunks):
            counts, lengths = (records[name][inside].astype(np.float64) for name in ("count", "length"))
            found[term] = _Occurrences(chunks, counts, lengths)
    return found


def _saturated(counts: Scores, relative_lengths: Scores) -> Scores:
    return counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_lengths))


class _Tally:
    def __init__(self, scope: Scope, found: dict[str, _Occurrences]) -> None:
        self._scope, self._found = scope, found
        self._chunks = np.zeros(len(scope.owners))
        self._notes, self._names = np.zeros(len(scope.numbers)), np.zeros(len(scope.numbers))
        self.shared = np.zeros(len(scope.numbers), np.int64)
        self._length = max(1, int(scope.lengths.sum()))

    def add(self, terms: Collection[str], weight: float, also_counted: Iterable[str] = ()) -> float:
        """Scores `terms` as one, as common as they and `also_counted` together. Returns its worth in a chunk."""
        scope, chunk_count, note_count = self._scope, len(self._chunks), len(self._notes)
        text, names, others = self._merged(terms), self._merged(NAME + t for t in terms), self._merged(also_counted)
        if not len(text.chunks) and not len(names.chunks):
            return 0
        in_chunk = weight * rarity(min(chunk_count, len(text.chunks) + len(others.chunks)), chunk_count)
        saturated = _saturated(text.counts, text.lengths * chunk_count / self._length)
        self._chunks[text.chunks] += in_chunk * saturated

        counts = np.bincount(scope.owners[text.chunks], text.counts, note_count).astype(np.float64)
        has = counts > 0
        has[named := scope.owners[names.chunks]] = True
        self.shared += has
        has[scope.owners[others.chunks]] = True
        worth = weight * rarity(int(has.sum()), note_count)
        self._notes += worth * _saturated(counts, scope.lengths * note_count / self._length)
        # A word says more of a short title than of a long one.
        self._names[named] += worth * _saturated(names.counts / 3, 0.5 + names.lengths / 8)
        return in_chunk

    def totals(self) -> tuple[Scores, Scores]:
        """A note's names count towards its first chunk, and towards any other that matches."""
        credited = self._chunks > 0
        credited[self._scope.starts[:-1]] = True
        return self._chunks + credited * self._names[self._scope.owners], self._notes + self._names

    def _merged(self, terms: Iterable[str]) -> _Occurrences:
        each = [self._found[term] for term in terms if term in self._found]
        if len(each) < 2:
            return each[0] if each else _Occurrences(np.zeros(0, np.int64), np.zeros(0), np.zeros(0))
        counts, lengths = np.zeros(len(self._chunks)), np.zeros(len(self._chunks))
        for one in each:
            counts[one.chunks] += one.counts
            lengths[one.chunks] = one.lengths
        chunks = np.flatnonzero(counts)
        return _Occurrences(chunks, counts[chunks], lengths[chunks])
