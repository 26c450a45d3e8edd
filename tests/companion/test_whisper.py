import argparse
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from armillary_companion.errors import CompanionError
from armillary_companion.setup import memory_switches
from armillary_companion.state import Config
from armillary_companion.waiting import memory
from armillary_companion.waiting.hooks import answer
from armillary_companion.waiting.occasion import Occasion
from tests.support.hooks import hook
from tests.support.stack import write_files
from tests.support.waiting import until

PROMPT_EVENTS = {"claude": "UserPromptSubmit", "codex": "UserPromptSubmit", "gemini": "BeforeAgent"}


def checkout(folder, remote):
    write_files(folder, {".git/HEAD": "", ".git/config": f'[remote "origin"]\nurl = {remote}\n', "src/main.py": ""})
    return str(folder / "src")


def told(host, tool, payload):
    """What the installed hook adds to the agent's context."""
    (command,) = host.commands(payload["hook_event_name"], tool)
    # On a loaded machine a deadline may pass, and the hook would then rest.
    (host.state / "memory.json").unlink(missing_ok=True)
    stdin = json.dumps(payload).encode()
    done = subprocess.run(command, shell=True, env=host.env, input=stdin, capture_output=True, timeout=60, check=True)
    assert done.stderr == b""
    if not done.stdout:
        return ""
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output.pop("hookEventName") == payload["hook_event_name"]
    return output.pop("additionalContext")


def test_a_fact_from_one_host_is_whispered_on_another_in_the_same_repo_only(host, machine, stack):
    fact = f"The zeppelin hangar door of {host.name} opens with the winch."
    token = json.loads((host.state / "config.json").read_text())["token"]
    place = {"cwd": "/home/ada/code/shop", "remote": f"git@example.com:{host.name}/shop.git"}
    with stack.client(token) as as_host:
        fact_id = as_host.post("/api/memory", json={"text": fact, "topic": host.name, **place}).json()["id"]

    with machine(tools=list(PROMPT_EVENTS)) as desktop:
        same = checkout(desktop.home / "work/store", f"https://example.com/{host.name}/shop")
        other = checkout(desktop.home / "work/shop", f"https://example.com/{host.name}/blog")
        sessions = (f"{desktop.name}-{number}" for number in range(1000))

        def prompt(tool, cwd, session=None):
            asked = "How does the zeppelin hangar door open?"
            return told(desktop, tool, hook(PROMPT_EVENTS[tool], session or next(sessions), cwd=cwd, prompt=asked))

        def start(tool):
            return told(desktop, tool, hook("SessionStart", next(sessions), cwd=same, source="startup"))

        installed = desktop.commands("UserPromptSubmit")
        assert (prompt("claude", same), start("claude")) == ("", "")
        assert (desktop.row()["whisper"], desktop.row()["briefing"]) == ("off", False)
        assert "Whisper: all\nBriefing: on" in desktop.run("config", "--whisper", "all", "--briefing", "on")
        assert (desktop.row()["whisper"], desktop.row()["briefing"]) == ("all", True)
        assert desktop.commands("UserPromptSubmit") == installed

        for tool in PROMPT_EVENTS:
            assert f"from an agent: {fact}\n" in until(lambda tool=tool: prompt(tool, same))
        assert prompt("claude", other) == ""
        spoken = stack.get("/api/whisper/log", spoke=True)["whispers"][0]
        assert spoken["host"] == desktop.name

        assert stack.http.patch(f"/api/memory/facts/{fact_id}", json={"pinned": True}).is_success
        for tool in PROMPT_EVENTS:
            assert fact in until(lambda tool=tool: start(tool))
    (stack.memory / f"{host.name}.md").unlink()


class _Server(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.seen.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, body = self.server.reply()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    # The real one would end this process.
    monkeypatch.setattr(Occasion, "limit", lambda *_: None)
    monkeypatch.setattr(memory, "DEADLINE_SECONDS", 60)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Server) as made:
        made.url, made.seen, made.reply = f"http://127.0.0.1:{made.server_port}", [], lambda: (200, b'{"context":"x"}')
        threading.Thread(target=made.serve_forever, args=(0.02,), daemon=True).start()
        yield made
        made.shutdown()


@pytest.fixture
def speaks(state, server, capsys):
    def run(switches=None, **fields):
        state.save(Config(server.url, "token", whisper=True, **switches or {}))
        payload = hook("UserPromptSubmit", **{"prompt": "hello", **fields})
        answer(str(state.folder), "claude-code", "UserPromptSubmit", None, json.dumps(payload).encode())
        return bool(capsys.readouterr().out)

    return run


def test_a_prompt_leaves_masked_and_only_from_the_chosen_folders(speaks, server, tmp_path):
    work = str(tmp_path / "work")
    assert not speaks({"whisper_in": [work]}, cwd=f"{work}shop")
    assert not speaks({"exclude": [work]}, cwd=work, session="hidden")
    assert not speaks(agent_id="child")
    assert server.seen == []
    write_files(tmp_path / "work", {".git/HEAD": ""})
    switches = {"whisper_in": [work], "whisper_from": ["lessons"], "metadata_only": True}
    assert speaks(switches, cwd=f"{work}/src", prompt="use PASSWORD=swordfish")
    sent = {"sessionId": "s", "cwd": work, "prompt": "use PASSWORD=[redacted]"}
    assert server.seen == [{**sent, "folders": ["lessons"], "metadataOnly": True, "waitMs": 2500}]
    assert speaks(prompt="🙂" * 1_000_000)
    assert len(json.dumps(server.seen[-1])) < 256 * 1024


def test_any_other_reply_is_silence_and_a_late_one_gives_the_hook_a_rest(speaks, server, state, monkeypatch):
    oversized = json.dumps({"context": "é" * 1201}).encode()
    for reply in ((500, b""), (401, b'{"error":"x"}'), (200, b"<html>"), (200, b"[]"), (200, oversized)):
        server.reply = lambda reply=reply: reply
        assert not speaks()
    released = threading.Event()
    server.reply = lambda: released.wait(60) and (200, b'{"context":"x"}')
    with monkeypatch.context() as patch:
        patch.setattr(memory, "DEADLINE_SECONDS", 0.05)
        assert not speaks()
    released.set()
    assert not speaks()
    state.remember("memory", {"lateAt": state.recall("memory")["lateAt"] - memory.REST_SECONDS})
    assert speaks()


def test_the_switches_say_what_they_leave_out(tmp_path):
    parser, config = argparse.ArgumentParser(), Config("", "")
    memory_switches.add_options(parser)

    def after(*arguments):
        memory_switches.apply(config, parser.parse_args(arguments))
        return memory_switches.whisper_line(config).removeprefix("Whisper: ")

    assert after() == "off"
    assert after("--whisper-from", "work/") == "only from work (no facts: add @memory for those)"
    assert after("--whisper-in", str(tmp_path), "--whisper-from", "@memory") == f"only in {tmp_path}; only from @memory"
    assert [after("--whisper", "all"), after("--whisper", "off")] == ["all", "off"]
    for wrong in (
        ["--whisper-in", f"{tmp_path}/none"],
        ["--whisper-from", "/a"],
        ["--whisper=off", "--whisper-from=a"],
    ):
        with pytest.raises(CompanionError):
            after(*wrong)
