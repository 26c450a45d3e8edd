"""Notes that the same sessions use."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.orm import Session

from armillary.domain.use.visits import Visit, visits

SWEEP = 30
"""A session that used more notes than this was going through the vault, which says nothing of any two."""
_CHOSEN = ("read", "changed", "worked")
"""What a session was merely given is left out: the hits of one search are alike by construction."""


class Pair(NamedTuple):
    first: str
    second: str
    """The paths of the two notes, in order."""
    sessions: int


def chosen_by_session(found: Iterable[Visit]) -> list[set[str]]:
    notes = defaultdict[tuple[int, int | str], set[str]](set)
    for visit in found:
        if visit.how in _CHOSEN and visit.session:
            notes[visit.host, visit.session].add(visit.path)
    return [paths for paths in notes.values() if len(paths) <= SWEEP]


def used_together(db: Session, vault: Path, least: int = 2) -> list[Pair]:
    """The pairs that at least `least` sessions have used, the commonest first."""
    counts = Counter(pair for paths in chosen_by_session(visits(db, vault)) for pair in combinations(sorted(paths), 2))
    pairs = [Pair(*pair, sessions) for pair, sessions in counts.items() if sessions >= least]
    return sorted(pairs, key=lambda pair: (-pair.sessions, pair))
