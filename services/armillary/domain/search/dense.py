"""The chunks nearest to a vector.

Every sketch in scope is compared by Hamming distance, and the nearest are then measured exactly. Unlike a
graph index, this loses nothing to a filter and serves vectors of any size.
"""

import numpy as np
from sqlalchemy.orm import Session

from armillary.domain.search.scope import Ints, Scope, Scores, fetch

SHORTLIST = 600

# The model is checked in the same statement, so that a change of model cannot fall between the two.
_COSINES = """
    SELECT note, position, 1 - (vector <=> %(vector)s::halfvec)
    FROM (
        (
            SELECT note, position, hash FROM search_sketches
            WHERE bits IS NOT NULL AND get_bit(%(mask)s, least(note, %(beyond)s)) = 1
            ORDER BY bits <~> binary_quantize(%(vector)s::halfvec) LIMIT %(shortlist)s
        )
        UNION
        SELECT note, position, hash
        FROM unnest(%(notes)s::int[], %(positions)s::int[]) wanted (note, position)
        JOIN search_sketches USING (note, position)
    ) near, LATERAL (SELECT vector FROM search_vectors WHERE hash = near.hash LIMIT 1) found
    WHERE (SELECT model FROM search_state) = %(model)s
"""
_CENTRE = """
    SELECT avg(vector)::text FROM search_sketches JOIN search_vectors USING (hash)
    WHERE note = %(note)s AND (SELECT model FROM search_state) = %(model)s
"""


def cosines(db: Session, scope: Scope, model: str, vector: str, wanted: Ints, shortlist: int = SHORTLIST) -> Scores:
    """For the nearest chunks and those `wanted`. It is NaN for the rest, and for any not yet embedded."""
    found = np.full(len(scope.owners), np.nan)
    if not len(found):
        return found
    mask, beyond = scope.chunk_counts > 0, len(scope.chunk_counts) - 1
    notes, positions = scope.stored(wanted)
    values = {"mask": np.packbits(mask, bitorder="little").tobytes(), "beyond": beyond, "shortlist": shortlist}
    if rows := fetch(db, _COSINES, vector=vector, model=model, notes=notes, positions=positions, **values):
        table = np.array(rows)
        inside, chunks = scope.locate(table[:, 0].astype(np.int64), table[:, 1].astype(np.int64))
        found[chunks] = table[inside, 2]
    return found


def centre_of(db: Session, note: int, model: str) -> str | None:
    """The mean of a note's vectors, or None if it has none."""
    ((centre,),) = fetch(db, _CENTRE, note=note, model=model)
    return str(centre) if centre else None
