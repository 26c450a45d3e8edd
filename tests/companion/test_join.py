import json
import shutil
import subprocess
import tomllib
import zipfile

import pytest

from armillary_companion.agents import AGENTS
from tests.support.hooks import capture, hook
from tests.support.stack import write_files
from tests.support.waiting import until

CLAUDE, GEMINI, CODEX = ".claude/settings.json", ".gemini/settings.json", ".codex/config.toml"


def files(host):
    return {
        path: path.read_bytes() for path in host.home.rglob("*") if path.is_file() and ".armillary" not in path.parts
    }


@pytest.mark.skipif(not shutil.which("curl"), reason="the line uses curl")
def test_the_pasted_line_asks_then_sets_up_every_agent_that_it_finds(stack, machine):
    host = machine()
    manifest = json.dumps({"name": "@google/gemini-cli", "version": "0.72.0"})
    write_files(host.home, {".codex/auth.json": "", "npm/package.json": manifest, "npm/dist/index.js": ""})
    (host.home / "npm/dist/index.js").chmod(0o755)
    (host.home / "bin").mkdir()
    programs = {"curl": shutil.which("curl"), "python3": host.python, "gemini": host.home / "npm/dist/index.js"}
    for name, target in programs.items():
        (host.home / "bin" / name).symlink_to(target)
    line = stack.post("/api/hosts", {"name": host.name})["command"]
    done = subprocess.run(line, shell=True, env=host.env, input="y\n", capture_output=True, text=True, check=True)
    row = host.row()
    assert "Go ahead?" in done.stdout
    assert "Trust all" in done.stdout
    assert (row["state"], row["outdated"], row["home"]) == ("joined", False, str(host.home))
    assert (row["agents"], row["python"][:4]) == ({"codex": None, "gemini-cli": "0.72.0"}, "3.9.")
    assert [path.stat().st_mode & 0o777 for path in (host.state, host.state / "config.json")] == [0o700, 0o600]
    assert not (host.home / ".claude").exists()


def test_looking_declining_and_refusing_change_nothing_and_keep_the_code(machine):
    host = machine()
    write_files(host.home, {CLAUDE: '{"model": "opus"}', GEMINI: '{"theme": "dark",}'})
    before, join = files(host), ("join", host.url, host.invite())
    assert "18 hooks" in host.run(*join, "--tool=claude", "--dry-run")
    assert "PreToolUse" in host.run(*join, "--print")
    assert "Nothing has changed" in host.run(*join, "--tool=claude", stdin="n\n", status=1)
    assert "--yes" in host.run(*join, "--tool=claude", status=1)
    assert f"Cannot change {host.home / GEMINI}" in host.run(*join, "--yes", status=1)
    assert (files(host), host.state.exists()) == (before, False)
    host.run(*join, "--yes", "--tool=none")
    assert (files(host), host.row()["state"]) == (before, "joined")


def test_a_wrong_code_or_address_touches_no_settings(machine):
    host = machine()
    assert "wrong, used or expired" in host.run("join", host.url, "nonsense", "--yes", "--tool=claude", status=1)
    assert "not a server's address" in host.run("join", "server:4321", "code", "--yes", status=1)
    assert "has not joined" in host.run("status", status=1)
    assert not (host.home / CLAUDE).exists()


def test_joining_twice_changes_nothing_more_and_uninstalling_restores_every_byte(machine):
    host = machine()
    theirs = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}, "é": 1.50}
    originals = {
        "dotfiles/claude.json": b"\xef\xbb\xbf" + json.dumps(theirs, indent="\t").replace("\n", "\r\n").encode(),
        GEMINI: b'// Mine\n{\n    "url": "http://a/*b*/" // keep\n    /* and this */\n}\n',
        CODEX: b'model = "x"\n[tui]\nnotify = true\n',
    }
    write_files(host.home, originals)
    linked = host.home / "moved/settings.json"
    linked.parent.mkdir()
    linked.symlink_to("../dotfiles/claude.json")
    linked.chmod(0o640)
    host.env["CLAUDE_CONFIG_DIR"] = str(linked.parent)
    join = ("join", host.url, host.invite(), "--yes", "--notify")
    host.run(*join)
    once = files(host)
    host.run(*join)
    assert files(host) == once
    merged = linked.read_bytes()
    assert (linked.is_symlink(), linked.stat().st_mode & 0o777) == (True, 0o640)
    assert (merged[:3], merged.count(b"\n"), b"\n " in merged) == (b"\xef\xbb\xbf", merged.count(b"\r\n"), False)
    assert json.loads(merged)["hooks"].keys() == AGENTS["claude"].timeouts.keys()
    assert sorted(once[path] for path in once if path.suffix == ".bak") == sorted(originals.values())
    del host.env["CLAUDE_CONFIG_DIR"]
    host.run("uninstall", "--yes")
    assert {name: (host.home / name).read_bytes() for name in originals} == originals
    assert (host.state.exists(), host.row()["state"]) == (False, "revoked")


def test_orreriums_notify_becomes_ours_and_reports_turns_while_hooks_are_untrusted(machine):
    host = machine(tools=["codex"])
    write_files(host.home, {CODEX: 'notify = [\n  "node", # ]\n  "/opt/orrerium/hooks/emit.js",\n]\nmodel = "x"\n'})
    host.join()
    config = tomllib.loads((host.home / CODEX).read_text())
    for payload in capture("codex/full-notify")[1]:
        subprocess.run([*config["notify"], json.dumps(payload)], env=host.env, check=True)
    host.run("sync")
    assert [(card["source"], card["promptCount"]) for card in host.sessions().values()] == [("codex", 1)]
    assert config["model"] == "x"
    assert "12 of 12 hooks are not trusted" in host.run("status", status=1)


def test_status_names_each_fault_and_update_repairs_without_touching_settings(host):
    assert "FAULT" not in host.run("status")
    host.stop()
    settings = (host.home / CLAUDE).read_bytes()
    with zipfile.ZipFile(host.state / "companion.pyz", "a") as archive:
        archive.writestr("older", "")
    (host.state / "bin/python3").unlink()
    said = host.run("status", status=1)
    assert ("The hook cannot run" in said, "a different companion" in said, host.row()["outdated"]) == (True,) * 3
    assert "Updated" in host.run("update")
    assert (host.row()["outdated"], (host.home / CLAUDE).read_bytes()) == (False, settings)
    host.fire(hook("UserPromptSubmit", host.name))
    until(host.sessions)
    (host.home / CLAUDE).write_text("{}")
    assert "0 of 18 hooks" in host.run("status", status=1)
    host.run("join", "--yes")
    assert len(host.commands("Stop")) == 1
