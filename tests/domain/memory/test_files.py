"""The files are the truth, and stay whole while editors, sync tools and mounts do what they do."""

import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from armillary.domain.memory import curating, listing, quarantine, saving, tending, witness
from armillary.domain.memory.actors import PERSON
from armillary.domain.memory.mending import mend_memory
from armillary.domain.memory.schemas import Adjustment, Suspect
from armillary.domain.memory.syncing import sync
from armillary.infra.errors import ConflictError, UnavailableError
from tests.support.facts import agent, do

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs leases")


def by_rename(file, content):
    file.with_name(".swap").write_text(content)
    file.with_name(".swap").replace(file)


@pytest.fixture
def access_times(tmp_path):
    (tmp_path / "probe").write_text("x")
    with saving.folder_of(tmp_path, "probe") as (folder, name):
        if sys.platform != "linux" or not witness.prepare(folder, name):
            pytest.skip("reading a file leaves no trace here")


def test_the_tables_rebuild_from_the_files_whole(memory):
    memory.save("- Typed.\n- Deleted by hand.\n")
    ids = [memory.remember(agent(), f"{name} holds.").id for name in ("Alpha", "Beta", "Gamma", "Delta")]
    do(curating.adjust, ids[0], Adjustment(pinned=True, promoted=True, expires_at=4_000_000_000_123))
    memory.remember(agent(), "Alpha fails.", target_id=ids[0])
    memory.remember(agent("bad"), "Beta fails.", target_id=ids[1])
    do(quarantine.impose, Suspect(host="bad"))
    memory.remember(PERSON, "Gamma fails.", target_id=ids[2])
    do(tending.archive, ids[3:])
    memory.edit("- Deleted by hand.\n", "")
    do(mend_memory)

    def shown():
        kept = [fact for fact in memory.facts().values() if fact.state != "removed"]
        return {fact.id: fact.model_dump(exclude={"changed_at"}) for fact in kept}

    before = shown()
    assert {fact["state"] for fact in before.values()} == {
        "current",
        "challenge",
        "quarantined",
        "replaced",
        "archived",
    }
    do(sync, anew=True)
    assert shown() == before
    for table in ("facts", "fact_lines", "fact_files", "fact_unseen", "fact_wordings"):
        do(lambda db, table=table: db.execute(text(f"DELETE FROM {table}")))
    do(sync)
    assert shown() == before
    assert memory.remember(agent("bad"), "More.").outcome == "quarantined"
    assert memory.remember(agent(), "Deleted by hand.").outcome == "challenged"


def test_a_fact_keeps_its_id_when_moved_and_a_copy_is_a_fact_only_once_edited(memory):
    memory.save("- Typed.\n")
    fact = memory.remember(agent(), "Written.").id
    ids, content = set(memory.facts()), memory.ops.read_text()
    memory.ops.rename(memory.folder / "moved.md")
    do(sync)
    assert {f.id: (f.topic, f.state) for f in memory.facts().values()} == dict.fromkeys(ids, ("moved", "current"))
    memory.save(content + content.replace("Written.", "Varied."))
    assert (memory.texts(), memory.fact(fact).text) == (["Typed.", "Varied.", "Written."], "Written.")
    (varied,) = set(memory.facts()) - ids
    assert do(curating.adjust, varied, Adjustment(pinned=True)).authority == "human"
    memory.remember(PERSON, "Corrected.", target_id=fact)
    memory.save(content, "ops.sync-conflict-20261225-101010-ABC.md")
    assert (memory.texts(), memory.fact(varied).pinned) == (["Corrected.", "Typed.", "Varied."], True)
    assert ["conflict copy" in each.problem for each in do(listing.overview).problems] == [True]


def test_a_write_reads_the_file_and_not_the_table_and_keeps_its_mode(memory):
    fact = memory.remember(agent(), "Port 5433.").id
    memory.ops.write_text(memory.ops.read_text().replace("5433", "6543"))
    memory.ops.chmod(0o640)
    assert memory.remember(agent(), "It moved.", topic="OPS", target_id=fact).outcome == "challenged"
    memory.remember(agent(), "More.", topic="OPS")
    assert memory.ops.stat().st_mode & 0o777 == 0o640
    assert sorted(file.name for file in memory.folder.iterdir()) == [".armillary", "ops.md"]


def test_a_deleted_line_is_gone_but_can_be_brought_back(memory):
    memory.remember(agent(), "Kept.")
    fact = memory.remember(agent(), "Deleted.").id
    memory.save(memory.ops.read_text().splitlines()[0] + "\n- Typed in the same save.\n")
    do(mend_memory)
    assert (memory.texts(), memory.fact(fact).state) == (["Kept.", "Typed in the same save."], "removed")
    assert (do(curating.restore, fact).state, memory.fact(fact).host) == ("current", "laptop")


@pytest.mark.parametrize("save", [by_rename, lambda file, content: file.write_text(content)])
def test_lines_that_an_old_buffer_was_saved_over_are_put_back(memory, access_times, save):
    first, second = (memory.remember(agent(), name).id for name in ("Alpha.", "Beta."))
    buffer = memory.ops.read_text()
    memory.remember(agent(), "Newer.")
    memory.remember(agent(), "Alpha again.", target_id=first)
    rival = memory.remember(agent(), "Beta again.", target_id=second).id
    save(memory.ops, buffer.replace("Beta.", "Beta, mine."))
    do(sync)
    do(mend_memory)
    assert memory.texts() == ["Alpha again.", "Beta, mine.", "Newer."]
    assert (memory.fact(rival).state, memory.fact(rival).target_id) == ("challenge", second)


@on_linux
@pytest.mark.parametrize("how", ["rename", "in place"])
def test_a_save_after_the_last_check_is_not_lost(memory, monkeypatch, how):
    memory.save("- First.\n")
    swap, editors = saving._swap, []

    def save_then_swap(*arguments):
        if not editors:
            editors.append(threading.Thread(target=memory.ops.write_text, args=("- First.\n- Typed.\n",)))
            if how == "rename":
                by_rename(memory.ops, "- First.\n- Typed.\n")
            else:
                # Asking to write breaks the lease, and an editor then waits with the old file in hand.
                with pytest.raises(BlockingIOError):
                    os.open(memory.ops, os.O_WRONLY | os.O_NONBLOCK)
                held = os.open(memory.ops, os.O_PATH)
                editors[0] = threading.Thread(target=_type_into, args=(held,))
                editors[0].start()
        return swap(*arguments)

    monkeypatch.setattr(saving, "_swap", save_then_swap)
    memory.remember(agent(), "Written.")
    if how == "in place":
        editors[0].join()
    do(sync)
    assert "Written." in memory.texts()
    assert "Typed." in memory.texts()


def _type_into(held):
    with open(f"/proc/self/fd/{held}", "a") as file:  # noqa: PTH123
        file.write("- Typed.\n")
    os.close(held)


def test_writers_and_an_editor_that_appends_lose_nothing(memory):
    memory.save("# Ops\n")

    def write(number):
        memory.remember(agent(f"host{number}"), f"Written {number}.")
        with memory.ops.open("a") as file:
            file.write(f"- Typed {number}.\n")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(16)))
    do(sync)
    assert memory.texts() == sorted(f"{verb} {n}." for verb in ("Written", "Typed") for n in range(16))


def test_a_dropped_mount_keeps_the_index_and_takes_no_writes(memory):
    memory.remember(agent(), "Alpha.")
    away = memory.folder.rename(memory.folder.with_name("away"))
    for _ in ("missing", "empty"):
        assert do(sync) is None
        with pytest.raises(UnavailableError, match="Mount it again"):
            memory.remember(agent(), "Beta.")
        assert (memory.texts(), len(do(listing.overview).problems)) == (["Alpha."], 1)
        memory.folder.mkdir(exist_ok=True)
    away.replace(memory.folder)
    assert memory.remember(agent(), "Beta.").outcome == "added"
    assert do(listing.overview).problems == []
    memory.ops.unlink()
    do(sync)
    assert memory.texts() == []
    memory.remember(agent(), "Alpha.")
    shutil.rmtree(memory.folder)
    do(sync, anew=True)
    assert memory.facts() == {}


def test_links_private_files_and_later_formats_are_left_alone(memory, tmp_path, configure):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/x.md").write_text("- Outside.\n")
    (memory.folder / "link").symlink_to(tmp_path / "out")
    (memory.folder / "alias.md").symlink_to(tmp_path / "out/x.md")
    memory.save("---\nprivate: true\n---\n- Hidden.\n", "diary.md")
    memory.save("- Imported.\n", "documents/a.md")
    memory.save(later := "- Later. <!--fact v2 id=abc rank=low -->\n")
    for topic in ("link/x", "alias", "diary"):
        with pytest.raises((UnavailableError, ConflictError), match=topic):
            memory.remember(agent(), "Alpha.", topic=topic)
    memory.remember(agent(), "Alpha.")
    assert (memory.texts(), (tmp_path / "out/x.md").read_text()) == (["Alpha."], "- Outside.\n")
    assert memory.ops.read_text().startswith(later)
    assert [each.path for each in do(listing.overview).problems] == ["alias.md", "diary.md", "ops.md"]
    configure(memory_dir=tmp_path / "no/such")
    do(sync, anew=True)
    with pytest.raises(UnavailableError, match="ARMILLARY_MEMORY_DIR"):
        memory.remember(agent(), "Alpha.")
