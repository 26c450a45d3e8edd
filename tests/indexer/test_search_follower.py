"""Search behind the running service."""

import threading

from armillary.domain.vault.status import index_status
from armillary.indexer import search_passes
from armillary.infra.db import transaction
from tests.indexer.test_service import running, shows
from tests.support.stack import write_files
from tests.support.waiting import until


def status():
    with transaction() as db:
        return index_status(db)


def test_the_graph_does_not_wait_for_search_and_idle_does(database, configure, tmp_path, monkeypatch):
    write_files(tmp_path / "vault", {"a.md": ""})
    configure(vault=tmp_path / "vault", embedding_model=tmp_path / "no-model")
    stuck, release, analyse = threading.Event(), threading.Event(), search_passes.analyse
    monkeypatch.setattr(search_passes, "analyse", lambda *a: (stuck.set(), release.wait(60), analyse(*a))[2])
    with running(wait=False):
        assert stuck.wait(20)
        write_files(tmp_path / "vault", {"b.md": ""})
        shows("a.md", "b.md")
        assert (status().state, status().pending_embeddings) == ("indexing", 1)
        release.set()
        until(lambda: status().state == "idle")
        assert status().pending_embeddings == 2
