"""Two live sessions that write the same file."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from armillary.domain.files.collisions import collisions
from armillary.domain.needs.kind import HOUR, SECOND, Kind
from armillary.domain.needs.schemas import Need

_NAMED = 3


def _find(db: Session, now: int) -> Iterator[Need]:
    for collision in collisions(db, now):
        paths, (earlier, later) = collision.paths, collision.writers
        files = f"{len(paths)} files" if len(paths) > 1 else "file"
        yield Need(
            id=collision.id,
            kind="collision",
            title=f"Two sessions write the same {files} in {collision.place_name}",
            detail=", ".join(paths[:_NAMED]) + (", …" if len(paths) > _NAMED else ""),
            host=" and ".join(dict.fromkeys((earlier.host, later.host))),
            session_id=later.session_id,
            link=f"#/sessions/{later.session_id}",
            since=collision.since,
            demo=earlier.demo or later.demo,
        )


COLLISION = Kind("collision", _find, grace=20 * SECOND, memory=HOUR)
