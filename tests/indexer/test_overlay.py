"""The Agents orbit, over a real folder and database."""

import json
import tempfile
import threading
from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from armillary.domain.flows.flow import session_flow
from armillary.domain.hosts.roster import revoke_host
from armillary.domain.sessions.board import board, board_change
from armillary.domain.sessions.signals import Repo
from armillary.domain.vault.stored_graph import graph_json
from armillary.indexer.hints import Hints
from armillary.indexer.passes import Indexer
from armillary.infra import bus
from armillary.infra.db import connect, transaction
from armillary.infra.settings import Settings
from tests.support.events import spooled, store
from tests.support.scans import add_host, asset, put_scan, repo
from tests.support.stack import write_files
from tests.support.vault_edits import drawn, patched

KILN = "git@github.com:ann/kiln.git"


@pytest.fixture
def db(database):
    with connect(autocommit=True) as connection:
        connection.execute("SET synchronous_commit = off")
        yield connection


@pytest.fixture
def hosts(db):
    return add_host("laptop", "/Users/ann"), add_host("server", "/srv/ann")


def start(db, vault, files=None):
    write_files(vault, files or {})
    watcher = SimpleNamespace(failure=None, watch=lambda _folder: None)
    indexer = Indexer(db, Settings(vault=vault), watcher, threading.Event())
    indexer.rescan()
    return indexer


def graph():
    with transaction() as session:
        return drawn(json.loads(graph_json(session, "")))


def work(session, cwd, *events, **where):
    events = [{"hook_event_name": "SessionStart"}, *events]
    store(spooled([{"session_id": session, "cwd": cwd, **event} for event in events], **where))


def lit():
    with transaction() as session:
        return {card.session_id: card.node_id for card in board(session).sessions}


def test_an_asset_on_two_hosts_is_one_node_linked_to_its_note_or_an_anchor(db, hosts, tmp_path):
    laptop, server = hosts
    skill = ("skill", "Fire it", "---\ndescription: Use when: hot\n---\n")
    put_scan(
        laptop, repos=[repo("/Users/ann/k", KILN, skill)], assets=[asset("/Users/ann", "agent", "x", disabled=True)]
    )
    others = [repo("/srv/glaze", None, ("command", "mix")), repo("/srv/bare"), repo("/srv/idle", worked=False)]
    put_scan(server, repos=[repo("/srv/kiln", "https://github.com/ann/kiln", skill), *others])
    start(db, tmp_path, {"projects/pots.md": "---\ndir: ~/k\n---"})
    nodes, edges, _ = graph()
    fields = ("type", "label", "scope", "disabled", "dir", "degree")
    assert {id_: tuple(node[field] for field in fields) for id_, node in nodes.items()} == {
        "pots": ("project", None, None, None, "~/k", 1),
        "kiln.Fire-it": ("routine", "Fire it", "repo", False, "/Users/ann/k", 1),
        "global.x": ("agent", "x", "global", True, None, 0),
        "glaze": ("repo", None, None, None, "/srv/glaze", 1),
        "glaze.mix": ("command", "mix", "repo", False, "/srv/glaze", 1),
        "bare": ("repo", None, None, None, "/srv/bare", 0),
    }
    assert {(node["group"], node["path"]) for id_, node in nodes.items() if id_ != "pots"} == {("agents", None)}
    assert nodes["kiln.Fire-it"]["description"] == "Use when: hot"
    assert {pair: edge["kind"] for pair, edge in edges.items()} == {
        ("pots", "kiln.Fire-it"): "scan",
        ("glaze", "glaze.mix"): "scan",
    }


def test_ids_give_way_to_notes_and_to_each_other(db, hosts, tmp_path):
    twins = [repo(f"/{owner}/kiln", f"git@h:{owner}/kiln", ("agent", "a")) for owner in ("ann", "bob")]
    names = [("agent", "a"), ("skill", "a"), ("agent", "md"), ("agent", "陶")]
    put_scan(hosts[0], repos=[*twins, repo("/global", None, ("agent", "a"))], assets=[asset("/h", *n) for n in names])
    start(db, tmp_path, {"kiln.md": "[[global.a]]"})
    assert {id_ for id_, node in graph()[0].items() if node["group"] == "agents"} == {
        *("repo-kiln", "kiln.a", "kiln-2", "kiln-2.a", "global-2", "global-2.a"),
        *("global.a-agent", "global.a-skill", "global.md-agent", "global.agent"),
    }


def test_a_repo_that_is_gone_and_a_revoked_hosts_assets_leave_the_graph(db, hosts, tmp_path):
    put_scan(hosts[0], repos=[repo("/a")])
    put_scan(hosts[1], repos=[repo("/b")])
    indexer = start(db, tmp_path)
    put_scan(hosts[0])
    indexer.survey()
    assert set(graph()[0]) == {"b"}
    with transaction() as session:
        revoke_host(session, hosts[1])
    indexer.survey()
    assert graph()[0] == {}


def test_every_session_has_a_node_and_a_plain_folders_goes_with_its_last_card(db, hosts, tmp_path):
    indexer = start(db, tmp_path, {"README.md": ""})
    work("vault", f"{tmp_path}/lessons")
    work("repo", "/Users/ann/k/src", host=hosts[0], repo=Repo("/Users/ann/k", KILN))
    work("folder", "/srv/ann/Scratch", host=hosts[1])
    work("same-folder", "/home/bob/scratch")
    work("empty", "/tmp/x", {"hook_event_name": "SessionEnd"})
    indexer.survey()
    assert lit() == {"vault": "README", "repo": "kiln", "folder": "scratch", "same-folder": "scratch", "empty": None}
    assert {id_: node["type"] for id_, node in graph()[0].items()} == {
        "README": "root",
        "kiln": "repo",
        "scratch": "folder",
    }
    db.execute("UPDATE sessions SET listed_until = 1")
    indexer.survey()
    assert set(graph()[0]) == {"README"}


def test_only_the_cards_that_an_edit_or_a_scan_moves_are_sent_again(db, hosts, tmp_path):
    spawn = {"hook_event_name": "SubagentStart", "agent_id": "1", "agent_type": "potter"}
    work("moves", "/Users/ann/k", spawn, host=hosts[0], repo=Repo("/Users/ann/k", KILN))
    work("stays", "/tmp/x")
    indexer = start(db, tmp_path, {"pots.md": ""})

    def sent(action):
        with patch.object(bus, "publish") as publish:
            action()
        ids = [id_ for call in publish.call_args_list if call.args[0] == "agents" for id_ in call.args[1]]
        with transaction() as session:
            cards = board_change(session, ids).sessions
        return [(card.session_id, card.node_id, card.subagents[0].node_id) for card in cards]

    write_files(tmp_path, {"pots.md": f"---\nrepo: {KILN}\n---"})
    assert sent(lambda: indexer.follow(Hints(files={"pots.md"}))) == [("moves", "pots", None)]
    put_scan(hosts[1], repos=[repo("/srv/k", KILN, ("agent", "potter"))])
    assert sent(indexer.survey) == [("moves", "pots", "kiln.potter")]
    with transaction() as session:
        assert [span.node_id for span in session_flow(session, "moves").flow.spans] == ["kiln.potter"]


_assets = st.lists(st.tuples(st.sampled_from(["agent", "skill"]), st.sampled_from(["a", "b"])), max_size=2)
_repos = st.builds(
    lambda root, remote, assets: repo(root, remote, *assets),
    st.sampled_from(["/x", "/y", "/z/x"]),
    st.sampled_from([None, "git@h:ann/x", "git@h:bob/x"]),
    _assets,
)
_notes = st.sampled_from(["x.md", "y.md", "x.a.md", "repo-x.md", "projects/x.md", "projects/p.md", "templates/t.md"])
_texts = st.builds(
    "---\n{}\n---\n{}".format,
    st.sampled_from(["", "dir: /x", "dir: [/y, /z]", "repo: ann/x"]),
    st.sampled_from(["", "[[x]]", "[[x.a]]", "[[y]] [[x.b]]"]),
)
_steps = st.one_of(
    st.tuples(st.just("write"), _notes, _texts),
    st.tuples(st.just("delete"), _notes, st.none()),
    st.tuples(st.sampled_from(["scan", "scan while down"]), st.integers(0, 1), st.lists(_repos, max_size=3)),
)


@settings(max_examples=30)
@given(st.lists(_steps, min_size=5, max_size=12))
def test_any_sequence_of_edits_and_scans_ends_equal_to_a_fresh_index(db, hosts, steps):
    with transaction() as session:
        session.execute(text("DELETE FROM scans"))
    with tempfile.TemporaryDirectory() as folder, patch.object(bus, "publish") as publish:
        root = Path(folder)
        indexer = start(db, root, {"kept.md": ""})
        shown = graph()
        for action, subject, value in steps:
            publish.reset_mock()
            if action.startswith("scan"):
                put_scan(hosts[subject], repos=value)
                indexer = indexer if action == "scan" else start(db, root)
                indexer.survey()
            else:
                write_files(root, {subject: value}) if action == "write" else (root / subject).unlink(missing_ok=True)
                indexer.follow(Hints(files={subject}))
            for change in (call.args[1] for call in publish.call_args_list if call.args[0] == "vault"):
                shown = patched(shown, change["delta"])
            assert shown == graph()
            degrees = Counter(end for pair in shown[1] for end in pair)
            assert {id_: node["degree"] for id_, node in shown[0].items() if node["degree"]} == degrees
        chart = db.execute("SELECT * FROM chart").fetchall()
        indexer.rescan(reindex=1)
        assert (graph(), db.execute("SELECT * FROM chart").fetchall()) == (shown, chart)
