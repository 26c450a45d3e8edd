import pytest

from tests.support.hooks import bash


def test_a_posted_call_has_a_flow(stack):
    stack.post("/api/hook-event", bash("PreToolUse", "1", "flowing"))
    assert "flowing" in [row["sessionId"] for row in stack.get("/api/flows")["sessions"]]
    assert [tick["detail"] for tick in stack.get("/api/flows/flowing")["flow"]["ticks"]] == ["pytest -q"]


@pytest.mark.parametrize(("path", "status"), [("/nobody", 404), ("/-x", 400), ("/a%00", 400), ("?after=soon", 400)])
def test_a_bad_request_for_flows_is_told_why(stack, path, status):
    reply = stack.http.get("/api/flows" + path)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_a_face_is_given_announced_and_taken_away(stack):
    with stack.stream(changes=False) as stream:
        assert stack.post("/api/icons/assign", {"agent": "shop.qa", "icon": "owl"})["assignments"]["shop.qa"] == "owl"
        assert stream.wait("icons")["assignments"]["shop.qa"] == "owl"
    stack.post("/api/icons/assign", {"agent": "shop.qa", "icon": None})
    assert "shop.qa" not in stack.get("/api/icons")["assignments"]


@pytest.mark.parametrize(
    "choice", [{"agent": "../x", "icon": "owl"}, {"agent": "qa", "icon": "Big Owl"}, {"icon": "owl"}]
)
def test_a_bad_choice_of_face_is_refused(stack, choice):
    assert stack.http.post("/api/icons/assign", json=choice).status_code == 400
