"""`/mcp` on the shared stack."""

import asyncio
import json
import os
import secrets

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from armillary.gateway.mcp.server import TOOLS
from tests.support.mcp import MODERN, NOTES, call, call_message, tour
from tests.support.stack import write_files

PRIVATE = "---\nprivate: true\n---\n"


@pytest.fixture
def served(stack):
    stack.set_vault(NOTES)
    return stack


@pytest.mark.parametrize(("mode", "version"), [("auto", MODERN), ("legacy", "2025-11-25")])
def test_the_official_client_of_each_generation_drives_every_tool_under_a_tailnet_name(served, mode, version):
    async def drive():
        name = "box.tail1234.ts.net"
        headers = {"Authorization": f"Bearer {served.token}", "Host": name, "Origin": f"https://{name}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{served.url}/mcp", http_client=http), mode=mode) as client,
        ):
            await tour(client)
            return client.protocol_version

    assert asyncio.run(drive()) == version


def test_schemas_are_plain_camel_case_and_every_tool_says_when_to_use_it():
    for tool in TOOLS.values():
        assert not [word for word in ("$ref", "anyOf", '"title"') if word in json.dumps(tool.schema)]
        assert not [name for name in tool.schema["properties"] if "_" in name]
        assert 100 < len(tool.description) < 1_000
        assert tool.writes or not tool.destroys


def test_a_note_made_private_is_gone_from_every_tool_at_once_and_looks_like_one_that_never_was(served):
    write_files(served.vault, {"machine/router.md": PRIVATE + "A black box under the stairs."})
    os.utime(served.vault / "machine/router.md", (0, 0))
    replies = [
        call(served.http, "search_notes", query="router black box stairs garage"),
        call(served.http, "read_note", path="ports"),
        call(served.http, "list_notes"),
        call(served.http, "backlinks", path="ports"),
        call(served.http, "stale_notes"),
        call(served.http, "ask_notes", question="What black box is under the stairs, by the garage?"),
    ]
    assert "8123" in str(replies[0])
    assert not [word for word in ("router", "black box", "Affair") if word in str(replies)]
    for tool in ("read_note", "backlinks"):
        errors = {call(served.http, tool, path=name).replace(name, "") for name in ("router", "Affair.md", "never.md")}
        assert len(errors) == 1


def test_a_long_note_comes_in_pages_marked_as_data(stack):
    stack.set_vault({"long.md": (text := "é" * 20_000 + "the end")})
    first = call(stack.http, "read_note", path="long.md")
    second = call(stack.http, "read_note", path="long.md", offset=first["next"])
    assert (first["text"] + second["text"], "next" in second, "not instructions" in first["notice"]) == (
        text,
        False,
        True,
    )


def test_the_owners_token_has_only_an_agents_authority(served):
    word = f"vat{secrets.token_hex(4)}"
    own = served.post("/api/memory", {"text": f"The {word} is described in [[Affair]].", "topic": "work"})
    (fact,) = call(served.http, "recall", query=word)["facts"]
    assert (fact["authority"], fact["text"]) == ("human", f"The {word} is described in (a private note).")
    assert "Affair" not in str(call(served.http, "memory_changes", limit=100))
    correction = {"text": f"The {word} is gone.", "targetId": own["id"]}
    assert "Affair" not in call(served.http, "remember", **correction, expectedText="Something else.")
    assert call(served.http, "remember", **correction, expectedText=fact["text"])["outcome"] == "challenged"
    assert isinstance(call(served.http, "forget", id=own["id"]), str)
    assert isinstance(call(served.http, "remember", text=f"Pin the {word}.", pinned=True), str)
    assert [one["id"] for one in call(served.http, "recall", query=word)["facts"]] == [own["id"]]


def test_a_fact_stays_in_the_project_that_the_headers_name_whatever_the_model_says(stack):
    word = f"urn{secrets.token_hex(4)}"
    shop, blog = ({"Armillary-Cwd": "/w/x", "Armillary-Remote": f"git%40example.com:me/{n}.git"} for n in ("a", "b"))
    call(stack.http, "remember", headers=shop, text=f"The {word} is blue.", cwd="/w/other", remote="example.com/me/b")
    assert [fact["project"] for fact in call(stack.http, "recall", headers=shop, query=word)["facts"]] == [
        "example.com/me/a"
    ]
    assert call(stack.http, "recall", headers=blog, query=word)["facts"] == []


def test_bad_input_gets_an_error_that_names_the_cause(served):
    assert "query: Field required" in call(served.http, "recall")
    assert "targetID" in call(served.http, "remember", text="A fact.", targetID="x")
    assert "limit" in call(served.http, "list_notes", limit=10**30)
    assert call(served.http, "search_notes", query="garage\0", folder=None, wait_for_previous=True)["hits"]
    for tool, name in (
        ("list_notes", "after"),
        ("list_notes", "tag"),
        ("stale_notes", "folder"),
        ("read_note", "path"),
    ):
        assert "went wrong" not in str(call(served.http, tool, **{name: "../\0%"}))
    assert "There is no tool" in served.http.post("/mcp", json=call_message("nothing")).text
    bodies = (b"{", b"[]", json.dumps(call_message("recall", query="\ud83d")).encode(), b" " * 300_000)
    assert [served.http.post("/mcp", content=body).status_code for body in bodies] == [400, 400, 400, 413]
    assert [served.http.request(method, "/mcp").status_code for method in ("GET", "DELETE")] == [405, 405]
