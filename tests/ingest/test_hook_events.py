import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from armillary.infra.clock import now_ms
from tests.support.hooks import bash, hook

HOOK = "/api/hook-event"


def card(stack, session):
    return next(found for found in stack.get("/api/agents")["sessions"] if found["sessionId"] == session)


def test_an_event_is_on_the_board_by_the_time_it_is_acknowledged(stack):
    reply = stack.http.post(HOOK, json=hook("UserPromptSubmit", "acknowledged", prompt="Fix the cart"))
    found = card(stack, "acknowledged")
    assert (reply.status_code, reply.content) == (204, b"")
    assert (found["state"], found["project"], found["activity"]) == ("running", "shop", "Fix the cart")


def test_the_dashboard_hears_only_what_changed_and_a_plain_client_hears_the_board(stack):
    stack.post(HOOK, hook("UserPromptSubmit", "heard-earlier"))
    with stack.stream(changes=False) as plain, stack.stream() as changes:
        stack.post(HOOK, hook("UserPromptSubmit", "heard-first"))
        changes.wait("agents", lambda data: "heard-first" in str(data))
        stack.post(HOOK, hook("UserPromptSubmit", "heard-now"))
        changed = changes.wait("agents", lambda data: "heard-now" in str(data))
        whole = plain.wait("agents", lambda data: "heard-now" in str(data))
    assert not {"heard-earlier", "heard-first"} & {found["sessionId"] for found in changed["sessions"]}
    assert {"heard-earlier", "heard-now"} <= {found["sessionId"] for found in whole["sessions"]}


def test_browsers_are_told_when_a_session_falls_silent(stack):
    with stack.stream() as stream:
        stack.post(HOOK, hook("UserPromptSubmit", "falling-silent", ts=now_ms() - 89_500))
        change = stream.wait(
            "agents", lambda data: any(s["sessionId"] == "falling-silent" and s["stale"] for s in data["sessions"])
        )
    assert "stale" in [found["state"] for found in change["sessions"]]


def test_only_an_event_id_makes_a_repeat(stack):
    event = {"event": "PreToolUse", "sessionId": "repeats", "tool": "compile"}
    for body in (event, event, event | {"eventId": 1}, event | {"eventId": 1}):
        stack.post(f"{HOOK}?source=ci", body)
    assert (card(stack, "repeats")["toolCount"], card(stack, "repeats")["source"]) == (3, "ci")


def test_a_sane_time_orders_a_post(stack):
    stack.post(HOOK, hook("Stop", "reordered", ts=now_ms() - 1_000))
    stack.post(HOOK, hook("UserPromptSubmit", "reordered", ts=now_ms() - 5_000))
    assert card(stack, "reordered")["state"] == "idle"


@pytest.mark.parametrize("ts", [1.8e18, 1.8e9, -1, True, "noon", 10**400])
def test_any_other_time_gives_way_to_the_arrival(stack, ts):
    before, session = now_ms(), f"odd-time-{type(ts).__name__}-{str(ts)[:5]}".replace("+", "")
    stack.post(HOOK, hook("Stop", session, ts=ts))
    assert before <= card(stack, session)["lastSeen"] <= now_ms()


def test_concurrent_posts_are_all_counted(stack):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: stack.post(HOOK, bash("PreToolUse", str(n), "crowded")), range(80)))
    assert card(stack, "crowded")["toolCount"] == 80


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_post_in_any_usual_encoding_is_kept(stack, encoding):
    body = json.dumps(hook("UserPromptSubmit", f"in-{encoding}", prompt="café"), ensure_ascii=False).encode(encoding)
    assert stack.http.post(HOOK, content=body).status_code == 204
    assert card(stack, f"in-{encoding}")["prompt"].startswith("caf")


def test_text_that_postgres_refuses_is_replaced_and_secrets_are_masked(stack):
    body = json.dumps(hook("UserPromptSubmit", "scrubbed", prompt="nul\x00 half\ud83d API_KEY=hunter2", n=float("nan")))
    assert stack.http.post(HOOK, content=body).status_code == 204
    assert card(stack, "scrubbed")["prompt"] == "nul\ufffd half\ufffd API_KEY=[redacted]"


def test_a_huge_payload_is_trimmed_not_dropped(stack):
    stack.post(HOOK, bash("PreToolUse", "1", "huge", command="cat " + "x" * 3_000_000))
    assert card(stack, "huge")["toolCount"] == 1


@pytest.mark.parametrize(
    ("query", "body", "status", "says"),
    [
        ("", b"", 400, "not valid JSON"),
        ("", b"{", 400, "not valid JSON"),
        ("", b"[]", 400, "one JSON object"),
        ("", b"[" * 100_000, 400, "nested too deeply"),
        ("?source=Bad_Name", b"{}", 400, "source must be"),
        ("", b" " * (33 << 20), 413, "larger than"),
    ],
    ids=["empty", "cut", "array", "deep", "source", "size"],
)
def test_a_bad_post_is_told_why(stack, query, body, status, says):
    reply = stack.http.post(HOOK + query, content=body)
    assert (reply.status_code, says in reply.json()["error"]) == (status, True)


def test_a_body_sent_in_chunks_is_relayed(stack):
    body = json.dumps(hook("UserPromptSubmit", "chunked")).encode()
    assert stack.http.post(HOOK, content=iter([body[:20], body[20:]])).status_code == 204
    assert card(stack, "chunked")["promptCount"] == 1
