import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from sqlalchemy import update

from armillary.domain.hosts.models import Host
from armillary.domain.needs import listing, notifying, targets
from armillary.domain.needs.kind import HOUR
from armillary.domain.needs.models import Mark, Notice
from armillary.infra.db import transaction
from tests.support.approvals import joined_host, permission
from tests.support.events import spooled, store
from tests.support.hooks import hook


class _Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.got.append((self.path, message["title"], message["message"]))
        self.send_response(500 if self.path in self.server.broken else 200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def phone(configure):
    """A notification service on loopback, which is the configured address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Receiver) as server:
        server.got, server.broken, server.url = [], set(), f"json://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        configure(notify_urls=f"{server.url}/hush", public_url="https://box.example")
        yield server
        server.shutdown()


def tick():
    with transaction() as db:
        notifying.watch_needs(db)


def an_hour_passes():
    with transaction() as db:
        db.execute(update(Mark).values(noticed_at=Mark.noticed_at - HOUR))
        db.execute(update(Notice).values(retry_at=Notice.retry_at - HOUR))


def test_a_need_that_outlasts_its_grace_is_sent_once_with_a_link_and_no_command(host, phone, configure):
    configure(notify_except="finished")
    demo = joined_host("demo")
    with transaction() as db:
        db.execute(update(Host).filter_by(id=demo).values(demo=True))
    done = [hook("UserPromptSubmit", "done"), hook("Stop", "done")]
    *events, answer = spooled([*map(permission, ("s", "quick", "seen")), *done, hook("SessionEnd", "quick")], host=host)
    store(events, spooled([permission("simulated")], host=demo))
    tick()
    assert phone.got == []
    store([answer])
    with transaction() as db:
        listing.dismiss(db, [need.id for need in listing.list_needs(db).needs if need.session_id == "seen"])
    for _ in range(2):
        an_hour_passes()
        tick()
    assert phone.got == [("/hush", "shop is waiting for you on laptop", "https://box.example/#/sessions/s")]


def test_schedulers_that_race_send_a_burst_as_one_message(host, phone):
    store(spooled([permission("s")], host=host))
    tick()
    with transaction() as db:
        needs = listing.list_needs(db).needs
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(notifying._tell, targets.configured() * 4, [needs] * 4))
    store(spooled([permission(f"s{number}") for number in range(20)], host=host))
    tick()
    an_hour_passes()
    tick()
    assert [title for _, title, _ in phone.got] == ["shop is waiting for you on laptop", "20 things need you"]


def test_each_address_is_retried_alone_within_reason_and_never_logged(
    host, phone, configure, caplog, capsys, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    # Only the root's handlers write a service's log. pytest's own also listen below it.
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler()])
    configure(notify_urls=f"nonsense://hush, {phone.url}/hush-dead {phone.url}/hush-flaky,{phone.url}/hush-well")
    phone.broken = {"/hush-dead", "/hush-flaky"}
    store(spooled([permission("s")], host=host))
    tick()
    for _ in range(notifying.MAX_ATTEMPTS + 2):
        an_hour_passes()
        tick()
        tick()
        phone.broken = {"/hush-dead"}
    paths = [path for path, *_ in phone.got]
    assert [paths.count(f"/hush-{name}") for name in ("dead", "flaky", "well")] == [notifying.MAX_ATTEMPTS, 2, 1]
    logged = "".join(capsys.readouterr())
    assert ("not delivered" in logged, "hush" in logged) == (True, False)


def test_an_address_keeps_its_own_commas(configure):
    configure(notify_urls=" json://127.0.0.1/?to=a,b ,json://127.0.0.1/two,")
    assert [target.url for target in targets.configured()] == ["json://127.0.0.1/?to=a,b", "json://127.0.0.1/two"]
