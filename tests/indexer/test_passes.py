"""Passes over a real folder and database, with the hints given by hand."""

import json
import os
import shutil
import tempfile
import threading
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.vault import lookup, scanning
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.stored_graph import graph_json
from armillary.indexer import inventory, store
from armillary.indexer.hints import Hints
from armillary.indexer.passes import Indexer
from armillary.infra import bus
from armillary.infra.db import connect, transaction
from armillary.infra.settings import Settings
from tests.support.stack import write_files
from tests.support.vault_edits import FOLDERS, contents, drawn, patched, paths


class NoEvents:
    failure = None

    def watch(self, folder):
        pass


@pytest.fixture
def db(database):
    with connect(autocommit=True) as connection:
        connection.execute("SET synchronous_commit = off")
        yield connection


@pytest.fixture
def settled(monkeypatch):
    """Stamps are trusted at once, as they are for files that were not just written."""
    monkeypatch.setattr(inventory, "CLOCK_GRAIN_NS", 0)


def start(db, vault, files=None, **settings):
    write_files(vault, files or {})
    indexer = Indexer(db, Settings(vault=vault, **settings), NoEvents(), threading.Event())
    indexer.rescan()
    return indexer


def graph():
    with transaction() as session:
        return drawn(json.loads(graph_json(session, "")))


def tables(db):
    rows = {table: db.execute(f"SELECT (to_jsonb(t) - 'stamp')::text FROM {table} t") for table in store.TABLES}
    return {table: sorted(found) for table, found in rows.items()}, store.load_state(db).notes


folders = st.sampled_from([folder.rstrip("/") for folder in FOLDERS[1:]])
steps = st.one_of(
    st.tuples(st.just("write"), paths, contents),
    st.tuples(st.just("write"), st.sampled_from(["logseq/config.edn", ".obsidian/app.json"]), st.just("{}")),
    st.tuples(st.just("delete"), st.integers(0, 9), st.none()),
    st.tuples(st.just("rename"), st.integers(0, 9), paths),
    st.tuples(st.just("move"), folders, folders),
    st.tuples(st.just("restart"), st.none(), st.none()),
)


def perform(root, action, subject, value):
    """Changes the disk, and returns the hints that a watcher would give."""
    present = sorted(
        str(path.relative_to(root)) for path in root.rglob("*.*") if path.is_file() and path.stem != "kept"
    )
    if action == "write":
        write_files(root, {subject: value})
        return Hints(files={subject})
    if action == "move":
        if not (root / subject).is_dir() or (root / value).exists() or value.startswith(subject):
            return Hints()
        os.renames(root / subject, root / value)
        return Hints(folders={subject, value})
    if not present:
        return Hints()
    path = present[subject % len(present)]
    os.renames(root / path, root / value) if action == "rename" else (root / path).unlink()
    return Hints(files={path, value or path})


@settings(max_examples=40)
@given(st.dictionaries(paths, contents, min_size=4, max_size=10), st.lists(steps, min_size=4, max_size=10))
def test_any_sequence_of_edits_ends_equal_to_a_fresh_index(db, files, steps):
    with tempfile.TemporaryDirectory() as folder, patch.object(bus, "publish") as publish:
        root = Path(folder)
        indexer = start(db, root, files | {"kept.md": "[[x]]"})
        shown = graph()
        for step in steps:
            publish.reset_mock()
            if step[0] == "restart":
                indexer = start(db, root)
            else:
                indexer.follow(perform(root, *step))
            for change in (call.args[1] for call in publish.call_args_list if call.args[0] == "vault"):
                shown = patched(shown, change["delta"]) if change["delta"] else graph()
            assert shown == graph()
        incremental = tables(db)
        indexer.rescan(reindex=1)
        assert (tables(db), graph()) == (incremental, shown)


def test_a_restart_with_nothing_changed_reads_no_note(db, tmp_path, settled):
    start(db, tmp_path, {"a.md": "[[b]]", "b.md": ""})
    before = store.load_state(db)
    with patch.object(inventory, "read_bytes") as read:
        start(db, tmp_path)
    assert (read.call_count, store.load_state(db)) == (0, before)


def test_a_changed_setting_builds_the_index_again(db, tmp_path):
    start(db, tmp_path, {"birds/a.md": ""})
    start(db, tmp_path, folder_types="birds=bird")
    assert graph()[0]["a"]["type"] == "bird"


def test_a_rescan_finds_an_edit_that_kept_its_size_and_time(db, tmp_path):
    indexer = start(db, tmp_path, {"a.md": "[[b]]"})
    before = (tmp_path / "a.md").stat()
    write_files(tmp_path, {"a.md": "[[c]]"})
    os.utime(tmp_path / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    indexer.rescan()
    assert set(graph()[0]) == {"a", "c"}


def test_the_audit_finds_an_edit_on_a_mount_whose_times_never_change(db, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "stamp_of", lambda status: "5:0:0")
    indexer = start(db, tmp_path, {"a.md": "[[b]]"})
    write_files(tmp_path, {"a.md": "[[c]]"})
    indexer.rescan(audit=True)
    assert set(graph()[0]) == {"a", "c"}


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_a_dropped_mount_keeps_its_index_until_it_returns_or_a_reindex_accepts_it(db, tmp_path, mount_point_stays):
    vault, away = tmp_path / "vault", tmp_path / "away"
    indexer = start(db, vault, {"a/a.md": "[[b]]", "b/b.md": "", "logseq/config.edn": "{}"})
    whole = graph()
    vault.rename(away)
    if mount_point_stays:
        vault.mkdir()
    indexer.follow(Hints(folders={"a"}))
    indexer = start(db, vault)
    assert graph()[:2] == whole[:2]
    assert "missing or empty" in graph()[2][0]

    away.rename(vault)
    indexer.rescan()
    assert graph() == whole

    shutil.rmtree(vault)
    indexer.rescan(reindex=1)
    assert graph()[:2] == ({}, {})


def test_another_vault_that_is_empty_is_not_a_dropped_mount(db, tmp_path):
    start(db, tmp_path / "one", {"a.md": ""})
    (tmp_path / "two").mkdir()
    start(db, tmp_path / "two")
    assert graph() == ({}, {}, [])


def test_a_folder_swapped_for_a_link_out_of_the_vault_is_not_read(db, tmp_path):
    write_files(tmp_path, {"outside/deep/secret.md": ""})
    indexer = start(db, tmp_path / "vault", {"n.md": "", "a/deep/b.md": ""})
    shutil.rmtree(tmp_path / "vault/a")
    (tmp_path / "vault/a").symlink_to(tmp_path / "outside")
    indexer.follow(Hints(files={"a/deep/secret.md"}, folders={"a", "a/deep"}))
    assert set(graph()[0]) == {"n"}


def test_awkward_names_and_values_are_stored_and_found(db, tmp_path):
    long = "".join(chr(0x4E00 + i * 37) for i in range(260))
    text = f'---\nn: .nan\nz: "\\0"\ntags: ["a\\"b", "{{}}"]\n---\n[[{long}]] [x](%00) \0'
    start(db, tmp_path, {os.fsdecode(b"caf\xe9.md"): text, 'a\t"b"\n\\.md': ""})
    with transaction() as session:
        note = lookup.find_note(session, "cafe\u0301")
        assert (note.disk_path, note.frontmatter["n"], note.tags) == (b"caf\xe9.md", ".nan", ['a"b', "{}"])
        assert lookup.find_note(session, "\0\ud800") is None
    assert set(graph()[0]) == {"café", long, 'a\t"b"\n\\'}


def test_the_tables_answer_for_links_backlinks_and_ghosts(db, tmp_path):
    files = {"m/MEMORY.md": "", "m/a.md": "See [[slug]], ![[p.png]] and [[Owl]].", "m/b.md": "---\nname: slug\n---"}
    start(db, tmp_path, files | {"c.md": "An [[owl]].", "img/p.png": ""})
    with transaction() as session:
        targets = [Target("slug"), Target("p.png"), Target("Owl")]
        found = lookup.resolve_targets(session, "m/a.md", targets, lookup.vault_flavour(session))
        assert [(end.path, end.id) for end in found.values() if end.id] == [("m/b.md", "b")]
        assert (found[targets[1]].path, len(found)) == ("img/p.png", 2)
        assert lookup.note_links(session, lookup.find_note(session, "a")) == lookup.NoteLinks(["m/b.md"], [], ["Owl"])
        assert lookup.note_links(session, lookup.find_note(session, "m/b.md")).backlinks == ["m/a.md"]
        page = lookup.mentions_of(session, "Owl", limit=1)
        assert (page.total, [(m.id, m.excerpts) for m in page.mentions]) == (2, [("c", ["An owl."])])
