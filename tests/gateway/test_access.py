import re

import pytest

from armillary.gateway.app import create_app
from armillary.gateway.gate import AGENT, OPEN
from tests.support.hooks import hook

DOCUMENTED = [
    (method.upper(), re.sub(r"\{[^}]+\}", "1", path))
    for path, methods in create_app().openapi()["paths"].items()
    for method in methods
    if not path.startswith("/share/")
]
UNDOCUMENTED = [("GET", "/api/openapi.json"), ("POST", "/api/hook-event"), ("GET", "/api/nothing"), ("PUT", "/")]
CLOSED = [route for route in dict.fromkeys([*DOCUMENTED, *UNDOCUMENTED, *sorted(AGENT)]) if route not in OPEN]


def sign_in_code(stack):
    return stack.run("login").stdout.strip().rpartition("/#/sign-in/")[2]


@pytest.fixture(scope="module")
def tokens(stack):
    return {
        s: stack.run("token", "create", f"for-{s}", "--scope", s).stdout.strip() for s in ("read", "ingest", "agent")
    }


@pytest.fixture
def browser(stack):
    with stack.client() as client:
        assert client.post("/api/sign-in", json={"token": stack.token}).status_code == 204
        yield client


@pytest.mark.parametrize("token", [None, "wrong", "arm_" + "x" * 43])
def test_every_route_is_closed_unless_it_is_listed_as_open(stack, token):
    with stack.client(token) as client:
        replies = {route: client.request(*route) for route in CLOSED}
    assert {route: reply.status_code for route, reply in replies.items()} == dict.fromkeys(CLOSED, 401)
    assert all(reply.json()["error"] for reply in replies.values())


def test_a_read_token_changes_nothing(stack, tokens):
    with stack.client(tokens["read"]) as client:
        assert client.get("/api/graph").status_code == 200
        assert {client.request(*route).status_code for route in CLOSED if route[0] != "GET"} == {403}
        assert client.post("/api/sign-in", json={"token": tokens["read"]}).status_code == 403


@pytest.mark.parametrize("scope", ["ingest", "agent"])
def test_a_narrow_token_reaches_only_the_routes_of_its_scope(stack, tokens, scope):
    with stack.client(tokens[scope]) as client:
        admitted = {route for route in CLOSED if client.request(*route).status_code != 403}
        posted = client.post("/api/hook-event", json=hook("Stop", "scoped"))
    assert admitted == ({("POST", "/api/hook-event")} if scope == "ingest" else AGENT)
    assert posted.status_code == (204 if scope == "ingest" else 403)


def test_a_revoked_token_stops_at_once(stack):
    token = stack.run("token", "create", "short-lived").stdout.strip()
    listing = stack.run("token", "list").stdout
    with stack.client(token) as client:
        assert client.get("/api/status").status_code == 200
        stack.run("token", "revoke", re.search(r"(\d+) .* short-lived", listing)[1])
        assert client.get("/api/status").status_code == 401
    assert token not in listing + stack.log.read_text()


def test_a_sign_in_link_works_once(stack):
    code = sign_in_code(stack)
    with stack.client() as first, stack.client() as second:
        cookie = first.post("/api/sign-in", json={"code": code}).headers["set-cookie"].lower()
        assert first.get("/api/graph").status_code == 200
        assert second.post("/api/sign-in", json={"code": code}).status_code == 401
    assert ("httponly" in cookie, "samesite=strict" in cookie, "secure" in cookie) == (True, True, False)


def test_the_cookie_is_secure_over_https(stack):
    headers = {"Origin": "https://box.example", "Host": "box.example"}
    with stack.client() as client:
        assert (
            "Secure" in client.post("/api/sign-in", json={"token": stack.token}, headers=headers).headers["set-cookie"]
        )


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:1", "https://elsewhere.example", "http://["])
def test_a_cookie_cannot_write_from_another_page(browser, origin):
    assert browser.post("/api/reindex", headers={"Origin": origin} if origin else {}).status_code == 403


def test_mcp_takes_no_cookie(stack, browser):
    assert browser.post("/mcp", json={}, headers={"Origin": stack.url}).status_code == 401


def test_signing_out_revokes_the_cookie(stack, browser):
    kept = dict(browser.cookies)
    assert browser.post("/api/sign-out", headers={"Origin": stack.url}).status_code == 204
    browser.cookies.update(kept)
    assert browser.get("/api/graph").status_code == 401


def test_replies_carry_a_strict_policy(stack):
    headers = stack.http.get("/api/status").headers
    assert "default-src 'self'" in headers["content-security-policy"]
    assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")


@pytest.mark.parametrize("path", ["/assets/..%2F..%2F__init__.py", "/..%2Fpy.typed", "/assets/%00.js", "/missing.js"])
def test_nothing_but_the_dashboard_is_served_as_a_file(stack, path):
    assert stack.http.get(path).status_code == 404


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"{}", 400), (b'{"code": 7}', 400), (b'{"code": "\\ud83d"}', 401), (b" " * 300_000, 413)],
    ids=["cut", "empty", "number", "surrogate", "size"],
)
def test_a_bad_body_gets_an_error_in_the_usual_shape(stack, body, status):
    reply = stack.http.post("/api/sign-in", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


@pytest.mark.parametrize("label", [None, "application/x-www-form-urlencoded", "text/plain;charset=UTF-8"])
def test_a_script_need_not_label_its_json(stack, label):
    body, headers = b'{"agent": "unlabelled", "icon": null}', {"Content-Type": label} if label else {}
    assert stack.http.post("/api/icons/assign", content=body, headers=headers).status_code == 200


def test_a_proxys_password_neither_hides_the_cookie_nor_excuses_its_origin(stack, browser):
    browser.auth = ("proxy", "password")
    assert browser.get("/api/status").status_code == 200
    assert browser.post("/api/sign-out", headers={"Origin": "https://elsewhere.example"}).status_code == 403
    kept = dict(browser.cookies)
    assert browser.post("/api/sign-out", headers={"Origin": stack.url}).status_code == 204
    browser.cookies.update(kept)
    assert browser.get("/api/status").status_code == 401
