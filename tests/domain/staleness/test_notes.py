import os

from armillary.domain.hosts.models import Host
from armillary.domain.sessions.signals import Repo
from armillary.domain.staleness.citing import Written, cited_files, could_be
from armillary.domain.staleness.notes import DAY_MS, stale_notes
from armillary.domain.vault.roots import Roots
from armillary.indexer import inventory
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.ingest.file_uses import FileReader
from tests.domain.search.conftest import vault  # noqa: F401
from tests.support.events import spooled, store
from tests.support.hooks import bash


def test_a_note_cites_paths_and_file_names_but_not_notes_or_pages():
    text = r"See `./src/cart.py:12`, (Makefile) and C:\app\x.ini. Not [[a.md]], https://x.io/b.py, src/ or prose."
    assert cited_files(text) == {"src/cart.py", "Makefile", "C:/app/x.ini"}


def test_a_path_matches_by_whole_names_and_a_tilde_by_that_hosts_home():
    written = Written("/home/dev/shop/src/cart.py", "src/cart.py")
    cited = ("cart.py", "src/cart.py", "~/shop/src/cart.py", written.path, "art.py", "lib/cart.py", "/src/cart.py")
    assert [could_be(path, written, "/home/dev") for path in cited] == [True] * 4 + [False] * 3
    assert not could_be("~/shop/src/cart.py", written, "/home/me")


def test_notes_are_overtaken_by_later_writes_to_the_files_that_they_cite_and_else_grow_old(vault):  # noqa: F811
    notes = {
        "shop.md": "---\nrepo: example.com/me/shop\n---\nTotals are in cart.py and src/tax.py.",
        "linked.md": "In [[shop]], see src/index.ts.",
        "unique.md": "See src/tax.py.",
        "machine.md": "See /etc/caddy/Caddyfile.",
        "ambiguous.md": "See src/index.ts, or cart.py.",
        "only-read.md": "In [[shop]], see README.md.",
        "other-repo.md": "In [[shop]], see src/post.py.",
        "edited-since.md": "See src/tax.py.",
        "ancient.md": "Bread.",
        "templates/old.md": "Bread.",
    }
    vault.write(notes)
    for name in notes.keys() - {"edited-since.md"}:
        seconds = (now_ms() - (400 if "ancient" in name or "old" in name else 2) * DAY_MS) / 1000
        os.utime(vault.root / name, (seconds, seconds))
    with transaction() as db:
        db.add(host := Host(name="laptop", home="/home/dev"))
    commands = {
        "shop": "touch src/cart.py src/tax.py src/index.ts /etc/caddy/Caddyfile; cat README.md",
        "blog": "touch src/index.ts src/post.py",
    }
    for name, command in commands.items():
        events = [bash(event, "1", name, command, cwd=f"/home/dev/{name}") for event in ("PreToolUse", "PostToolUse")]
        store(spooled(events, host=host.id, repo=Repo(f"/home/dev/{name}", f"https://example.com/me/{name}")))
    reader = FileReader()
    while reader.work():
        pass
    with transaction() as db:
        found = [(note.path, [change.cited for change in note.changes]) for note in stale_notes(db, now_ms())]
        assert stale_notes(db, now_ms(), days=500)[-1].changes[0].session_id == "shop"
    assert found == [
        ("shop.md", ["cart.py", "src/tax.py"]),
        ("linked.md", ["src/index.ts"]),
        ("machine.md", ["/etc/caddy/Caddyfile"]),
        ("unique.md", ["src/tax.py"]),
        ("ancient.md", []),
    ]


def test_only_a_note_that_has_changed_is_opened_again(vault, monkeypatch):  # noqa: F811
    monkeypatch.setattr(inventory, "CLOCK_GRAIN_NS", 0)
    vault.write({"same.md": "Bread.", "edited.md": "Rye."})
    opened, open_ = [], Roots.open
    with transaction() as db:
        stale_notes(db, now_ms())
    vault.write({"edited.md": "Rye and spelt."})
    monkeypatch.setattr(Roots, "open", lambda roots, path: opened.append(path) or open_(roots, path))
    with transaction() as db:
        assert len(stale_notes(db, now_ms() + 400 * DAY_MS)) == 2
    assert opened == [b"edited.md"]
