"""Questions through a whole stack, to a scripted model."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psycopg
import pytest
import redis

from armillary.ask.service import THREADS
from armillary.cli.local.data_folder import DataFolder
from tests.support.asking import asking, first_text, streamed, text_of
from tests.support.mcp import MODERN, call, call_message
from tests.support.model_server import ModelServer, Reply
from tests.support.stack import Stack, write_files
from tests.support.waiting import until

KEY = "k3y-0123456789abcdefghij"
NOTES = {"machine/ports.md": "# Ports\nThe door is on 8123.", "diary.md": "---\nprivate: true\n---\nA zebra."}
PORTS = {"id": "ports", "path": "machine/ports.md", "title": "Ports"}


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def own(tmp_path_factory, model):
    settings = {"ai_provider": "anthropic", "ai_model": "claude-sonnet-4-5", "ai_base_url": model.url}
    running = Stack(tmp_path_factory.mktemp("ask"), **settings)
    running.env["ANTHROPIC_API_KEY"] = KEY
    write_files(running.vault, NOTES)
    with running:
        yield running


@pytest.fixture
def asked(own):
    """With a worker alive and no conversation saved."""
    until(own.healthy, 90)
    sql(own, "DELETE FROM conversations RETURNING id")
    return own


def address(stack, server):
    return DataFolder(stack.data).running_stack()[f"ARMILLARY_{server}_URL"]


def sql(stack, statement):
    with psycopg.connect(address(stack, "DATABASE")) as db:
        return db.execute(statement).fetchall()


def assert_nothing_kept(stack):
    until(lambda: not sql(stack, "SELECT id FROM asks WHERE question IS NOT NULL"))
    assert stack.get("/api/ask/history")["conversations"] == []


def test_the_status_says_who_receives_the_notes(asked, model):
    recipient = {"provider": "anthropic", "label": "Anthropic", "model": "claude-sonnet-4-5", "problem": None}
    recipient["host"] = model.url.removeprefix("http://")
    assert asked.get("/api/ask/status") == {"recipient": recipient, "workers": 1, "waiting": 0}


def test_an_answer_streams_before_it_is_complete_and_is_saved_with_its_details(asked, model):
    model.script(reply := Reply("On **8123**, see [[ports]] and [[nowhere]].", hold=2))
    with asking(asked, "Which port?", html=True) as lines:
        meta, early = next(lines), next(lines)
        reply.release.set()
        *deltas, done = lines
    assert (meta["type"], meta["provider"], meta["scope"], meta["sources"]) == ("meta", "anthropic", "vault", [PORTS])
    assert text_of([early, *deltas]) == done["answer"] == reply.text
    assert early["html"].startswith("<p>On")
    assert deltas[-1]["html"] == done["html"]
    assert (done["type"], done["citations"], done["unresolved"]) == ("done", [PORTS], ["nowhere"])
    assert done["usage"] == {"input": 100, "cacheRead": 1000, "cacheWrite": 200, "output": 10}
    assert done["costUsd"] == pytest.approx(0.0015)
    assert "8123" in model.calls[0].sent
    assert "zebra" not in model.calls[0].sent

    saved = asked.get(f"/api/ask/history/{done['conversationId']}")["conversation"]
    question, answer = saved["turns"]
    assert (saved["title"], question["content"], answer["content"]) == ("Which port?", "Which port?", reply.text)
    assert answer["html"] == done["html"]
    assert answer["details"].items() <= done.items()


def test_a_conversation_resumes_from_its_saved_turns_unless_a_history_is_given(asked, model):
    model.script("First.", "Second.", "Third.")
    thread = asked.post("/api/ask", {"question": "One?", "conversationId": "unknown"})["conversationId"]
    second = asked.post("/api/ask", {"question": "Two?", "conversationId": thread})
    asked.post("/api/ask", {"question": "Three?", "conversationId": thread, "history": []})
    assert (second["answer"], second["conversationId"], thread != "unknown") == ("Second.", thread, True)
    told = [[said["content"] for said in one.body["messages"]] for one in model.calls]
    assert told == [["One?"], ["One?", "First.", "Two?"], ["Three?"]]
    assert [each["turnCount"] for each in asked.get("/api/ask/history")["conversations"]] == [6]


def test_conversations_are_paged_and_deleted(asked, model):
    model.script("Yes.")
    old, new = (asked.post("/api/ask", {"question": question})["conversationId"] for question in ("Old?", "New?"))
    first = asked.get("/api/ask/history", limit=1)
    second = asked.get("/api/ask/history", limit=1, after=first["next"])
    assert ([page["conversations"][0]["id"] for page in (first, second)], second["next"]) == ([new, old], None)
    for _ in range(2):
        assert [each["id"] for each in asked.http.delete(f"/api/ask/history/{new}").json()["conversations"]] == [old]
    assert asked.http.get(f"/api/ask/history/{new}").status_code == 404
    assert asked.http.get("/api/ask/history?after=x").status_code == 400


@pytest.mark.parametrize("question", [" ", "x" * 4001, "a\0b", "\ud83d", 7, None])
def test_a_bad_question_is_refused(asked, question):
    body = json.dumps({"question": question, "stream": True})
    reply = asked.http.post("/api/ask", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["error"].split()[0]) == (400, "question")


def test_a_failure_is_an_error_that_keeps_nothing_and_shows_no_key(asked, model):
    model.script(Reply("Half an", ending="cut"), Reply(status=403, body=f'{{"error": "No {KEY} here"}}'.encode()))
    lines = streamed(asked, "Why?")
    assert (lines[0]["type"], lines[-1]["type"]) == ("meta", "error")
    reply = asked.http.post("/api/ask", json={"question": "Why?"})
    assert (reply.status_code, reply.json()) == (502, {"error": "Anthropic answered 403: No [key] here."})
    assert KEY not in asked.log.read_text()
    assert_nothing_kept(asked)


@pytest.mark.parametrize("stream", [True, False])
def test_hanging_up_stops_a_silent_model_and_keeps_nothing(asked, model, stream):
    model.script(Reply("Never", hold=0))
    body = json.dumps({"question": "Why?", "stream": stream})
    head = f"POST /api/ask HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {asked.token}\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", asked.port)) as connection:
        connection.sendall(f"{head}\r\nContent-Type: application/json\r\n\r\n{body}".encode())
        until(lambda: model.calls)
    assert model.calls[0].hung_up.wait(10)
    assert_nothing_kept(asked)


def test_losing_redis_loses_no_question_and_garbles_no_answer(asked, model):
    words = " ".join(map(str, range(40)))
    model.script(reply := Reply(words, hold=1, pause=0.02))
    with ExitStack() as held:
        running = [held.enter_context(asking(asked, "Count?")) for _ in range(THREADS)]
        beginnings = [first_text(lines) for lines in running]
        queued = held.enter_context(asking(asked, "Count?"))
        asked.post("/api/crons", {"name": "count", "kind": "ask", "schedule": "0 0 29 2 *", "prompt": "Count?"})
        held.callback(asked.http.delete, "/api/crons/count")
        asked.post("/api/crons/count/run?wait=false")
        assert asked.get("/api/ask/status")["waiting"] == 2
        with redis.Redis.from_url(address(asked, "REDIS")) as server:
            server.flushall()
        asked.child("redis-server").kill()
        reply.release.set()
        for beginning, lines in zip([*beginnings, ""], map(list, [*running, queued]), strict=True):
            assert beginning + text_of(lines) == lines[-1].get("answer") == words
        (run,) = until(lambda: asked.get("/api/crons/count/runs")["runs"], 90)
    assert (run["state"], run["outputTail"], len(model.calls)) == ("ok", words, THREADS + 2)


@pytest.mark.parametrize(("how", "words"), [("terminate", "was stopped"), ("kill", "was lost")])
def test_a_worker_that_ends_gives_an_error(asked, model, how, words):
    model.script(Reply("One two", hold=1))
    worker = asked.child("ask")
    with asking(asked, "Why?") as lines:
        first_text(lines)
        getattr(worker, how)()
        assert words in list(lines)[-1]["error"]
    until(lambda: not worker.is_running())
    assert model.calls[0].hung_up.wait(10)
    assert_nothing_kept(asked)


def test_with_no_provider_the_passages_are_the_reply(stack):
    stack.set_vault(NOTES)
    meta, *deltas, done = streamed(stack, "door zebra")
    assert (meta["passagesOnly"], done["passagesOnly"], done["provider"]) == (True, True, "none")
    assert (done["citations"], done["usage"], done["costUsd"]) == ([PORTS], None, None)
    assert "> The door is on 8123." in text_of(deltas) == done["answer"]


@pytest.mark.parametrize("modern", [True, False])
def test_an_mcp_client_that_hangs_up_stops_the_model(asked, model, modern):
    model.script(Reply("One two three.", hold=1))
    body = json.dumps(call_message("ask_notes", modern=modern, question="Which port?"))
    headers = {"Authorization": f"Bearer {asked.token}", "Accept": "application/json, text/event-stream"}
    headers |= {"MCP-Protocol-Version": MODERN, "Mcp-Method": "tools/call", "Mcp-Name": "ask_notes"} if modern else {}
    with closing(HTTPConnection("127.0.0.1", asked.port)) as connection:
        connection.request("POST", "/mcp", body, headers)
        until(lambda: model.calls, 60)
    assert model.calls[0].hung_up.wait(10)
    assert_nothing_kept(asked)


def test_the_model_gets_the_current_facts_that_the_asker_may_see_and_no_topic_file(asked, model):
    here, there = ({"Armillary-Cwd": f"/work/{name}"} for name in ("here", "there"))
    old = call(asked.http, "remember", headers=here, text="The kiln fires at 900.")["id"]
    correction = {"text": "The kiln fires at 1200.", "targetId": old, "expectedText": "The kiln fires at 900."}
    new = call(asked.http, "remember", headers=here, **correction)["id"]
    asked.post("/api/reindex")
    model.script("Hot.", "Hot.", "Unknown.")
    asked.post("/api/ask", {"question": "How hot is the kiln?"})
    answers = [call(asked.http, "ask_notes", headers=at, question="How hot is the kiln?") for at in (here, there)]
    call(asked.http, "forget", headers=here, id=new)
    assert [answer["answer"] for answer in answers] == ["Hot.", "Unknown."]
    told = [("at 1200" in one.sent, "at 900" in one.sent) for one in model.calls]
    assert told == [(True, False), (True, False), (False, False)]
