"""Fills in the vectors of facts and chunks that have none."""

from collections.abc import Iterable
from concurrent.futures import Future
from itertools import combinations
from statistics import fmean
from typing import Protocol

from armillary.domain.search.analysis import embedded_text
from armillary.domain.search.embedder import EmbeddingError, Vector, vector_text
from armillary.domain.search.meaning import FLOOR_SHARE
from armillary.domain.search.status import UNEMBEDDED_FACTS
from armillary.indexer.store import Connection

BATCH = 16

_UNRELATED = (
    "The ferry leaves the harbour twice a day in winter.",
    "Rotate the signing key before the certificate expires.",
    "Simmer the lentils with cumin until they are soft.",
    "Her second symphony was first played in a school hall.",
    "Interest on the loan is charged at the end of each quarter.",
    "The goalkeeper saved two penalties in extra time.",
    "Moss grows thickest on the shaded side of the wall.",
    "A fever that lasts three days needs a doctor.",
)
# The highest numbers are the notes most lately made.
_PENDING = """
    SELECT note, position, hash, context, text, EXISTS (SELECT FROM search_vectors v WHERE v.hash = pending.hash)
    FROM (
        SELECT note, position, hash FROM search_sketches WHERE bits IS NULL ORDER BY note DESC, position DESC LIMIT %s
    ) pending JOIN search_chunks USING (note, position)
"""
_PENDING_FACTS = f"SELECT text_hash, text FROM {UNEMBEDDED_FACTS} ORDER BY revision DESC LIMIT %s"
# A row that is being rewritten is skipped, so that the two writers cannot deadlock.
_SKETCH = """
    UPDATE search_sketches s SET bits = (SELECT binary_quantize(vector) FROM search_vectors v WHERE v.hash = s.hash)
    WHERE (note, position) IN (
        SELECT note, position FROM search_sketches
        WHERE (note, position) IN (SELECT * FROM unnest(%s::int[], %s::int[])) FOR UPDATE SKIP LOCKED
    )
"""


class Model(Protocol):
    model: str

    def submit(self, texts: list[str], *, query: bool = False) -> Future[list[Vector]]: ...


def adopt(db: Connection, embedder: Model) -> None:
    """Proves that the model works, and only then drops another's vectors: a mistyped name costs nothing."""
    vectors = embedder.submit(list(_UNRELATED)).result()
    baseline = fmean(sum(x * y for x, y in zip(a, b, strict=True)) for a, b in combinations(vectors, 2))
    floor = baseline + FLOOR_SHARE * (1 - baseline)
    with db.transaction():
        ((model, former_floor),) = db.execute("SELECT model, floor FROM search_state")
        # Other weights under the same name, as in a folder whose files were replaced, move the floor.
        if model != embedder.model or not abs(floor - former_floor) < 1e-3:
            # An edit under way would otherwise carry old sketches over.
            db.execute("LOCK TABLE search_sketches IN EXCLUSIVE MODE")
            db.execute("UPDATE search_sketches SET bits = NULL WHERE bits IS NOT NULL")
            db.execute("DELETE FROM search_vectors")
            db.execute("DELETE FROM fact_vectors")
        db.execute("UPDATE search_state SET model = %s, floor = %s, failure = NULL", [embedder.model, floor])


def _vectors(embedder: Model, texts: Iterable[str]) -> list[str]:
    vectors = list(map(vector_text, embedder.submit(list(texts)).result()))
    if any("n" in vector for vector in vectors):
        raise EmbeddingError("it gave a vector that is not a number")
    return vectors


def embed_some(db: Connection, embedder: Model) -> bool:
    """Follows `adopt`. False if nothing was waiting. Facts go first, so that none waits for a large vault."""
    return _embed_facts(db, embedder) or _embed_chunks(db, embedder)


def _embed_facts(db: Connection, embedder: Model) -> bool:
    if texts := dict(db.execute(_PENDING_FACTS, [BATCH], prepare=False).fetchall()):
        insert = "INSERT INTO fact_vectors SELECT * FROM unnest(%s::text[], %s::text[]::halfvec[])"
        db.execute(insert, [list(texts), _vectors(embedder, texts.values())], prepare=False)
    return bool(texts)


def _embed_chunks(db: Connection, embedder: Model) -> bool:
    rows = db.execute(_PENDING, [BATCH], prepare=False).fetchall()
    if not rows:
        return False
    if texts := {hash_: embedded_text(context, text) for _, _, hash_, context, text, known in rows if not known}:
        insert = "INSERT INTO search_vectors SELECT * FROM unnest(%s::bytea[], %s::text[]::halfvec[])"
        db.execute(insert, [list(texts), _vectors(embedder, texts.values())], prepare=False)
    db.execute(_SKETCH, [[row[0] for row in rows], [row[1] for row in rows]], prepare=False)
    return True


def prune(db: Connection) -> None:
    """Forgets the vectors of texts that no note or fact has any longer."""
    db.execute("DELETE FROM search_vectors v WHERE NOT EXISTS (SELECT FROM search_sketches s WHERE s.hash = v.hash)")
    db.execute("DELETE FROM fact_vectors WHERE NOT EXISTS (SELECT FROM facts WHERE text_hash = hash)")


def record_failure(db: Connection, cause: str | None) -> None:
    db.execute("UPDATE search_state SET failure = %s", [cause])
