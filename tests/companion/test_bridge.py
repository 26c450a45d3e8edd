"""The stdio bridge: in this process before a scripted server, and as it is installed before the real one."""

import asyncio
import json
import queue
import threading
import tomllib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from mcp import Client, StdioServerParameters

from armillary_companion.bridge import exchange
from armillary_companion.bridge.relay import Bridge
from armillary_companion.state import Config, State
from tests.support.hooks import hook
from tests.support.mcp import MODERN, NOTES, call_message, tour
from tests.support.stack import write_files
from tests.support.waiting import until

HELLO = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}
LIST = {"jsonrpc": "2.0", "id": "list", "method": "tools/list"}


class _Scripted(BaseHTTPRequestHandler):
    """The tool's name says how to answer."""

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.put((self.headers, message))
        how = message.get("params", {}).get("name")
        reply = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": {"protocolVersion": "2025-06-18", "n": 1}})
        progress = json.dumps({"jsonrpc": "2.0", "method": "notifications/progress"})
        status, kind, body = {
            "stream": (200, "text/event-stream", f": ping\r\n\r\ndata: {progress}\r\n\r\ndata: {reply}\r\n\r\n"),
            "cut": (200, "text/event-stream", ": ping\n\n"),
            "hold": (200, "text/event-stream", ""),
            "portal": (200, "text/html", "<h1>Sign in</h1>"),
            "proxy": (502, "text/html", "Bad gateway"),
            "revoked": (401, "application/json", '{"error": "No."}'),
        }.get(how, (200, "application/json", reply))
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())
        if how == "hold":
            self.rfile.read(1)
            self.server.hung_up.set()

    def log_message(self, *_):
        pass


class Agent:
    def __init__(self, state, source="codex"):
        self._heard = queue.Queue()
        self._bridge = Bridge(state, source, self._heard.put)

    def send(self, message):
        self._bridge.take(message if isinstance(message, bytes) else json.dumps(message).encode())

    def hear(self):
        return json.loads(self._heard.get(timeout=30))

    def ask(self, message):
        self.send(message)
        return self.hear()

    def trouble(self, tool, **arguments):
        result = self.ask(call_message(tool, **arguments))["result"]
        assert result["isError"]
        return result["content"][0]["text"]


def change(state, **settings):
    state.save(replace(state.config(), **settings))


@pytest.fixture
def server(state):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Scripted) as running:
        running.seen, running.hung_up = queue.Queue(), threading.Event()
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        change(state, url=f"http://127.0.0.1:{running.server_port}")
        yield running
        running.shutdown()


def test_a_slow_call_holds_up_no_other_and_a_cancel_hangs_up_on_it(state, server):
    agent = Agent(state)
    agent.send(call_message("hold", id_=1))
    server.seen.get(timeout=30)
    assert agent.ask(call_message("stream", id_="1"))["method"] == "notifications/progress"
    assert agent.hear()["id"] == "1"
    agent.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}})
    assert server.hung_up.wait(30)
    assert agent.ask(call_message("plain", id_=2))["id"] == 2


def test_each_generation_gets_its_headers_and_both_say_where_the_call_is_from(state, server, tmp_path, monkeypatch):
    config = '[remote "origin"]\nurl = https://me:secret@example.com/me/shop.git\n'
    write_files(tmp_path / "shöp", {".git/HEAD": "", ".git/config": config})
    monkeypatch.chdir(tmp_path / "shöp")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "of-the-agent-that-started-codex")
    agent, modern = Agent(state), call_message("naïve", modern=True, text="half \ud83d")
    modern["params"]["_meta"]["x-codex-turn-metadata"] = {"session_id": "s1"}
    for message in (HELLO, call_message("plain"), modern):
        agent.ask(message)
    (first, _), (older, _), (newer, sent) = (server.seen.get() for _ in range(3))
    assert [headers["MCP-Protocol-Version"] for headers in (first, older, newer)] == [None, "2025-06-18", MODERN]
    assert (newer["Mcp-Method"], newer["Mcp-Name"], older["Mcp-Method"]) == ("tools/call", "=?base64?bmHDr3Zl?=", None)
    said = [unquote(newer[f"Armillary-{name}"]) for name in ("Source", "Session", "Cwd", "Remote")]
    assert said == ["codex", "s1", str(tmp_path / "shöp"), "https://example.com/me/shop.git"]
    assert (older["Armillary-Session"], sent["params"]["arguments"]) == (None, {"text": "half ?"})


def test_whatever_goes_wrong_is_an_answer_and_the_session_goes_on(state, server, monkeypatch):
    agent = Agent(state)
    for how, reason in {"cut": "hung up", "portal": "not an Armillary", "proxy": "502", "revoked": "revoked"}.items():
        assert reason in agent.trouble(how)
    assert [agent.ask(line)["error"]["code"] for line in (b"{", b"[]", b"\xff", b"[" * 99_999)] == [
        -32700,
        -32600,
        -32700,
        -32700,
    ]
    assert agent.ask({"jsonrpc": "2.0", "id": 5, "method": "ping"}) == {"jsonrpc": "2.0", "id": 5, "result": {}}
    monkeypatch.setattr(exchange, "SILENCE_SECONDS", 0.05)
    assert "safe to repeat" in agent.trouble("hold")


def test_a_session_that_starts_while_the_server_is_away_has_its_tools_when_it_is_back(state, server):
    url = state.config().url
    change(state, url="http://127.0.0.1:1")
    assert Agent(state).ask(HELLO)["result"]["protocolVersion"] == "2025-06-18"
    assert "Cannot reach" in Agent(state).ask(LIST)["error"]["message"]
    change(state, url=url)
    answers = [Agent(state).ask(message) for message in (HELLO, LIST)]
    change(state, url="http://127.0.0.1:1")
    agent = Agent(state)
    assert [agent.ask(message) for message in (HELLO, LIST)] == answers
    assert "Cannot reach" in agent.trouble("plain")
    change(state, url=url)
    assert agent.ask(call_message("plain"))["result"]["n"] == 1


def test_nothing_is_sent_from_an_excluded_folder_or_a_session_that_has_been_in_one(
    state, server, tmp_path, monkeypatch
):
    (tmp_path / "client").mkdir()
    change(state, exclude=[str(tmp_path / "client")])
    state.remember("excluded-sessions", {"claude-code:tainted": str(tmp_path / "client")})
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    for folder, session in ((tmp_path / "client", "fresh"), (tmp_path, "tainted")):
        monkeypatch.chdir(folder)
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session)
        agent = Agent(state, "claude-code")
        assert "serverInfo" in agent.ask(HELLO)["result"]
        assert agent.ask(LIST)["result"] == {"tools": []}
        assert "sends nothing" in agent.trouble("remember", text="A trade secret.")
    assert server.seen.empty()


def test_the_official_client_drives_every_tool_through_the_bridge_that_join_registers(stack, machine):
    stack.set_vault(NOTES)
    host = machine(tools=["claude", "codex", "gemini"])
    assert "CLAUDE.md, AGENTS.md" in host.join()
    shop = host.home / "shop"
    write_files(shop, {".git/HEAD": "", ".git/config": f'[remote "origin"]\nurl = git@example.com:me/{host.name}.git'})
    host.fire(hook("SessionStart", host.name, cwd=str(shop)), tool="gemini")
    until(host.sessions)
    texts = [(host.home / name).read_text() for name in (".claude.json", ".gemini/settings.json", ".codex/config.toml")]
    claude, gemini = (json.loads(text)["mcpServers"]["armillary"] for text in texts[:2])
    assert tomllib.loads(texts[2])["mcp_servers"]["armillary"]["command"] == claude["command"]
    assert json.loads((host.state / "config.json").read_text())["token"] not in "".join(texts)

    away = State(host.home / "away")
    away.create()
    away.save(Config("http://127.0.0.1:1", "token"))
    away.remember("mcp", State(host.state).recall("mcp"))
    assert len(Agent(away).ask(LIST)["result"]["tools"]) == 14

    async def drive(entry, mode):
        env = host.env | {"CLAUDE_CODE_SESSION_ID": "from-claude"}
        program = StdioServerParameters(command=entry["command"], args=entry["args"], env=env, cwd=shop)
        async with Client(program, mode=mode) as client:
            return client.protocol_version, await tour(client)

    versions, ids = zip(asyncio.run(drive(claude, "auto")), asyncio.run(drive(gemini, "legacy")), strict=True)
    facts = {fact["id"]: fact for fact in stack.get("/api/memory")["facts"]}
    assert versions == (MODERN, "2025-11-25")
    assert [[facts[id_][key] for key in ("host", "agent", "session", "project")] for id_ in ids] == [
        [host.name, "claude-code", "from-claude", f"example.com/me/{host.name}"],
        [host.name, "gemini-cli", host.name, f"example.com/me/{host.name}"],
    ]

    (host.home / ".claude.json").write_text("{}")
    said = host.run("status", status=1)
    assert ("is missing or out of date" in said, "went through the MCP bridge" in said) == (True, True)
    host.run("join", "--yes", "--no-mcp")
    assert (
        "companion.pyz"
        not in (host.home / ".gemini/settings.json").read_text() + (host.home / ".codex/config.toml").read_text()
    )
