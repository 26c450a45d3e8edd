"""Hermes Agent's sessions, read from its `state.db`, which is never opened for writing.

A stream is a *strand*: a session with those that continue it after a compaction. A delegate's strand is named
after the session that it works for, too.
"""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from armillary_companion.state import Config
from armillary_companion.transcripts.streams import Mark, Piece, Stream

SOURCE = "hermes"
Row = dict[str, Any]
_COUNTS = ("input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")
_COSTS = ("estimated_cost_usd", "actual_cost_usd")
# The system prompt is large, and none of the conversation.
_WANTED = {"id", "model", "model_config", "parent_session_id", "started_at", "ended_at", "end_reason", "cwd", "title"}
_BRANCH_COPY_SECONDS = 30


def hermes_home() -> Path | None:
    """Where Hermes keeps its data, if it has run here."""
    home = Path(os.environ.get("HERMES_HOME") or Path.home() / ".hermes").expanduser().absolute()
    return home if home.is_dir() else None


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=1)
    db.text_factory = lambda data: data.decode(errors="replace")
    db.row_factory = lambda cursor, values: {column[0]: value for column, value in zip(cursor.description, values)}
    return db


def _parsed(text: object) -> Any:
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(text)  # type: ignore[arg-type]
    return None


def _object(value: object) -> Row:
    value = _parsed(value) if isinstance(value, str) else value
    return value if isinstance(value, dict) else {}


def _message(row: Row, following: Row | None) -> Row:
    content, calls = row["content"], _parsed(row["tool_calls"])
    if isinstance(content, str) and content.startswith("\x00json:"):
        content = _parsed(content[6:])
    functions = [(_object(call), _object(_object(call).get("function"))) for call in calls or []]
    return {
        "type": "message",
        "id": row["id"],
        "role": row["role"],
        "timestamp": row["timestamp"],
        "next_timestamp": following and following["timestamp"],
        "content": content,
        "reasoning": row.get("reasoning") or row.get("reasoning_content"),
        "call_id": row["tool_call_id"],
        "toolCalls": [
            {"id": call.get("id"), "name": named.get("name", call.get("name")), "args": _object(named.get("arguments"))}
            for call, named in ((call, function or call) for call, function in functions)
        ],
    }


@dataclass
class _Strand:
    path: Path
    owner: str
    """The first session of the person's own strand."""
    sessions: list[Row]
    branched_from: str | None = None
    usage: list[Row] = field(default_factory=list)
    """The owner's strand holds that of its delegates too."""
    folder: str | None = None
    folders: set[str] = field(default_factory=set)
    """Of every session of the owner and its delegates, whose strands share this one set."""

    def _state(self) -> Row:
        first, last = self.sessions[0], self.sessions[-1]
        return {
            "type": "session",
            "cwd": self.folder,
            "model": last.get("model"),
            "title": last.get("title") or first.get("title"),
            "started_at": first["started_at"],
            "ended_at": None if last.get("end_reason") == "compression" else last.get("ended_at"),
            "usage": self.usage,
        }

    def _proof(self) -> str:
        return hashlib.sha256(json.dumps(self._state(), default=str).encode()).hexdigest()[:32]

    def _inherited(self, db: sqlite3.Connection, row: Row) -> bool:
        """A branch starts with copies of its parent's messages."""
        if not self.branched_from or row["timestamp"] > self.sessions[0]["started_at"] + _BRANCH_COPY_SECONDS:
            return False
        same = "SELECT 1 FROM messages WHERE session_id = ? AND id < ? AND role = ? AND content IS ?"
        return db.execute(same, (self.branched_from, row["id"], row["role"], row["content"])).fetchone() is not None

    def read(self, mark: Mark, budget: int) -> Piece:
        ids, offset, state = [session["id"] for session in self.sessions], mark.offset, self._state()
        rows: list[Row] = [] if mark.proof else [{**state, "ended_at": None, "usage": []}]
        with closing(_open(self.path)) as db:
            query = f"SELECT * FROM messages WHERE session_id IN ({','.join('?' * len(ids))}) AND id > ? ORDER BY id"
            messages = db.execute(query, (*ids, offset))
            row = messages.fetchone()
            while row and budget > 0:
                following = messages.fetchone()
                if not self._inherited(db, row):
                    rows.append(_message(row, following))
                    budget -= 200 + len(row["content"] or "") + len(row["tool_calls"] or "")
                offset, row = row["id"], following
        end = Mark(offset, "partial" if row else self._proof())
        if not row and end != mark:
            rows.append(state)
        lines = [json.dumps(each, default=str).encode() for each in rows]
        others = tuple(sorted(self.folders))
        return Piece(lines, end, more=bool(row), sessions=(self.owner,), folder=self.folder, other_folders=others)

    def stream(self, latest: dict[str, Row]) -> Stream:
        first = self.sessions[0]
        known = [latest[session["id"]] for session in self.sessions if session["id"] in latest]
        modified = max([first["started_at"], *(each["at"] for each in known)])
        name = self.owner if first["id"] == self.owner else f"{self.owner}\n{first['id']}"
        return Stream(SOURCE, name, modified, f"{[each['last'] for each in known]}:{self._proof()}", self.read)


def _usage(db: sqlite3.Connection, sessions: list[Row]) -> dict[str, list[Row]]:
    """A session's own counters repeat its rows by model, so they serve only where it has none."""
    by_model: dict[str, list[Row]] = {}
    with suppress(sqlite3.OperationalError):
        for row in db.execute("SELECT * FROM session_model_usage"):
            by_model.setdefault(row["session_id"], []).append(row)
    return {
        session["id"]: [
            {"status": row.get("cost_status"), **{name: row.get(name) for name in ("model", *_COUNTS, *_COSTS)}}
            for row in by_model.get(session["id"], [session])
        ]
        for session in sessions
    }


def _streams(path: Path) -> list[Stream]:
    with closing(_open(path)) as db:
        columns = {column["name"] for column in db.execute("PRAGMA table_info(sessions)")}
        wanted = ", ".join(sorted(columns & {*_WANTED, *_COUNTS, *_COSTS, "cost_status"}))
        sessions = db.execute(f"SELECT {wanted} FROM sessions ORDER BY started_at, rowid").fetchall()
        newest = db.execute("SELECT session_id, max(id) AS last, max(timestamp) AS at FROM messages GROUP BY 1")
        latest, usage = {row["session_id"]: row for row in newest}, _usage(db, sessions)

    strands: dict[str, _Strand] = {}
    for session in sessions:
        marks, parent_id = _object(session.get("model_config")), session.get("parent_session_id")
        parent = strands.get(parent_id or "")
        last = parent.sessions[-1] if parent else {}
        # A continuation keeps its session's own marks, which then name a session before its parent.
        is_new = parent_id in (marks.get("_delegate_from"), marks.get("_branched_from"))
        if parent and not is_new and last["id"] == parent_id and last.get("end_reason") == "compression":
            strand = parent
            strand.sessions.append(session)
        elif parent and marks.get("_delegate_from"):
            strand = _Strand(path, parent.owner, [session], folder=parent.folder, folders=parent.folders)
        else:
            strand = _Strand(path, session["id"], [session], marks.get("_branched_from"))
        strand.folder = strand.folder or session.get("cwd")
        strand.folders.update(filter(None, [session.get("cwd")]))
        strands[session["id"]] = strand
        strands[strand.owner].usage += usage[session["id"]]
    return [strand.stream(latest) for key, strand in strands.items() if strand.sessions[0]["id"] == key]


def hermes_sessions(config: Config) -> Iterator[Stream]:
    """Of each profile. A database that is busy or damaged is tried again at the next listing."""
    if config.hermes:
        for path in (Path(config.hermes, "state.db"), *sorted(Path(config.hermes).glob("profiles/*/state.db"))):
            with suppress(sqlite3.Error, OSError, KeyError, TypeError):
                yield from _streams(path) if path.is_file() else ()
