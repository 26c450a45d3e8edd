"""MCP as clients speak it: bare posts, and a tour of every tool by the official client."""

import json
import secrets

NOTES = {
    "machine/ports.md": "# Ports\nThe garage door is on 8123. See [[router]], [[Affair|zebra]]. #home/net",
    "machine/router.md": "A black box under the stairs.",
    "Affair.md": "---\nprivate: true\ntags: [zebra]\n---\nThe garage door hides a zebra. [[router]]",
}
READERS = {"search_notes", "read_note", "list_notes", "backlinks", "list_tags", "stale_notes", "ask_notes"}
READERS |= {"recall", "memory_changes", "get_briefing"}
WRITERS = {"remember", "forget", "memory_feedback", "run_maintenance"}
MODERN = "2026-07-28"


def call_message(tool, *, id_=1, modern=False, **arguments):
    meta = {"io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {}}
    params = {"name": tool, "arguments": arguments, **({"_meta": meta} if modern else {})}
    return {"jsonrpc": "2.0", "id": id_, "method": "tools/call", "params": params}


def call(client, tool, *, headers=None, **arguments):
    """With no handshake. Gives the tool's reply, or the text of its error."""
    reply = client.post("/mcp", json=call_message(tool, **arguments), headers=headers)
    assert reply.status_code == 200, reply.text
    result = json.loads(reply.text.partition("data:")[2] or reply.text)["result"]
    return result["content"][0]["text"] if result.get("isError") else result["structuredContent"]


async def tour(client):
    """Calls every tool, on a vault of NOTES. Returns the id of a fact that it leaves behind."""
    tools, called, word = (await client.list_tools()).tools, set(), f"kiln{secrets.token_hex(4)}"
    assert {tool.name for tool in tools} == READERS | WRITERS
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == READERS

    async def use(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        assert not [name for name in ("zebra", "Affair") if name in result.content[0].text]
        called.add(tool)
        return result.structured_content

    assert [hit["path"] for hit in (await use("search_notes", query="garage door"))["hits"]] == ["machine/ports.md"]
    assert (await use("read_note", path="router"))["text"] == NOTES["machine/router.md"]
    assert [note["title"] for note in (await use("list_notes", folder="machine"))["notes"]] == ["Ports", "router"]
    assert [link["path"] for link in (await use("backlinks", path="router"))["backlinks"]] == ["machine/ports.md"]
    assert (await use("list_tags"))["tags"] == [{"tag": "home/net", "notes": 1}]
    assert (await use("stale_notes"))["notes"] == []
    assert (await use("ask_notes", question="Where is the garage door?"))["citations"] == ["machine/ports.md"]

    start = (await use("memory_changes"))["cursor"]
    old = await use("remember", text=f"The {word} fires at 900 degrees.", topic="tour")
    (fact,) = (await use("recall", query=word))["facts"]
    assert (old["outcome"], fact["id"], fact["authority"]) == ("added", old["id"], "agent")
    assert await use("memory_feedback", id=fact["id"], helpful=True) == {"id": fact["id"], "helpful": True}
    new = await use("remember", text=f"The {word} fires at 1200.", targetId=fact["id"], expectedText=fact["text"])
    slip = await use("remember", text=f"Nobody should note down slip{secrets.token_hex(4)}.", topic="tour")
    await use("forget", id=slip["id"])
    states = {change["id"]: change["state"] for change in (await use("memory_changes", after=start))["changes"]}
    assert [states[one["id"]] for one in (old, new, slip)] == ["replaced", "current", "forgotten"]
    assert "context" in await use("get_briefing")
    (settled,) = (await use("run_maintenance", verdicts=[{"id": 10**9, "verdict": "accept"}]))["settled"]
    assert settled["outcome"] == "refused"
    assert called == READERS | WRITERS
    return new["id"]
