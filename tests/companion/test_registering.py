"""The MCP server's entry in each agent's own file."""

import json
import tomllib

import pytest

from armillary_companion.agents import AGENTS
from armillary_companion.errors import CompanionError
from armillary_companion.setup import codex_servers
from armillary_companion.setup.registering import bridge_entry, is_taken, registering, server_file, unregistering

FILES = [
    ("claude", '{\n  "numStartups": 3,\n  "projects": {"/a": {"mcpServers": {}}}\n}'),
    ("claude", '{"mcpServers": {"other": {"command": "x"}}}\n'),
    ("gemini", '// Mine\r\n{\r\n\t"theme": "dark" // keep\r\n}\r\n'),
    ("codex", ""),
    ("codex", 'model = "x"\r\n\r\n[mcp_servers.other] # mine\r\nargs = [\r\n  "]",\r\n]\r\n'),
    ("codex", 'mcp_servers.other.command = "x"\nnote = """\n[mcp_servers.armillary]\n"""\n[[a."b.c"]]\n'),
]


def servers(tool, text):
    if tool == "codex":
        return tomllib.loads(text)["mcp_servers"]
    return json.loads(text.replace("// Mine", "").replace("// keep", ""))["mcpServers"]


@pytest.mark.parametrize(("tool", "text"), FILES)
def test_registering_is_idempotent_holds_no_token_and_is_undone_to_the_byte(state, tmp_path, tool, text):
    add, remove = registering(state, AGENTS[tool], tmp_path).change, unregistering(AGENTS[tool], tmp_path).change
    added = add(text)
    assert servers(tool, added)["armillary"].items() >= bridge_entry(state, AGENTS[tool]).items()
    assert (add(added), remove(added), remove(text)) == (added, text, text)
    assert '"token"' not in added


@pytest.mark.parametrize(
    ("tool", "text"),
    [
        ("gemini", '{"mcpServers": {"armillary": {"command": "/old/.armillary/companion.pyz", "trust": true}}}'),
        (
            "codex",
            "[mcp_servers.'armillary']\ncommand = 'py'\nargs = ['/old/.armillary/companion.pyz']\ntrust = true\n",
        ),
    ],
)
def test_an_old_entry_is_mended_and_keeps_what_the_person_added(state, tmp_path, tool, text):
    mended = registering(state, AGENTS[tool], tmp_path).change(text)
    assert servers(tool, mended)["armillary"] == {**bridge_entry(state, AGENTS[tool]), "trust": True}


def test_codex_loses_our_tables_and_keeps_those_around_them(tmp_path):
    ours = '\n[mcp_servers.armillary]\nargs = ["/h/.armillary/companion.pyz"]\n\n[mcp_servers.armillary.env]\nA = "b"\n'
    before, after = 'model = "x"\n', "\n# Mine\n[tui]\nx = 1\n"
    assert unregistering(AGENTS["codex"], tmp_path).change(before + ours + after) == before + after


@pytest.mark.parametrize(
    ("tool", "text"),
    [
        ("claude", '{"mcpServers": {"armillary": {"type": "http", "url": "https://box/mcp"}}}'),
        ("codex", '[mcp_servers]\narmillary = { url = "https://box/mcp" }\n'),
    ],
)
def test_the_persons_own_server_of_that_name_is_left_alone(state, tmp_path, tool, text):
    (path := tmp_path / "file").write_text(text)
    edits = (registering(state, AGENTS[tool], path), unregistering(AGENTS[tool], path))
    assert (is_taken(AGENTS[tool], path), [edit.outcome() for edit in edits]) == (True, [None, None])


@pytest.mark.parametrize(
    ("tool", "text"),
    [
        ("claude", '{"a": 1,}'),
        ("claude", '{"mcpServers": []}'),
        ("gemini", "[]"),
        ("codex", "mcp_servers = { a = { command = 'x' } }\n"),
        ("codex", "[tui\n"),
        ("codex", "model =\n"),
        ("codex", "just words\n"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_even_with_no_toml_parser(state, tmp_path, monkeypatch, tool, text):
    monkeypatch.setattr(codex_servers, "_check", lambda text: text)
    (path := tmp_path / "file").write_text(text)
    with pytest.raises(CompanionError, match="--no-mcp"):
        registering(state, AGENTS[tool], path).outcome()


def test_claude_codes_file_is_beside_its_folder_unless_that_was_moved(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    claude = AGENTS["claude"]
    assert server_file(claude, claude.folder()) == tmp_path / ".claude.json"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / ".claude"))
    assert server_file(claude, claude.folder()) == tmp_path / ".claude/.claude.json"
