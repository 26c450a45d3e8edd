import json
import os
import shutil

import pytest

from armillary.domain.assets import protocol
from armillary.domain.assets.store import read_scan
from armillary_companion.scanning import scan as scanning
from armillary_companion.state import Config
from tests.support.stack import write_files
from tests.support.waiting import until

GIT = {".git/HEAD": "ref: refs/heads/main", ".git/config": '[remote "origin"]\nurl = https://me:pw@h.test/ann/kiln.git'}
SECRET = "ghp_" + "a1" * 18


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def scanned(*worked_in, **settings):
    """As the server reads it."""
    scan = scanning.Scan(Config("", "", **settings))
    list(scan.steps(map(str, worked_in)))
    return read_scan(scan.body())


def test_the_limits_are_the_servers():
    ours = (scanning.MAX_REPOS, scanning.MAX_ASSETS, scanning.MAX_TEXT)
    assert ours == (protocol.MAX_REPOS, protocol.MAX_ASSETS, protocol.MAX_TEXT)


def test_each_tools_files_are_found_and_named(home):
    files = {
        ".claude/skills/fire/SKILL.md": "---\nname: 'Fire it' # hot\n---\nname: not this",
        ".claude/skills/fire/notes.md": "",
        ".claude/agents/team/potter.md": "name: not frontmatter",
        ".claude/commands/git/tidy.md": "",
        ".codex/agents/a.toml": 'developer_instructions = """\nname = "no"\n"""\nname = "explorer"',
        ".codex/prompts/plan.md": "",
        ".codex/skills/.system/SKILL.md": "",
        ".agents/skills/both/SKILL.md": "",
        ".gemini/agents/scout.md": "",
        ".gemini/commands/git/commit.toml": "",
    }
    write_files(home, files)
    assert {(each.tool, each.kind, each.name) for each in scanned().assets} == {
        ("claude", "skill", "Fire it"),
        ("claude", "agent", "potter"),
        ("claude", "command", "git:tidy"),
        ("codex", "agent", "explorer"),
        ("codex", "command", "plan"),
        ("shared", "skill", "both"),
        ("gemini", "agent", "scout"),
        ("gemini", "command", "git:commit"),
    }


def test_a_skill_is_disabled_by_its_folder_or_name_and_the_nearest_setting_wins(home):
    def settings(**overrides):
        return json.dumps({"skillOverrides": overrides})

    skills = {f".claude/skills/{name}/SKILL.md": f"---\nname: {name.upper()}\n---" for name in "abc"}
    write_files(home, skills | {".claude/settings.json": settings(a="off", B="off", c="name-only")})
    local = {".claude/settings.json": "{broken", ".claude/settings.local.json": settings(a="on", c="off")}
    write_files(home / "kiln", skills | GIT | local)
    found = scanned(home / "kiln")
    assert [each.disabled for each in found.assets + found.repos[0].assets] == [True, True, False, False, True, True]
    assert [warning.partition(": ")[0] for warning in found.warnings] == [f"{home}/kiln/.claude/settings.json"]


def test_any_encoding_and_line_ending_gives_the_same_text(home):
    text = "---\nname: Café\n---\nNaïve."
    encodings = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")
    write_files(home, {f".claude/agents/{each}.md": text.replace("\n", "\r\n").encode(each) for each in encodings})
    write_files(home, {".claude/agents/lf.md": text, os.fsdecode(b".claude/agents/\xff.md"): text})
    found = scanned().assets
    assert (len(found), {(each.name, each.text) for each in found}) == (8, {("Café", text)})
    assert len({each.digest for each in found}) == 1


def test_loops_pipes_and_broken_links_are_passed_over(home):
    write_files(home, {".claude/commands/good.md": "", "dotfiles/fire/SKILL.md": "", ".gemini": "a file"})
    commands = home / ".claude/commands"
    (commands / "again").symlink_to(commands)
    (commands / "self.md").symlink_to(commands / "self.md")
    (commands / "gone.md").symlink_to(home / "nowhere")
    os.mkfifo(commands / "pipe.md")
    (home / ".claude/skills").symlink_to(home / "dotfiles")
    (home / "dotfiles/up").symlink_to(home)
    found = scanned(roots=[str(home), str(home / "absent")])
    assert ([each.name for each in found.assets], len(found.warnings)) == (["good", "fire"], 4)


def test_roots_give_their_repos_and_nothing_private_is_sent(home):
    agent = {".claude/agents/a.md": f"Use {SECRET}."}
    for folder, files in {"code/org/kiln": GIT | agent, "code/plain": agent, "code/client": GIT | agent}.items():
        write_files(home / folder, files)
    write_files(home, GIT | {"code/empty/a.txt": "", "credentials": "hunter2", ".claude/agents/own.md": ""})
    (home / "code/plain/.claude/agents/link.md").symlink_to(home / "credentials")
    (home / ".claude/agents/client.md").symlink_to(home / "code/client/.claude/agents/a.md")
    settings = {"roots": [str(home / "code")], "exclude": [str(home / "code/client")]}
    found = scanned(home, home / "code/client", home / "gone", **settings)
    assert [(each.root, each.remote, each.worked, [a.text for a in each.assets]) for each in found.repos] == [
        (str(home), "https://h.test/ann/kiln.git", True, []),
        (f"{home}/code/plain", None, False, ["Use [redacted]."]),
        (f"{home}/code/org/kiln", "https://h.test/ann/kiln.git", False, ["Use [redacted]."]),
    ]
    assert "client" not in found.model_dump_json()
    (withheld,) = scanned(metadata_only=True, **settings).repos[0].assets
    assert (withheld.text, withheld.digest) == (None, found.repos[1].assets[0].digest)


def test_too_much_is_cut_with_a_warning(home, monkeypatch):
    monkeypatch.setattr(scanning, "MAX_ASSETS", 3)
    monkeypatch.setattr(scanning, "MAX_ALL_TEXT", 130_000)
    write_files(home, {f".claude/agents/{number}.md": "long " * 300_000 for number in range(4)})
    found = scanned()
    assert [each.text and len(each.text) <= protocol.MAX_TEXT for each in found.assets] == [True, True, None]
    assert len(found.warnings) == 2


def test_a_host_sends_its_scan_when_it_has_changed_and_only_then(stack, machine, network):
    def orbit_is(*ids):
        until(lambda: {node["id"] for node in stack.get("/api/graph")["nodes"]} == set(ids))

    def scans():
        return sum(body.startswith(b'{"tools"') for body in network.seen)

    stack.set_vault({})
    host = machine(url=network.url)
    write_files(host.home, {".claude/agents/potter.md": "", "code/glaze/.claude/commands/mix.md": ""})
    write_files(host.home / "kiln", GIT | {".claude/skills/fire/SKILL.md": ""})
    host.join()
    orbit_is("global.potter")
    host.run("sync")
    assert scans() == 1

    event = {"event": "SessionStart", "sessionId": host.name, "cwd": str(host.home / "kiln")}
    host.run("emit", "--source", "tool", json.dumps(event))
    orbit_is("global.potter", "kiln", "kiln.fire")
    host.run("config", "--root", str(host.home / "code"))
    orbit_is("global.potter", "kiln", "kiln.fire", "glaze", "glaze.mix")
    host.run("config", "--exclude", str(host.home / "code/glaze"))
    shutil.rmtree(host.home / "kiln")
    host.run("sync")
    orbit_is("global.potter", "kiln")

    before = scans()
    stack.set_vault({})
    (host.home / ".armillary/epoch.json").write_text('{"value": "before a restore"}')
    sent = host.home / ".armillary/scan.json"
    sent.write_text(json.dumps(json.loads(sent.read_text()) | {"epoch": "before a restore"}))
    host.run("sync")
    orbit_is("global.potter")
    assert scans() == before + 1
