import shutil

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.search.postings import BLOCK, RECORD
from armillary.indexer import search_store
from tests.support.stack import write_files
from tests.support.vault_edits import contents, paths


def tables(db):
    """By path, since a note's number depends on its history."""
    path_of = dict(db.execute("SELECT number, path FROM search_notes").fetchall())
    found = {
        "postings": sorted(
            (term, path_of[block * BLOCK + slot], *rest)
            for term, block, data in db.execute("SELECT term, block, data FROM search_postings")
            for slot, *rest in np.frombuffer(data, RECORD).tolist() or [(-1,)]
        ),
        "notes": sorted(db.execute("SELECT (to_jsonb(t) - 'number' - 'day')::text FROM search_notes t")),
    }
    for table in ("search_terms", "search_chunks", "search_sketches"):
        rows = db.execute(f"SELECT note, (to_jsonb(t) - 'note')::text FROM {table} t")
        found[table] = sorted((path_of[note], row) for note, row in rows)
    return found


def assert_equal_to_fresh(vault):
    edited = tables(vault.db)
    for table in search_store.TABLES:
        vault.db.execute(f"DELETE FROM {table}")
    vault.restart()
    vault.write({})
    assert edited == tables(vault.db)


texts = st.builds(str.__add__, contents, st.sampled_from(["", "\n## Rye\nbread 缓存", "\n\n" + "long text. " * 150]))
steps = st.one_of(
    st.tuples(st.just("write"), paths, texts),
    st.tuples(st.just("write"), st.sampled_from(["logseq/config.edn", ".obsidian/app.json"]), st.just("{}")),
    st.tuples(st.just("delete"), st.integers(0, 9), st.none()),
    st.tuples(st.just("rename"), st.integers(0, 9), paths),
)


def test_any_edits_end_equal_to_a_fresh_index(vault):
    @settings(max_examples=15)
    @given(st.dictionaries(paths, texts, max_size=5), st.lists(st.tuples(steps, st.booleans()), min_size=2, max_size=6))
    def check(files, edits):
        for entry in vault.root.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        vault.write(files | {"kept.txt": ""})
        for (action, which, what), search_keeps_up in edits:
            notes = sorted(path for path in vault.root.rglob("*.md") if path.is_file())
            if action == "write":
                write_files(vault.root, {which: what})
            elif notes and action == "delete":
                notes[which % len(notes)].unlink()
            elif notes:
                (vault.root / what).parent.mkdir(parents=True, exist_ok=True)
                notes[which % len(notes)].rename(vault.root / what)
            vault.update_graph()
            if search_keeps_up:
                vault.update_search()
        vault.update_search()
        assert_equal_to_fresh(vault)

    check()


def test_an_edit_rewrites_only_its_own_postings_in_a_vault_of_several_blocks(vault):
    vault.write({f"n{n:03}.md": f"common only{n}x" for n in range(2 * BLOCK + 10)})
    versions = "SELECT term, block, xmin::text FROM search_postings"
    before = set(vault.db.execute(versions))
    vault.write({"n300.md": "rye only300x"})
    assert {(term, block) for term, block, _ in before ^ set(vault.db.execute(versions))} == {("common", 1), ("rye", 1)}
    assert vault.paths("rye") == ["n300.md"]
    assert_equal_to_fresh(vault)


def test_a_reindex_mends_the_search_tables(vault):
    vault.write({"a.md": "rye"})
    vault.db.execute("DELETE FROM search_postings")
    vault.update_graph(reindex=1)
    vault.update_search()
    assert vault.paths("rye") == ["a.md"]


def test_a_note_too_large_to_read_is_found_by_its_name(vault):
    vault.write({"huge.md": "x" * (5 << 20)})
    assert vault.paths("huge") == ["huge.md"]
    assert vault.passages("huge", public_only=True) == []
