"""Tools called in this process."""

import os

from armillary.domain.access.scopes import Caller, Scope
from armillary.domain.hosts.models import Host
from armillary.gateway.mcp.calls import Call, Origin
from armillary.gateway.mcp.notes import StaleListing, stale_notes
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.ingest.file_uses import FileReader
from tests.domain.search.conftest import vault  # noqa: F401
from tests.support.events import spooled, store
from tests.support.hooks import bash, hook


def joined():
    with transaction() as db:
        db.add(host := Host(name="laptop", home="/home/dev"))
    return host.id


def test_the_one_open_session_in_a_folder_stands_in_for_one_that_is_unnamed_or_over(database):
    host = joined()

    def session(named):
        call = Call(Caller(Scope.HOST, host_id=host), Origin("claude-code", named, "/home/dev/shop"), None)
        with transaction() as db:
            return call.actor(db).session

    events = [hook("SessionStart", "first"), hook("SessionEnd", "first"), hook("SessionStart", "cleared")]
    store(spooled(events, host=host))
    assert [session(named) for named in (None, "first", "not-stored-yet")] == ["cleared", "cleared", "not-stored-yet"]
    store(spooled([hook("SessionStart", "another")], host=host))
    assert [session(named) for named in (None, "first")] == [None, "first"]


def test_stale_notes_are_paged_and_name_no_private_note_even_as_a_changed_file(vault):  # noqa: F811
    notes = {"a.md": "See src/cart.py.", "b.md": "See src/cart.py, [it](hr/pay.md).", "c.md": "See [it](hr/pay.md)."}
    notes["hr/pay.md"] = "---\nprivate: true\n---\nSee src/cart.py."
    vault.write(notes)
    for name in notes:
        os.utime(vault.root / name, (now_ms() / 1000 - 86_400,) * 2)
    events = [bash(event, "1", command="touch src/cart.py hr/pay.md") for event in ("PreToolUse", "PostToolUse")]
    store(spooled(events, host=joined()))
    reader = FileReader()
    while reader.work():
        pass
    with transaction() as db:
        first = stale_notes(db, None, StaleListing(limit=1))
        second = stale_notes(db, None, StaleListing(limit=1, offset=first.next))
    listed = {note.path: [change.file for change in note.changed_since] for note in first.notes + second.notes}
    assert (listed, second.next) == ({"a.md": ["src/cart.py"], "b.md": ["src/cart.py"]}, None)
