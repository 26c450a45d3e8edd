import gzip
import io
import json
import secrets
import zipfile

import pytest

from armillary.domain.hosts.archive import companion_archive
from armillary.infra.clock import now_ms
from tests.support.hooks import hook


@pytest.fixture
def name():
    return f"host-{secrets.token_hex(4)}"


@pytest.fixture
def as_host(stack, name):
    with stack.client() as anyone:
        joined = anyone.post("/api/host/join", json={"code": stack.post("/api/hosts", {"name": name})["code"]})
    with stack.client(joined.json()["token"]) as client:
        yield client


def row(stack, name):
    return next((host for host in stack.get("/api/hosts")["hosts"] if host["name"] == name), None)


def card(stack, session):
    return next(found for found in stack.get("/api/agents")["sessions"] if found["sessionId"] == session)


def test_the_companion_is_open_and_the_same_from_every_process(stack):
    with stack.client() as anyone:
        served = anyone.get("/companion.pyz").content
    assert served == companion_archive()
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(served)).infolist()} == {1980}


def test_a_code_works_once(stack, name):
    code = stack.post("/api/hosts", {"name": name})["code"]
    assert row(stack, name)["state"] == "invited"
    with stack.client() as anyone:
        assert [anyone.post("/api/host/join", json={"code": code}).status_code for _ in range(2)] == [200, 401]
    assert (row(stack, name)["state"], code in stack.log.read_text()) == ("joined", False)


def test_the_line_uses_the_address_that_the_request_came_by_if_it_is_one(stack, name):
    def line(**headers):
        return stack.http.post("/api/hosts", json={"name": name}, headers=headers).json()["command"]

    assert " join https://box.example " in line(Host="box.example", Origin="https://box.example")
    assert " join 'http://[::1]:80' " in line(Host="[::1]:80")
    assert f" join {stack.url} " in line(Host="a;b")


@pytest.mark.parametrize(("bad", "status"), [(" ", 400), ("a" * 65, 400), ("a\0", 400), (7, 400), ("direct", 409)])
def test_a_bad_name_is_refused(stack, bad, status):
    assert stack.http.post("/api/hosts", json={"name": bad}).status_code == status


def test_a_hosts_token_posts_as_that_host_and_reads_nothing(stack, as_host, name):
    assert as_host.post("/api/hook-event", json=hook("UserPromptSubmit", name)).status_code == 204
    assert card(stack, name)["host"] == name
    assert [as_host.get("/api/hosts").status_code, as_host.post("/api/hosts").status_code] == [403, 403]


@pytest.mark.parametrize("route", ["events?version=1", "report", "leave"])
def test_host_routes_take_only_a_hosts_token(stack, route):
    with stack.client() as anyone:
        assert [client.post(f"/api/host/{route}").status_code for client in (anyone, stack.http)] == [401, 403]


def test_the_command_line_makes_no_host_token(stack):
    assert stack.run("token", "create", "mine", "--scope", "host").returncode == 2


def test_a_batch_is_stored_when_acknowledged_at_the_servers_time(stack, as_host, name):
    began, hour = now_ms(), 3_600_000
    event = {"id": "1", "source": "codex", "boot": "b", "tick": 1, "wall": began - hour}
    body = gzip.compress(json.dumps(event | {"payload": hook("UserPromptSubmit", name)}).encode() + b"\nnonsense")
    query = {"version": 1, "sentAt": began - hour, "backlog": 4, "dropped": 2, "future": "x"}
    receipts = [as_host.post("/api/host/events", params=query, content=body).json() for _ in range(2)]
    assert (receipts[0]["rejected"], receipts[0]["epoch"]) == (1, receipts[1]["epoch"])
    assert (card(stack, name)["promptCount"], card(stack, name)["lastSeen"] >= began) == (1, True)
    shown = row(stack, name)
    assert (shown["backlog"], shown["dropped"], shown["skewMs"] <= -hour) == (4, 2, True)
    assert as_host.post("/api/host/events", params={"version": 2}, content=body).status_code == 400


def test_a_report_is_heard_live_whatever_else_it_holds(stack, as_host, name):
    with stack.stream() as stream:
        as_host.post("/api/host/report", json={"build": "older", "home": "/home/\0", "future": {}})
        stream.wait("hosts", lambda data: any(host["name"] == name and host["outdated"] for host in data["hosts"]))
    assert as_host.post("/api/host/report", json={"agents": 7}).status_code == 400


def test_renaming_repaints_the_board_and_revoking_keeps_it(stack, as_host, name):
    as_host.post("/api/hook-event", json=hook("UserPromptSubmit", name))
    path, renamed = f"/api/hosts/{row(stack, name)['id']}", f"{name} <b>"
    with stack.stream() as stream:
        assert stack.http.patch(path, json={"name": renamed}).json()["name"] == renamed
        stream.wait("agents", lambda data: any(session["host"] == renamed for session in data["sessions"]))
    assert stack.http.patch(path, json={"name": "direct"}).status_code == 409
    assert stack.http.delete(path).status_code == 204
    assert as_host.post("/api/host/report", json={}).status_code == 401
    assert (row(stack, renamed)["state"], card(stack, name)["host"]) == ("revoked", renamed)


def test_withdrawing_an_invitation_removes_the_host_and_its_code(stack, name):
    invitation = stack.post("/api/hosts", {"name": name})
    stack.http.delete(f"/api/hosts/{invitation['hostId']}")
    assert stack.http.post("/api/host/join", json=invitation).status_code == 401
    assert (row(stack, name), stack.http.delete("/api/hosts/1").status_code) == (None, 404)
