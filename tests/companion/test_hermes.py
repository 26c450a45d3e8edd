"""On a database that Hermes Agent's own storage code wrote."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from armillary.domain.sessions.details import call_details
from armillary.domain.sessions.models import MessageRow, SessionRow, SubagentRow, ToolCallRow
from armillary.domain.transcripts.shipments import Header, Piece
from armillary.domain.usage.spending import Tokens
from armillary.domain.usage.totals import session_total
from armillary.infra.db import transaction
from armillary_companion.state import Config
from armillary_companion.transcripts.cleaning import clean, line_of, row_of
from armillary_companion.transcripts.hermes import hermes_sessions
from armillary_companion.transcripts.privacy import metadata_of_row
from armillary_companion.transcripts.streams import Mark
from tests.support.host import Host
from tests.support.transcripts import ship

STATE = Path(__file__).parent.parent / "fixtures" / "hermes" / "state.db"


def install(home):
    home.mkdir(parents=True)
    return shutil.copyfile(STATE, home / "state.db")


def send(home, budget, prepare=clean):
    for stream in hermes_sessions(Config("", "", hermes=str(home))):
        mark = Mark()
        while (piece := stream.read(mark, budget)).lines or piece.more:
            marks = {"after": mark._asdict(), "end": piece.end._asdict()}
            header = Header(source=stream.source, name=stream.name, rows=len(piece.lines), cwd=piece.folder, **marks)
            (standing,) = ship(Piece(header, prepare(piece.lines)))
            mark = Mark(standing.offset, standing.proof)
            assert mark == piece.end


def rows(db, table, session):
    return db.scalars(select(table).where(table.session_id == session.id).order_by(table.number)).all()


def sessions(db):
    return {row.public_id: row for row in db.scalars(select(SessionRow))}


@pytest.mark.parametrize("budget", [1, 10**6])
def test_a_lineage_is_one_session_with_its_delegates_and_nothing_twice(database, tmp_path, budget):
    send(install(tmp_path / "hermes" / "profiles" / "work").parents[2], budget)
    with transaction() as db:
        found = sessions(db)
        first, branch = found.pop("first"), found.pop("branch")
        assert found == {}
        assert (first.prompt_count, first.tool_count, first.error_count, first.cwd) == (3, 5, 1, "/home/dev/shop")
        assert (first.ended_at is None, branch.ended_at is None, branch.prompt_count) == (False, True, 1)
        said = [message.kind for message in rows(db, MessageRow, first) if message.agent == 0]
        assert [said.count(kind) for kind in ("reply", "reasoning", "compaction")] == [3, 1, 2]
        delegates = {agent.agent_id: (agent.description, agent.tool_count) for agent in rows(db, SubagentRow, first)}
        assert delegates == {"review": ("Review cart.py", 1), "docs": ("Survey the docs", 1)}

        calls = {call.tool: call for call in rows(db, ToolCallRow, first)}
        terminal = call_details(db, first.id, [calls["terminal"].number])[calls["terminal"].number]
        assert (terminal.output, terminal.exit_code, "hunter2" in str(terminal.input)) == ("1 test failed", 3, False)
        assert (calls["patch"].added, calls["patch"].removed) == (1, 1)

        total = session_total(db, first.id)
        assert (total.tokens, total.cost_usd, total.complete) == (Tokens(407, 4000, 20, 83), 2, False)
        assert (total.reported, session_total(db, branch.id).reported) == (True, False)
        assert session_total(db, branch.id).tokens == Tokens(100, 1000, 5, 20)


def test_metadata_only_keeps_counts_and_tokens_and_no_words(database, tmp_path):
    sent = []

    def withhold(lines):
        kept = [line_of(metadata_of_row(row_of(line), "secret")) for line in clean(lines)]
        sent.extend(kept)
        return kept

    send(install(tmp_path / "hermes").parent, 10**6, withhold)
    assert not [word for word in (b"cart", b"pennies", b"pytest", b"never sent") if word in b"".join(sent)]
    with transaction() as db:
        first = sessions(db)["first"]
        assert (first.prompt_count, first.tool_count, session_total(db, first.id).tokens.output) == (3, 5, 83)


def test_a_damaged_database_gives_nothing_and_stops_nothing(tmp_path):
    (tmp_path / "state.db").write_text("not a database" * 100)
    install(tmp_path / "profiles" / "work")
    assert len(list(hermes_sessions(Config("", "", hermes=str(tmp_path))))) == 4


def test_a_host_sends_what_is_added_and_never_writes_the_database(stack, tmp_path):
    state = install(tmp_path / "home" / ".hermes")
    with Host(stack, tmp_path / "home", tools=("hermes",)) as host:
        host.run("sync")
        assert state.read_bytes() == STATE.read_bytes()
        with closing(sqlite3.connect(state)) as db, db:
            added = "INSERT INTO messages (session_id, role, content, timestamp) VALUES ('branch', 'user', 'More', ?)"
            db.execute(added, (time.time(),))
        host.run("sync")
        host.run("sync")
        session = stack.get("/api/sessions/branch")
    assert (session["source"], session["promptCount"], session["usage"]["output"]) == ("hermes", 2, 20)
