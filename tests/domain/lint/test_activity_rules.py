import os

from armillary.domain.hosts.models import Host
from armillary.domain.lint.schemas import LintQuery
from armillary.domain.lint.worker import Pages
from armillary.domain.staleness.notes import DAY_MS
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.ingest.file_uses import FileReader
from tests.domain.search.conftest import vault  # noqa: F401
from tests.support.events import spooled, store
from tests.support.hooks import bash


def run_sessions(*commands):
    with transaction() as db:
        db.add(host := Host(name="laptop", home="/home/dev"))
    for number, command in enumerate(commands):
        events = [bash(event, "1", f"s{number}", command, cwd="/home/dev") for event in ("PreToolUse", "PostToolUse")]
        store(spooled(events, host=host.id))
    reader = FileReader()
    while reader.work():
        pass


def test_a_note_is_stale_from_a_change_to_a_file_that_it_cites_until_it_is_saved(vault):  # noqa: F811
    notes = {"proxy.md": "# Proxy\n\nSee /etc/caddy/Caddyfile.", "2031-04-09.md": "/etc/caddy/Caddyfile", "old.md": "x"}
    vault.write(notes)
    for name in notes:
        os.utime(vault.root / name, (long_ago := (now_ms() - 400 * DAY_MS) / 1000, long_ago))
    run_sessions("touch /etc/caddy/Caddyfile")
    pages = Pages()
    (finding,) = pages.page(LintQuery(rule="stale")).findings
    assert (finding.path, finding.line, finding.at) == ("proxy.md", 3, ":~:/etc/caddy/Caddyfile")

    vault.write({"proxy.md": "Checked: /etc/caddy/Caddyfile."})
    assert pages.page(LintQuery(rule="stale")).findings == []


def test_notes_that_sessions_keep_using_together_want_a_link_until_one_is_made(vault):  # noqa: F811
    vault.write({"kiln.md": "Hot.", "glaze.md": "Blue.", "rare.md": "Once.", "README.md": "Home."})
    usual = " ".join(f"{vault.root}/{name}.md" for name in ("kiln", "glaze", "README"))
    run_sessions(f"cat {usual}", f"cat {usual}", f"cat {usual} {vault.root}/rare.md")
    pages = Pages()
    page = pages.page(LintQuery(rule="unlinked-pair"))
    (finding,) = page.findings
    assert (finding.message, page.nodes) == ("3 sessions used both this and kiln.md", ["glaze", "kiln"])

    vault.write({finding.path: finding.suggestions[0].text})
    assert pages.page(LintQuery(rule="unlinked-pair")).findings == []
