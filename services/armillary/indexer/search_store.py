"""Writes notes to the search tables, touching only the postings that they had or now have."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

from armillary.domain.search.analysis import Analysis
from armillary.domain.search.postings import BLOCK, pack, replaced
from armillary.indexer.store import Connection, copy_rows

TABLES = ("search_notes", "search_terms", "search_chunks", "search_postings", "search_sketches")

_NOTE = {"number": "int4", "path": "text", "digest": "text", "rules": "text", "private": "bool", "day": "date"}
_NOTE |= dict.fromkeys(("chunks", "length", "characters"), "int4")
_PLACE = {"note": "int4", "position": "int4"}
_CHUNK = _PLACE | {"context": "text", "headings": "text[]", "anchor": "text", "text": "text"}


@dataclass(frozen=True, slots=True)
class Entry:
    analysis: Analysis
    digest: str
    private: bool
    day: date
    characters: int


class Update:
    """Gathers a batch in memory, a note at a time, and writes it in one transaction."""

    def __init__(self, db: Connection, paths: list[str], rules: str) -> None:
        self._db, self._rules = db, rules
        known = "SELECT path, number FROM search_notes WHERE path = ANY(%s)"
        self._numbers: dict[str, int] = dict(db.execute(known, [paths], prepare=False).fetchall())
        ((self._next,),) = db.execute("SELECT coalesce(max(number) + 1, 0) FROM search_notes")
        self._touched: list[int] = []
        self._notes: list[tuple[object, ...]] = []
        self._terms: list[tuple[int, str, bytes]] = []
        self._chunks: list[tuple[object, ...]] = []
        self._hashes: list[tuple[int, int, bytes]] = []
        self._postings: dict[int, dict[str, bytearray]] = defaultdict(lambda: defaultdict(bytearray))

    def in_order(self, paths: list[str]) -> list[str]:
        """As they must be added, which keeps each row's records in order."""
        return sorted(paths, key=lambda path: self._numbers.get(path, self._next))

    @property
    def ends_block(self) -> bool:
        """Whether the last note filled a block. Stopping there spares the next batch from rewriting its rows."""
        return bool(self._touched) and self._touched[-1] % BLOCK == BLOCK - 1

    def remove(self, path: str) -> None:
        if path in self._numbers:
            self._touched.append(self._numbers[path])

    def put(self, path: str, entry: Entry) -> None:
        number = self._numbers.get(path, self._next)
        self._next = max(self._next, number + 1)
        self._touched.append(number)
        analysis, postings, slot = entry.analysis, self._postings[number // BLOCK], number % BLOCK
        counts: Counter[str] = Counter()
        for position, counted in enumerate(analysis.chunks):
            chunk, length = counted.chunk, min(counted.terms.total(), 0xFFFF)
            once = pack(slot, 1, position, length)
            for term, count in counted.terms.items():
                postings[term] += once if count == 1 else pack(slot, min(count, 0xFF), position, length)
            counts.update(counted.terms.elements())
            self._chunks.append((number, position, counted.context, list(chunk.headings), chunk.anchor, chunk.text))
            self._hashes.append((number, position, counted.hash))
        for term, weight in analysis.names.items():
            postings[term] += pack(slot, weight, 0, analysis.title_length)
        sizes = (len(analysis.chunks), counts.total(), entry.characters)
        self._notes.append((number, path, entry.digest, self._rules, entry.private, entry.day, *sizes))
        terms = [*counts.most_common(), *analysis.names.items()]
        self._terms.append((number, " ".join([t for t, _ in terms]), bytes([min(n, 0xFF) for _, n in terms])))

    def write(self) -> None:
        if not self._touched:
            return
        db = self._db
        with db.transaction():
            self._delete("search_notes WHERE number = ANY(%s)")
            self._delete("search_chunks WHERE note = ANY(%s)")
            former = self._delete("search_terms WHERE note = ANY(%s) RETURNING note, terms")
            # A chunk that is as it was, wherever it has moved, stays embedded.
            sketches = dict(self._delete("search_sketches WHERE note = ANY(%s) RETURNING hash, bits::text"))
            for block in {number // BLOCK for number in self._touched}:
                self._write_block(block, {t for note, terms in former if note // BLOCK == block for t in terms.split()})
            copy_rows(db, "search_notes", _NOTE, self._notes)
            copy_rows(db, "search_terms", {"note": "int4", "terms": "text", "counts": "bytea"}, self._terms)
            copy_rows(db, "search_chunks", _CHUNK, self._chunks)
            with (
                db.cursor() as cursor,
                cursor.copy("COPY search_sketches (note, position, hash, bits) FROM STDIN") as copy,
            ):
                for note, position, hash_ in self._hashes:
                    copy.write_row((note, position, hash_, sketches.get(hash_)))
            # Searches keep their scope for as long as this row is not written.
            db.execute("UPDATE search_state SET revision = revision")

    def _delete(self, rest: str) -> list[tuple[Any, ...]]:
        # A plan cached while the table was small would go on reading all of it.
        cursor = self._db.execute(f"DELETE FROM {rest}", [self._touched], prepare=False)
        return cursor.fetchall() if cursor.description else []

    def _write_block(self, block: int, former_terms: set[str]) -> None:
        db, added = self._db, self._postings[block]
        slots = [number % BLOCK for number in self._touched if number // BLOCK == block]
        terms = sorted(former_terms.union(added))
        where = "search_postings WHERE term = ANY(string_to_array(%s, ' ')) AND block = %s"
        stored: dict[str, bytes] = {}
        occupied = "SELECT FROM search_notes WHERE number BETWEEN %s AND %s LIMIT 1"
        if former_terms or db.execute(occupied, [block * BLOCK, (block + 1) * BLOCK - 1]).fetchone() is not None:
            rows = db.execute(f"SELECT term, data FROM {where}", [" ".join(terms), block], prepare=False, binary=True)
            stored = dict(rows.fetchall())
        merged = ((term, replaced(stored.get(term, b""), slots, bytes(added.get(term, b"")))) for term in terms)
        changed = {term: data for term, data in merged if data != stored.get(term, b"")}
        if stale := changed.keys() & stored.keys():
            db.execute(f"DELETE FROM {where}", [" ".join(stale), block], prepare=False)
        columns = {"term": "text", "block": "int4", "data": "bytea"}
        copy_rows(db, "search_postings", columns, ((term, block, data) for term, data in changed.items() if data))


def analyze(db: Connection) -> None:
    with db.transaction():
        db.execute("SET LOCAL default_statistics_target = 5")
        db.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(TABLES)}")
