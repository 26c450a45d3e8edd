"""Makes the rows of `facts` from the stored lines, and notes what a person did away with."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, Text, any_, cast, delete, func, select, update
from sqlalchemy.dialects.postgresql import ARRAY, insert
from sqlalchemy.orm import Session

from armillary.domain.memory.conflicts import subject_words
from armillary.domain.memory.copies import Copy, resolve
from armillary.domain.memory.entries import Entry
from armillary.domain.memory.lines import is_edited, read_line
from armillary.domain.memory.models import REVISIONS, FactRow, LineRow, UnseenRow, WordingRow
from armillary.domain.memory.schemas import TOPIC
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.topics import is_archived, topic_of
from armillary.domain.memory.wording import SEAL_PART, gist, seal, text_hash
from armillary.infra import bus
from armillary.infra.clock import now_ms

MAX_PAIRS = 10_000
"""Of vanished and new bullets, that are compared to find which became which."""
_KNOWN = (FactRow.id, FactRow.line_id, FactRow.path, FactRow.line, FactRow.text, FactRow.state, FactRow.ended_by)
_Known = Row[str, str, str, str, str, str, str | None, int]
_PAST = (State.REPLACED, State.MERGED, State.FORGOTTEN)


def among(values: Iterable[str]) -> Any:
    """For `column == among(...)`: one parameter, however many values."""
    return any_(cast(list(values), ARRAY(Text)))


def entry_of(fact: FactRow) -> Entry:
    entry = read_line(fact.line)
    assert entry is not None
    return entry if entry.id == fact.id else replace(entry, id=fact.id, seal=seal(entry.text))


def _values(line_id: str, copy: Copy, changed_at: int) -> dict[str, Any]:
    entry, writer = copy.entry, copy.entry.writer
    state = State.ARCHIVED if entry.state is State.CURRENT and is_archived(copy.path) else entry.state
    guarded = state is State.CURRENT and (writer.by is Authority.HUMAN or entry.pinned or entry.promoted)
    return {
        "id": entry.id,
        "line_id": line_id,
        "topic": topic_of(copy.path),
        "path": copy.path,
        "text": entry.text,
        "text_hash": text_hash(entry.text),
        "gist": gist(entry.text),
        "words": subject_words(entry.text) if guarded else None,
        "authority": writer.by,
        "state": state,
        "created_at": writer.at,
        "host": writer.host,
        "agent": writer.agent,
        "session": writer.session,
        "project": entry.project,
        "promoted": entry.promoted,
        "pinned": entry.pinned,
        "expires_at": entry.expires,
        "target_id": entry.target,
        "successor_id": entry.successor if entry.ended else None,
        "ended_by": entry.ender.by if entry.ended and entry.ender else None,
        "changed_at": changed_at,
        "line": copy.source,
    }


def wording_row(fact_id: str, sealed: str, text: str | None = None, *, journalled: bool = False) -> dict[str, Any]:
    at = now_ms()
    return dict(fact_id=fact_id, seal=sealed, gist=sealed[SEAL_PART:], text=text, at=at, journalled=journalled)  # noqa: C408


def store_wordings(db: Session, rows: list[dict[str, Any]]) -> None:
    if rows:
        new = insert(WordingRow)
        kept = {
            "text": func.coalesce(new.excluded.text, WordingRow.text),
            "journalled": new.excluded.journalled | WordingRow.journalled,
        }
        db.connection().execute(new.on_conflict_do_update(index_elements=["fact_id", "seal"], set_=kept), rows)


def _rewritten_as(old: _Known, fresh: list[dict[str, Any]]) -> str | None:
    """A bullet with no trailer gets a new id with each edit, and only its likeness ties the two together."""
    words, best = set(old.text.lower().split()), (0.5, "")
    for values in fresh:
        if values["path"] == old.path:
            other = set(values["text"].lower().split())
            likeness = 1 if values["text"].startswith(old.text) else 2 * len(words & other) / (len(words) + len(other))
            best = max(best, (likeness, values["id"]))
    return best[1] or None


def _remove(db: Session, gone: list[_Known], fresh: list[dict[str, Any]], saved: Collection[str]) -> None:
    overwritten = set(db.scalars(select(UnseenRow.line_id).where(UnseenRow.overwritten)))
    typed = [values for values in fresh if values["created_at"] is None]
    typed = typed if len(typed) * len(gone) <= MAX_PAIRS else []
    spent = {old.id for old in gone if old.state in _PAST and old.ended_by != Authority.HUMAN}
    db.execute(delete(FactRow).where(FactRow.id == among(spent)).execution_options(synchronize_session=False))
    wordings, groups = [], defaultdict(list)
    for old in (old for old in gone if old.id not in spent):
        # A file that goes as a whole may only have been moved, so it passes no verdict on its facts.
        on_purpose = old.path in saved and old.line_id not in overwritten
        if on_purpose and old.state != State.MERGED:
            wordings.append(wording_row(old.id, seal(old.text)))
        groups[(Authority.HUMAN, _rewritten_as(old, typed)) if on_purpose else (None, None)].append(old.id)
    store_wordings(db, wordings)
    for (by, successor), ids in groups.items():
        removed = {"state": State.REMOVED, "ended_by": by, "successor_id": successor, "words": None}
        change = update(FactRow).where(FactRow.id == among(ids))
        db.connection().execute(change.values(**removed, changed_at=now_ms(), revision=REVISIONS.next_value()))


def derive(db: Session, line_ids: Collection[str], saved: Mapping[str, int], *, anew: bool = False) -> None:
    """Brings the facts of those lines up to date. `saved` has the time of each file that was just read."""
    copies: dict[str, list[Copy]] = {line_id: [] for line_id in line_ids}
    stored = select(LineRow.line_id, LineRow.path, LineRow.line).where(LineRow.line_id == among(line_ids))
    for line_id, path, source in db.execute(stored):
        if entry := read_line(source):
            copies[line_id].append(Copy(path, source, entry))
    resolved = [(line_id, copy) for line_id, each in copies.items() for copy in resolve(each)]
    # An edited copy that has been given its id in the file is no longer known by the id that it was copied with.
    wanted = {copy.entry.id: (line_id, copy) for line_id, copy in sorted(resolved, key=lambda p: p[0] == p[1].entry.id)}
    about = (FactRow.line_id == among(line_ids)) | (FactRow.id == among(wanted))
    known = {row.id: row for row in db.execute(select(*_KNOWN, FactRow.changed_at).where(about))}

    now, rows, wordings = now_ms(), [], []
    for line_id, copy in (wanted[copy.entry.id] for _, copy in resolved):
        entry, old = copy.entry, known.get(copy.entry.id)
        same = old is not None and old.state != State.REMOVED and (old.path, old.line) == copy[:2]
        if same and not anew:
            continue
        written = None if is_edited(entry) else entry.changed or entry.writer.at
        first_seen = min(now, written or saved.get(copy.path, now))
        rows.append(_values(line_id, copy, first_seen if old is None else old.changed_at if same else now))
        if is_edited(entry):
            wordings.append(wording_row(entry.id, entry.seal, journalled=True))
        if old and old.text != entry.text and entry.authority is Authority.HUMAN:
            wordings.append(wording_row(entry.id, seal(old.text), old.text))
    if rows:
        rows.sort(key=lambda values: values["changed_at"])
        new = insert(FactRow).values(revision=REVISIONS.next_value())
        fields = {name: new.excluded[name] for name in (*rows[0], "revision")}
        db.connection().execute(new.on_conflict_do_update(index_elements=["id"], set_=fields), rows)
    store_wordings(db, wordings)
    if gone := [old for old in known.values() if old.id not in wanted and old.state != State.REMOVED]:
        _remove(db, gone, [values for values in rows if values["id"] not in known], saved)
    if rows or gone:
        for loaded in [each for each in db if isinstance(each, FactRow) and each.__dict__.get("id") in known]:
            db.expire(loaded)
        announce(db)


def announce(db: Session) -> None:
    if not db.info.get(TOPIC):
        db.info[TOPIC] = True
        bus.announce(db, TOPIC)
