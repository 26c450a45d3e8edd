import uuid

import pytest

from tests.support.hooks import bash, hook


@pytest.fixture(scope="module")
def session(stack):
    session = f"trace-{uuid.uuid4().hex}"
    stack.post("/api/hook-event", hook("UserPromptSubmit", session, prompt="```\n# Not a heading"))
    stack.post("/api/hook-event", bash("PostToolUse", "a", session, tool_response={"stdout": "3 passed"}))
    return session


def test_a_session_with_no_call_is_listed_though_it_has_no_flow(stack):
    session = f"chat-{uuid.uuid4().hex}"
    stack.post("/api/hook-event", hook("UserPromptSubmit", session, prompt="Hello"))
    assert session in [row["sessionId"] for row in stack.get("/api/sessions")["sessions"]]
    assert session not in [row["sessionId"] for row in stack.get("/api/flows")["sessions"]]


def test_the_export_is_a_download_with_each_text_fenced(stack, session):
    reply = stack.http.get(f"/api/sessions/{session}/trace/markdown")
    assert reply.headers["content-disposition"] == f'attachment; filename="{session}.md"'
    assert "````text\n```\n# Not a heading\n````" in reply.text
    assert "Output:\n\n```text\n3 passed\n```" in reply.text


@pytest.mark.parametrize("route", ["", "/summary", "/markdown", "/find?q=a", "/details?key=c1"])
def test_an_unknown_session_is_not_found(stack, route):
    assert stack.http.get(f"/api/sessions/never-there/trace{route}").status_code == 404


@pytest.mark.parametrize("route", ["/find?q=", "/details", "/details?key=c99999999999", "/details?key=x1"])
def test_bad_input_is_refused(stack, session, route):
    assert stack.http.get(f"/api/sessions/{session}/trace{route}").status_code == 400
