from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, func, select

from armillary.domain.files import uses
from armillary.domain.files.collisions import WINDOW, collisions
from armillary.domain.files.listing import session_files
from armillary.domain.files.models import FileUseRow
from armillary.domain.files.presence import workplaces
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.deletion import delete_session
from armillary.domain.sessions.rebuild import mark_all_outdated, rebuild_some
from armillary.domain.sessions.signals import Repo
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.ingest.file_uses import FileReader
from tests.support.events import spooled, store
from tests.support.hooks import bash, capture, hook
from tests.support.transcripts import ship_recording

pytestmark = pytest.mark.usefixtures("database")
SHOP = "/home/dev/shop"


def catch_up(reader=None):
    reader = reader or FileReader()
    while reader.work():
        pass


def files(session="s", limit=1000, after=None):
    catch_up()
    with transaction() as db:
        return session_files(db, session, limit, after)


def brief(session="s"):
    return [f"{file.access} {file.path.removeprefix(SHOP + '/')}" for file in files(session).files]


def ran(command, session="s", end="PostToolUse", **fields):
    return [bash(event, command, session, command, **fields) for event in ("PreToolUse", end)]


def add_host(name, home):
    with transaction() as db:
        db.add(host := Host(name=name, home=home))
        db.flush()
        return host.id


def colliding(now=None):
    catch_up()
    with transaction() as db:
        return collisions(db, now or now_ms())


@pytest.mark.parametrize("scenario", ["claude/full", "codex/full", "gemini/full"])
def test_each_agents_recorded_session_names_its_files(scenario):
    source, payloads = capture(scenario)
    store(spooled(payloads, source))
    written = [each for each in brief(payloads[-1]["session_id"]) if each.startswith("write")]
    assert written == ["write cart.py", "write discount.py"]


@pytest.mark.parametrize("scenario", ["claude/full", "codex/full", "gemini/full"])
def test_a_transcript_gives_the_same_files_alone_as_with_its_hooks(scenario):
    source, payloads = capture(scenario)

    def used():
        found = files(payloads[-1]["session_id"]).files
        return {file.path.removeprefix(SHOP): (file.reads, file.writes) for file in found}

    ship_recording(scenario)
    alone = used()
    store(spooled(payloads, source))
    assert used() == alone
    assert (alone["/cart.py"][1], alone["/discount.py"][1]) == (1, 1)


def test_uses_are_summed_by_file_and_the_rest_is_kept_apart():
    store(spooled([*ran("cat a b; rm *.log $X"), *ran("echo > a; ssh b1 cat /c; frobnicate"), *ran("if")]))
    found = files()
    assert [(f.path, f.access, f.reads, f.writes, f.place, f.place_path) for f in found.files] == [
        (f"{SHOP}/a", "write", 1, 1, "dir:~/shop", "a"),
        (f"{SHOP}/b", "read", 1, 0, "dir:~/shop", "b"),
    ]
    assert [each.path for each in found.patterns] == [f"{SHOP}/*.log"]
    assert [(each.machine, each.path) for each in found.elsewhere] == [("ssh:b1", "/c")]
    assert found.counts.model_dump() == {"read": 1, "written": 1, "patterns": 1, "elsewhere": 1}
    assert found.undetermined.model_dump() == {"unnamed": 1, "unread": 1, "unknownCommands": 1}


def test_files_are_paged():
    store(spooled(ran("cat a B /c")))
    first = files(limit=2)
    rest = files(limit=2, after=first.next)
    assert ([file.path[-1] for file in first.files + rest.files], rest.next) == (["c", "B", "a"], None)


def test_only_calls_that_ran_touch_files():
    edit = {"tool_name": "Edit", "tool_use_id": "e", "tool_input": {"file_path": "failed"}}
    denied = bash("PreToolUse", "d", command="rm denied")
    payloads = [hook("PreToolUse", **edit), hook("PostToolUseFailure", **edit), denied]
    payloads += [hook("PostToolBatch", tool_calls=[denied]), *ran("rm partly; x", end="PostToolUseFailure")]
    store(spooled([*payloads, bash("PreToolUse", "o", command="rm open")]))
    assert [(file.path, file.certain) for file in files().files] == [(f"{SHOP}/partly", False)]


def test_a_command_starts_from_the_folder_that_it_began_in():
    start, end = ran("cd api && cat a")
    only_end = bash("PostToolUse", "x", command="cd web && cat b", cwd=f"{SHOP}/api/web")
    store(spooled([start, {**end, "cwd": f"{SHOP}/api"}, only_end]))
    assert (brief(), files().undetermined.unnamed) == (["read api/a"], 1)


def test_uses_follow_events_that_come_late():
    events = spooled([*ran("rm a"), *ran("cat b")])
    for event in reversed(events):
        store([event])
        catch_up()
    assert [(file.path[-1], file.reads, file.writes) for file in files().files] == [("a", 0, 1), ("b", 1, 0)]


def test_a_rebuild_reads_calls_again_and_deletion_removes_their_uses():
    store(spooled(ran("rm a")))
    catch_up()
    with transaction() as db:
        db.execute(delete(FileUseRow))
        mark_all_outdated(db)
        rebuild_some(db)
    assert brief() == ["write a"]
    with transaction() as db:
        delete_session(db, "s")
        assert db.scalar(select(func.count()).select_from(FileUseRow)) == 0


def test_two_readers_share_a_long_session_that_grows_meanwhile(monkeypatch):
    monkeypatch.setattr(uses, "CALLS_AT_ONCE", 4)
    events = spooled([payload for number in range(30) for payload in ran(f"rm {number}")])
    store(events[1:40])
    readers = [FileReader(), FileReader()]
    assert readers[0].work()
    store(events[40:], events[:1])
    with ThreadPoolExecutor() as pool:
        list(pool.map(catch_up, readers))
    with transaction() as db:
        assert [file.writes for file in session_files(db, "s", 100).files] == [1] * 30


def test_one_file_of_a_repo_collides_across_hosts_until_a_session_ends(monkeypatch):
    notices, reader = [], FileReader()
    monkeypatch.setattr(bus, "publish", lambda topic, data=None: notices.append((topic, data)))
    one = {"host": add_host("laptop", "/home/dev"), "repo": Repo(SHOP, "git@example.com:me/shop.git")}
    two = {"host": add_host("tower", "C:/Users/me"), "repo": Repo("C:/code/store", "https://example.com/me/shop")}
    there = {"session": "t", "cwd": "C:\\code\\store\\src"}
    store(spooled(ran("touch src/a src/b ~/x"), **one), spooled(ran("cat a; touch c ~/x", **there), **two))
    assert colliding() == []

    store(spooled(ran("rm a", **there), began=now_ms() - 5_000, **two))
    catch_up(reader)
    store(spooled(ran("rm b", **there), began=now_ms(), **two))
    catch_up(reader)
    (found,) = colliding()
    assert (found.place, found.paths) == ("example.com/me/shop", ("src/a", "src/b"))
    assert [writer.host for writer in found.writers] == ["laptop", "tower"]
    assert [data for topic, data in notices if topic == "collisions"] == [[found.id]]
    with transaction() as db:
        (place,) = workplaces(db, now_ms()).places
    assert [(each.host, {file.path: file.collides for file in each.files}) for each in place.sessions] == [
        ("tower", {"src/a": True, "src/b": True, "src/c": False}),
        ("laptop", {"src/a": True, "src/b": True}),
    ]

    assert colliding(now_ms() + WINDOW + 1_000) == []
    store(spooled([hook("SessionEnd")], began=now_ms(), **one))
    assert colliding() == []


def test_a_plain_folder_collides_only_on_its_own_host():
    store(spooled(ran("rm a")), spooled(ran("rm a", "t"), host=add_host("laptop", "/home/dev")))
    assert colliding() == []
    store(spooled(ran("rm a", "v")))
    assert [[writer.session_id for writer in each.writers] for each in colliding()] == [["s", "v"]]
