import pytest
from sqlalchemy import update

from armillary.domain.dossier.summary import project, project_sessions
from armillary.domain.hosts.models import Host
from armillary.domain.memory.models import FactRow
from armillary.domain.replay.window import replay
from armillary.domain.sessions.deletion import delete_session
from armillary.domain.use import together
from armillary.domain.use.one_note import note_users
from armillary.domain.use.tally import note_use, recent_use
from armillary.domain.whisper.uses import record_facts, record_notes
from armillary.infra.clock import now_ms
from armillary.infra.errors import InvalidInputError, NotFoundError
from tests.domain.files.test_uses import add_host, catch_up
from tests.indexer.test_passes import db, start  # noqa: F401 - a fixture
from tests.support.events import spooled, store
from tests.support.facts import Memory, agent, do
from tests.support.hooks import hook, spawn
from tests.support.transcripts import claude_reply, claude_row, piece, ship

NOTES = {"kiln.md": "", "clay/glaze.md": "", "ash.md": "", "unused.md": "", "shop.md": "---\ndir: ~/shop\n---"}


def calls(session, *uses, cwd="/tmp"):
    """Each is a tool and its file, or a shell command."""
    for number, use in enumerate(uses):
        tool, given = ("Bash", {"command": use}) if isinstance(use, str) else (use[0], {"file_path": use[1]})
        for event in ("PreToolUse", "PostToolUse"):
            yield hook(event, session, cwd=cwd, tool_name=tool, tool_input=given, tool_use_id=f"c{number}")


@pytest.fixture
def vault(db, tmp_path, configure):  # noqa: F811
    (tmp_path / "memory").mkdir()
    configure(memory_dir=tmp_path / "memory")
    return tmp_path / "vault"


def test_a_copy_counts_for_past_sessions_and_notes_pair_up(db, vault, monkeypatch):  # noqa: F811
    start(db, vault, NOTES)
    laptop, other = add_host("laptop", "/home/dev"), add_host("other", "/home/dev")
    kiln, glaze = "/home/dev/notes/kiln.md", "/home/dev/notes/clay/glaze.md"
    began = now_ms() - 10_000
    for host, events in (
        (laptop, calls("a", ("Read", kiln), ("Read", kiln), "echo x >> ~/notes/clay/glaze.md")),
        (laptop, calls("b", f"cat {kiln} {glaze}", "cat ~/notes/gone.md", "ssh far cat /home/dev/notes/ash.md")),
        (laptop, calls("c", f"cat {kiln} {glaze} ~/notes/ash.md")),
        (other, calls("d", ("Read", kiln))),
    ):
        store(spooled(events, host=host, began=began))
    catch_up()
    assert do(note_use, vault).notes == []

    do(lambda session: session.execute(update(Host).where(Host.id == laptop).values(report={"vault": ["~/notes"]})))
    assert {note.id: note.count for note in do(note_use, vault).notes} == {"ash": 1, "glaze": 3, "kiln": 3}
    found = do(note_users, vault, "clay/glaze.md", 20)
    assert (found.by_way, found.by_host) == ({"changed": 1, "read": 2}, {"laptop": 3})
    assert [(note.id, note.sessions) for note in found.together] == [("kiln", 3), ("ash", 1)]
    assert {(each.node_id, each.session_id) for each in do(recent_use, vault, now_ms()).touches} >= {("ash", "c")}
    assert do(recent_use, vault, now_ms() + 100_000).touches == []

    pages = [do(note_users, vault, "kiln", 1)]
    while pages[-1].next:
        pages.append(do(note_users, vault, "kiln", 1, pages[-1].next))
    seen = [(user.session.session_id, user.ways) for page in pages for user in page.users]
    assert seen == [("a", {"read": 2}), ("b", {"read": 1}), ("c", {"read": 1})]

    assert do(together.used_together, vault) == [("clay/glaze.md", "kiln.md", 3)]
    monkeypatch.setattr(together, "SWEEP", 2)
    do(delete_session, "a")
    assert do(together.used_together, vault, 1) == [("clay/glaze.md", "kiln.md", 1)]
    with pytest.raises(NotFoundError):
        do(note_users, vault, "gone", 20)
    with pytest.raises(InvalidInputError):
        do(note_users, vault, "kiln", 20, "soon")


def test_what_the_server_hands_over_counts_and_a_fact_stands_for_its_topic(db, vault, tmp_path):  # noqa: F811
    laptop = add_host("laptop", None)
    store(spooled([hook("UserPromptSubmit", "s1", prompt="Fire it")], host=laptop))
    actor = agent(host_id=laptop)
    Memory(tmp_path / "memory").remember(actor, "The kiln takes nine hours to cool.")
    start(db, vault, NOTES)
    do(lambda session: record_facts(session, actor, "briefed", session.query(FactRow)))
    do(record_notes, actor, "recalled", ["kiln.md", "ash.md", "deleted.md"])
    do(record_notes, agent(session=None, host_id=laptop), "read", ["kiln.md"])

    assert {note.id: note.count for note in do(note_use, vault).notes} == {"ops": 1, "kiln": 2, "ash": 1}
    (user,) = do(note_users, vault, "@memory/ops.md", 20).users
    assert (user.session.prompt, user.ways) == ("Fire it", {"briefed": 1, "changed": 1})
    kiln = do(note_users, vault, "kiln", 20)
    assert [(user.session and user.session.session_id, user.host) for user in kiln.users] == [
        (None, "laptop"),
        ("s1", "laptop"),
    ]
    assert kiln.together == do(together.used_together, vault, 1) == []


def test_a_deleted_session_is_in_no_notes_use_and_no_past_even_if_it_goes_on(db, vault):  # noqa: F811
    laptop, began = add_host("laptop", "/home/dev"), now_ms() - 10_000
    start(db, vault, NOTES)
    store(spooled(calls("s1", f"cat {vault}/ash.md a.py", cwd="/home/dev/shop"), host=laptop, began=began))
    catch_up()
    do(record_notes, agent(host_id=laptop), "recalled", ["kiln.md"])
    assert {note.id for note in do(note_use, vault).notes} == {"ash", "kiln", "shop"}
    assert len(do(replay, vault, began, now_ms() + 1).touches) == 2

    do(delete_session, "s1")
    do(record_notes, agent(host_id=laptop), "recalled", ["kiln.md"])
    past = do(replay, vault, began, now_ms() + 1)
    assert (do(note_use, vault).notes, past.sessions, past.touches, any(past.activity)) == ([], [], [], False)
    assert do(project, "shop").sessions == 0


def test_a_project_gathers_its_hosts_and_leaves_out_a_project_inside_it(db, vault):  # noqa: F811
    laptop, mac = add_host("laptop", "/home/dev"), add_host("mac", "/Users/me")
    shop = "/home/dev/shop"
    delegating = spawn("PreToolUse", "x", "a", cwd=shop)
    store(spooled([*calls("a", "cat a.py b.py", "touch b.py", cwd=shop), delegating], host=laptop))
    store(spooled(calls("b", "cat a.py", cwd="/Users/me/shop"), host=mac))
    store(spooled(calls("c", "cat a.py", cwd=f"{shop}/site"), host=laptop))
    ship(
        piece("claude-code", "t.jsonl", [claude_row("user", 0, "Go", "t"), claude_reply(1, "r", 1000, "t")]),
        host=laptop,
    )
    start(db, vault, NOTES | {"site.md": "---\ndir: ~/shop/site\n---"})
    catch_up()

    found = do(project, "shop")
    assert [(each.host, each.sessions) for each in found.agents] == [("laptop", 2), ("mac", 1)]
    assert [(file.path, file.sessions, file.reads, file.writes) for file in found.hot_files] == [
        ("a.py", 2, 2, 0),
        ("b.py", 1, 1, 1),
    ]
    assert [(each.type, each.runs) for each in found.subagents] == [("qa", 1)]
    assert (found.spend.usage.output, found.spend.cost_usd) == (1000, pytest.approx(0.01503))
    assert do(project, "site").spend.cost_usd == 0
    assert {row.session_id for row in do(project_sessions, "shop", 0, 20, None).sessions} == {"a", "b", "t"}
    assert do(project, "shop", now_ms() + 400 * 86_400_000).sessions == 0
    assert do(note_users, vault, "shop", 20).by_way == {"worked": 2}
