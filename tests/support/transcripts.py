"""Recorded transcripts, and a way to put rows straight into the database of the `database` fixture."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import text

from armillary.domain.hosts.models import DIRECT
from armillary.domain.transcripts.shipments import Header, Mark, Piece
from armillary.domain.transcripts.store import store_pieces
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary_companion.transcripts.cleaning import clean
from tests.support.hooks import SOURCES

TRANSCRIPTS = Path(__file__).parent.parent / "fixtures" / "transcripts"
USAGE = json.loads((TRANSCRIPTS / "usage.json").read_text())
FOLDERS = {"claude": ".claude/projects/-home-dev-shop", "codex": ".codex/sessions", "gemini": ".gemini/tmp/shop/chats"}
LATER = 1_800_000_000_000
"""A time after every recording."""


def recorded(scenario):
    """The source of a recording such as `claude/full`, and the lines of its files by name."""
    folder, source = TRANSCRIPTS / scenario, SOURCES[scenario.partition("/")[0]]
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".jsonl", ".json"))
    prefix = "shop/chats" if source == "gemini-cli" else "shop"
    return source, {f"{prefix}/{path.relative_to(folder)}": path.read_bytes().splitlines() for path in paths}


def install(scenario, home):
    """Puts a recording where its client keeps it, and returns that folder."""
    folder = home / FOLDERS[scenario.partition("/")[0]]
    return shutil.copytree(TRANSCRIPTS / scenario, folder, dirs_exist_ok=True)


def piece(source, name, rows, start=0, **header):
    """Offsets count rows."""
    lines = clean([row if isinstance(row, bytes) else json.dumps(row).encode() for row in rows])
    marks = {"after": Mark(offset=start), "end": Mark(offset=start + len(lines))}
    return Piece(Header(source=source, name=name, rows=len(lines), **{**marks, **header}), lines)


def ship(*pieces, host=DIRECT):
    with transaction() as db:
        return store_pieces(db, host, list(pieces), 0, max(LATER, now_ms()))


def ship_recording(scenario, host=DIRECT):
    source, files = recorded(scenario)
    return ship(*(piece(source, name, lines) for name, lines in files.items()), host=host)


def claude_row(kind, second, content, session="s", **fields):
    """A made-up row of Claude Code's, `second` seconds into 2026."""
    time = (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=second)).isoformat()
    message = {"role": kind, "content": content, **fields.pop("message", {})}
    row = {"type": kind, "uuid": f"{session}-{second}", "timestamp": time, "sessionId": session, "message": message}
    return {**row, "cwd": "/home/dev/shop", **fields}


def claude_reply(second, response, output, session="s", model="claude-sonnet-4-5", given=10, **fields):
    usage = {"input_tokens": given, "output_tokens": output}
    message = {"id": response, "model": model, "usage": usage, "stop_reason": "end_turn"}
    return claude_row("assistant", second, [{"type": "text", "text": "Done."}], session, message=message, **fields)


def wipe():
    with transaction() as db:
        for table in ("usage", "usage_buckets", "sessions"):
            db.execute(text(f"DELETE FROM {table}"))
