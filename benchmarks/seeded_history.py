"""A year of sessions for a running stack: real ones are derived, and SQL then copies every row of them."""

import os
from collections.abc import Iterator
from typing import Any

from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.cli.local.data_folder import DataFolder
from armillary.domain.demo import fleet
from armillary.domain.files import uses
from armillary.domain.finding import indexing
from armillary.domain.sessions.changes import due
from armillary.domain.sessions.signals import Repo
from armillary.domain.stats import tally
from armillary.infra.clock import now_ms
from armillary.infra.db import engine, transaction
from armillary.infra.settings import get_settings
from tests.support.events import spooled, store
from tests.support.hooks import bash, hook
from tests.support.stack import Stack
from tests.support.transcripts import ship_recording
from tests.support.waiting import until

LONG = "long-session"
LONG_STEPS = 5_000
USUAL = "demo-live-1"
NOTES = [[f"lessons/{name}-{number}.md" for number in range(4)] for name in fleet.PROJECTS]
_DAY = 86_400_000
_QUARTER = 900_000
_TIMES = frozenset({"started_at", "last_seen", "ended_at", "phase_since", "at", "wall", "clock", "start"})
_NAMES = frozenset({"public_id", "agent_session_id", "event_id", "start_event", "end_event", "response_id"})
_OF_SESSIONS = text("""
    SELECT conrelid::regclass::text FROM pg_constraint
    WHERE confrelid IN ('sessions'::regclass, 'tool_calls'::regclass, 'messages'::regclass)
        AND conrelid <> 'transcripts'::regclass
    GROUP BY 1 ORDER BY max(confrelid), 1
""")
_COLUMNS = text("""
    SELECT column_name FROM information_schema.columns
    WHERE table_name = :table AND is_identity = 'NO' AND is_generated = 'NEVER'
""")
_COPY_BUCKETS = text("""
    INSERT INTO usage_buckets AS b
    SELECT start - shift, host_id, source, place, model, band, reported, sum(responses),
        sum(input), sum(cache_read), sum(cache_write), sum(output), sum(reported_nano)
    FROM usage_buckets, (SELECT DISTINCT copy, shift FROM copies) c GROUP BY 1, 2, 3, 4, 5, 6, 7
    ON CONFLICT DO NOTHING
""")


def _long_session() -> Iterator[dict[str, Any]]:
    """No two of its commands are alike, so that no cache flatters it."""
    for step in range(LONG_STEPS):
        if step % 25 == 0:
            yield hook("UserPromptSubmit", LONG, prompt=f"Mend the failing tests of part {step // 25}. " * 4)
        command = f"cd src && pytest -q tests/test_{step}.py 2>&1 | tail -20"
        yield bash("PreToolUse", f"call-{step}", LONG, command)
        yield bash("PostToolUse", f"call-{step}", LONG, command, tool_response={"stdout": "ok\n" * 150})
        if step % 25 == 24:
            yield hook("Stop", LONG, last_assistant_message="They pass now. The **fixture** was stale. " * 20)


def _derive_originals() -> None:
    began, sessions = now_ms() - 2 * _DAY, dict[tuple[str, str], list[dict[str, Any]]]()
    for cue in fleet.script([Repo(f"{fleet.HOME}/{name}") for name in fleet.PROJECTS], NOTES):
        sessions.setdefault((cue.source, cue.payload["session_id"]), []).append(cue.payload)
    store(*(spooled(payloads, source, began=began, step=2_000) for (source, _), payloads in sessions.items()))
    store(spooled(list(_long_session()), began=began, step=2_000))
    for scenario in ("claude/full", "codex/full", "gemini/full"):
        ship_recording(scenario)

    def caught_up() -> bool:
        with transaction() as db:
            tally.tally_sessions(db)
            indexing.index_sessions(db)
            return not any(due(db, follower) for follower in (uses.FOLLOWER, tally.FOLLOWER, indexing.FOLLOWER))

    until(caught_up, 600)


def _copy(db: Session, table: str, key: str) -> None:
    values = {key: "c.new"}
    for name in db.scalars(_COLUMNS, {"table": table}):
        change = " - c.shift" if name in _TIMES else " || '-' || c.copy" if name in _NAMES else ""
        values.setdefault(name, f't."{name}"{change}')
    if table == "sessions":
        values |= {"listed_until": "0", "changes_at": "NULL"}
    names = ", ".join(f'"{name}"' for name in values)
    source = f"FROM copies c JOIN {table} t ON t.{key} = c.old ORDER BY c.new"
    db.execute(text(f"INSERT INTO {table} ({names}) SELECT {', '.join(values.values())} {source}"))


def seed_history(stack: Stack, events: int = 1_000_000) -> int:
    """Returns how many events there are. This process uses the stack's database from then on."""
    os.environ.update(until(DataFolder(stack.data).running_stack))
    get_settings.cache_clear()
    _derive_originals()
    with transaction() as db:
        # The copies are as sound as their originals, and checking each row's keys would take most of the time.
        db.execute(text("SET LOCAL statement_timeout = 0; SET LOCAL session_replication_role = replica"))
        counted = "SELECT count(*) FROM events e JOIN sessions s ON s.id = e.session_id WHERE public_id <> :long"
        copies = events // db.execute(text(counted), {"long": LONG}).scalar_one()
        db.execute(
            text(f"""
                CREATE TEMPORARY TABLE copies ON COMMIT DROP AS
                SELECT id AS old, nextval(pg_get_serial_sequence('sessions', 'id')) AS new, copy,
                    CAST(copy AS bigint) * {365 * _DAY // _QUARTER} / {max(copies, 1)} * {_QUARTER} AS shift
                FROM sessions, generate_series(1, {copies}) AS copy WHERE public_id <> '{LONG}'
            """)
        )
        _copy(db, "sessions", "id")
        for table in db.scalars(_OF_SESSIONS).all():
            _copy(db, table, "session_id")
        db.execute(_COPY_BUCKETS)
        total: int = db.execute(text("SELECT count(*) FROM events")).scalar_one()
    with engine().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("SET statement_timeout = 0"))
        connection.execute(text("VACUUM ANALYZE"))
    return total
