"""Ends the share of a note or folder that was deleted, in the transaction that takes it out of the index."""

import os
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from psycopg.types.json import Jsonb

from armillary.domain.shares.extent import Extent
from armillary.domain.shares.presence import (
    MAX_WITNESSES,
    Presence,
    Witness,
    continues,
    is_edit_of,
    is_recognised,
    sketch_of,
)
from armillary.domain.vault.decoding import decode
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.roots import Roots
from armillary.indexer.store import Connection

SAVE_SECONDS = 1.0
"""An editor that saves by moving the old file away has this long to write the new one."""
_NOTES = "SELECT path, digest, encode(disk_path, 'hex') FROM notes"
_SAMPLE = f"ORDER BY md5(path) LIMIT {MAX_WITNESSES}"


@dataclass(frozen=True, slots=True)
class _Share:
    id: int
    extent: Extent
    presence: Presence
    witnesses: list[Witness]
    sketch: list[int]


def review_shares(
    db: Connection,
    roots: Roots,
    changed: Collection[str] | None,
    *,
    watched: bool,
    dropped: bool = False,
    moved: bool = False,
) -> bool:
    """Says whether any link has stopped or started to work. Call it once the tables are written.

    `changed` is None if any path may have. `watched` is for changes that were announced as they happened, `dropped`
    for a missing vault whose index is being kept, and `moved` for a vault at another path than before.
    """
    rows = db.execute("SELECT id, kind, path, presence, witnesses, sketch FROM shares WHERE presence <> 'deleted'")
    deadline, news = time.monotonic() + SAVE_SECONDS, False
    for id_, kind, path, presence, witnesses, sketch in rows.fetchall():
        share = _Share(id_, Extent(kind, path), Presence(presence), [Witness(*each) for each in witnesses], sketch)
        if dropped and not in_memory(f"{path}/"):
            verdict = _put_to_sleep(db, share)
        elif changed is None or presence == Presence.AWAY or any(map(share.extent.covers, changed)):
            verdict = _judge(db, roots, share, deadline, doubted=moved or presence == Presence.AWAY)
            if kind == "note" and verdict[0] == Presence.HERE and not set(verdict[1]) <= set(share.witnesses):
                verdict = _judge_edit(db, roots, share, verdict[1][0], watched=watched and presence == Presence.HERE)
        else:
            continue
        if verdict != (share.presence, share.witnesses):
            db.execute(
                "UPDATE shares SET presence = %s, witnesses = %s WHERE id = %s", (verdict[0], Jsonb(verdict[1]), id_)
            )
            news |= verdict[0] != share.presence
    if news:
        # Unlike the index, this cannot be worked out again from the files.
        db.execute("SET LOCAL synchronous_commit = on")
    return news


def _put_to_sleep(db: Connection, share: _Share) -> tuple[Presence, list[Witness]]:
    """The rest of the vault joins the witnesses, so that a shared note may come back edited."""
    if share.presence == Presence.AWAY:
        return share.presence, share.witnesses
    others = [Witness(*row) for row in db.execute(f"{_NOTES} WHERE NOT starts_with(path, '@memory/') {_SAMPLE}")]
    return Presence.AWAY, list(dict.fromkeys(share.witnesses + others))


def _judge(
    db: Connection, roots: Roots, share: _Share, deadline: float, *, doubted: bool
) -> tuple[Presence, list[Witness]]:
    before, bounds = share.witnesses, share.extent.bounds
    now = [Witness(*row) for row in db.execute(f"{_NOTES} WHERE path >= %s AND path < %s {_SAMPLE}", bounds)]
    if now == before and not doubted:
        return Presence.HERE, now
    if now:
        same = f"{_NOTES} WHERE path = ANY(%s) OR (path >= %s AND path < %s AND digest = ANY(%s))"
        paths, digests = [note.path for note in before], [note.digest for note in before]
        kept = [Witness(*row) for row in db.execute(same, (paths, *bounds, digests), prepare=False)]
        if (is_recognised if doubted else continues)(before, kept):
            return Presence.HERE, now
    own = [note for note in before if share.extent.covers(note.path)]
    if not doubted and _comes_back(roots, own, deadline):
        return Presence.HERE, before
    if not now and any(_left_nothing_behind(roots, note) for note in own):
        return Presence.AWAY, before
    return Presence.DELETED, []


def _judge_edit(
    db: Connection, roots: Roots, share: _Share, now: Witness, *, watched: bool
) -> tuple[Presence, list[Witness]]:
    """While nobody watched, the note may have been deleted and another written at its path."""
    try:
        text = decode(roots.read(bytes.fromhex(now.disk_path))).text
    except OSError:
        text = ""
    if not text.strip():
        # It may be in the middle of a save, and shows nothing meanwhile.
        return Presence.HERE, share.witnesses
    if not watched and not is_edit_of(share.sketch, text):
        return Presence.DELETED, []
    db.execute("UPDATE shares SET sketch = %s WHERE id = %s", (Jsonb(sketch_of(text)), share.id))
    return Presence.HERE, [now]


def _comes_back(roots: Roots, notes: list[Witness], deadline: float) -> bool:
    places = [Path(*roots.locate(bytes.fromhex(note.disk_path))) for note in notes]
    while not any(map(os.path.isfile, places)):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.02)
    return True


def _left_nothing_behind(roots: Roots, note: Witness) -> bool:
    """Whether the nearest folder above it is empty or unreadable, as the place of a dropped mount is."""
    root, folder = roots.locate(bytes.fromhex(note.disk_path))
    while folder:
        folder = folder.rpartition("/")[0]
        try:
            with os.scandir(root / folder) as entries:
                return next(entries, None) is None
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            break
    return True
