"""The memory folder as the index's second root."""

import shutil

import pytest

from armillary.domain.search.privacy import in_private_folder
from armillary.domain.vault.inbox import read_inbox
from armillary.domain.vault.reading import read_note
from armillary.indexer.hints import Hints
from armillary.infra.db import transaction
from tests.indexer.test_passes import db, graph, start, tables  # noqa: F401 - a fixture
from tests.support.stack import write_files
from tests.support.waiting import until


@pytest.fixture
def index(db, tmp_path, configure):  # noqa: F811
    def begin(notes, remembered, memory=tmp_path / "memory"):
        configure(memory_dir=memory)
        write_files(memory, remembered)
        return start(db, tmp_path / "vault", notes)

    return begin


def paths():
    return {id_: node["path"] for id_, node in graph()[0].items()}


def note(tmp_path, ref):
    with transaction() as session:
        return read_note(session, tmp_path / "vault", ref)


def test_its_files_are_notes_on_one_ring_and_link_both_ways(index, tmp_path):
    forged = "---\ntype: project\ndir: /work\n---\nPulled."
    index({"kiln.md": "[[ops]]"}, {"ops.md": "- Fire the [[kiln]].", "documents/manual.md": forged, ".draft.md": ""})
    nodes = graph()[0]
    assert paths() == {"kiln": "kiln.md", "ops": "@memory/ops.md", "manual": "@memory/documents/manual.md"}
    assert [(nodes[id_]["type"], nodes[id_]["group"], nodes[id_].get("dir")) for id_ in ("ops", "manual")] == [
        ("memory", "@memory", None),
        ("document", "@memory", None),
    ]
    ops = note(tmp_path, "@memory/ops.md")
    assert (ops.links, ops.backlinks, ops.markdown) == (["kiln.md"], ["kiln.md"], "- Fire the [[kiln]].")


def test_a_new_topic_takes_no_id_link_or_inbox_from_the_vault(index, db, tmp_path):  # noqa: F811
    indexer = index({"deep/down/deploy.md": "", "a.md": "[[deploy]] [[@memory/deploy]]"}, {})
    write_files(tmp_path / "memory", {"deploy.md": "- See [[deploy]].", "inbox.md": "- Not a capture."})
    indexer.notice_memory_folder()
    assert (paths()["deploy"], paths()["@memory/deploy.md"]) == ("deep/down/deploy.md", "@memory/deploy.md")
    assert note(tmp_path, "a").links == ["deep/down/deploy.md", "@memory/deploy.md"]
    assert note(tmp_path, "@memory/deploy.md").links == ["deep/down/deploy.md"]
    with transaction() as session:
        assert read_inbox(session, tmp_path / "vault").path is None
    incremental = tables(db)
    indexer.rescan(reindex=1)
    assert tables(db) == incremental


def test_inside_the_vault_each_file_is_indexed_once_by_whatever_path_it_is_reached(index, tmp_path):
    inside = tmp_path / "vault/agents/shared"
    inside.mkdir(parents=True)
    (tmp_path / "mount").symlink_to(inside)
    notes = {"a.md": "[[agents/shared/ops]] [more](agents/shared/documents/d.md)", "agents/b.md": ""}
    indexer = index(notes, {"ops.md": "- [b](../b.md)", "documents/d.md": ""}, tmp_path / "mount")
    write_files(inside, {"new.md": ""})
    indexer.follow(Hints(files={"agents/shared/new.md", "/memory/new.md"}, folders={"agents"}))
    remembered = ["@memory/ops.md", "@memory/documents/d.md"]
    assert set(paths().values()) == {"a.md", "agents/b.md", "@memory/new.md", *remembered}
    assert (note(tmp_path, "a").links, note(tmp_path, "ops").links) == (remembered, ["agents/b.md"])


def test_a_dropped_vault_is_kept_while_memory_goes_on_and_an_emptied_memory_is_normal(index, tmp_path):
    indexer = index({"a/a.md": ""}, {"ops.md": ""})
    (tmp_path / "vault").rename(tmp_path / "away")
    indexer.follow(Hints(folders={"a"}))
    write_files(tmp_path / "memory", {"new.md": ""})
    indexer.follow(Hints(files={"/memory/new.md"}))
    assert set(paths()) == {"a", "ops", "new"}
    assert "missing or empty" in graph()[2][0]

    (tmp_path / "away").rename(tmp_path / "vault")
    indexer.rescan()
    shutil.rmtree(tmp_path / "memory")
    indexer.follow(Hints(folders={"/memory"}))
    assert (set(paths()), graph()[2]) == ({"a"}, [])


def test_a_vault_folder_named_like_it_is_shown_under_another_name(index, tmp_path):
    index({"@memory/ops.md": "Mine."}, {"ops.md": "- Theirs."})
    assert note(tmp_path, "@memory (vault)/ops.md").markdown == "Mine."
    assert note(tmp_path, "@memory/ops.md").markdown == "- Theirs."
    assert graph()[0]["ops"]["group"] == "@memory (vault)"
    assert in_private_folder("@memory (vault)/ops.md", ["@memory"])


def test_an_edit_in_the_memory_folder_is_live_and_searchable(stack):
    stack.set_vault({"kiln.md": ""})
    with stack.stream() as stream:
        write_files(stack.memory, {"documents/glaze.md": "Celadon for the [[kiln]]."})
        stream.wait("vault", lambda change: "@memory/documents/glaze.md" in change["files"])
    (hit,) = until(lambda: stack.get("/api/search", q="celadon")["hits"])
    assert hit["path"] == "@memory/documents/glaze.md"
    assert stack.get("/api/note/kiln")["backlinks"] == [hit["path"]]
