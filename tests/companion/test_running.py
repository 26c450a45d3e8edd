"""The runner's parts, in this process."""

import io
import json
import os
import plistlib

import psutil
import pytest

from armillary_companion import cli
from armillary_companion.errors import CompanionError
from armillary_companion.running import journal as journals
from armillary_companion.running import marks, runner, service
from armillary_companion.running.capture import capture
from armillary_companion.running.journal import Journal, runs_folder
from armillary_companion.running.launching import environment_of
from armillary_companion.running.policy import Policy, load_policy, save_policy
from armillary_companion.running.privacy import shared_from
from armillary_companion.running.run import Run
from armillary_companion.state import Config

TICKET = "a" * 32


@pytest.fixture
def journal(state):
    runs_folder(state).mkdir()
    return Journal.begin(state, TICKET, state.config().url)


def entries(journal, kind):
    offset, found = 0, []
    while lines := journal.piece(offset)[0]:
        offset, found = offset + len(lines), found + [json.loads(line) for line in lines.splitlines()]
    return [entry[kind] for entry in found if kind in entry]


@pytest.fixture
def command(state, tmp_path, monkeypatch, capsys):
    """Runs the command line in a home whose PATH has only a systemctl and a launchctl that note their arguments."""
    (tmp_path / "bin").mkdir()
    for name in ("systemctl", "launchctl"):
        (tmp_path / "bin" / name).write_text('#!/bin/sh\necho "$*" >>"$HOME/calls"\ntest ! -e "$HOME/broken"\n')
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-for-the-service")
    for variable in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(variable, raising=False)

    def run(*arguments, status=0):
        assert cli.run(list(map(str, arguments))) == status, capsys.readouterr()
        return "".join(capsys.readouterr())

    return run


def test_a_folder_is_allowed_only_by_where_it_really_is(tmp_path, monkeypatch):
    for name in ("code/shop", "code-private", "other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "code/out").symlink_to(tmp_path / "other")
    (tmp_path / "in").symlink_to(tmp_path / "code/shop")
    monkeypatch.setenv("HOME", str(tmp_path))
    policy = Policy("", [str(tmp_path / "code")])
    assert policy.folder_for(None) == tmp_path / "code"
    for inside in ("shop", "~/code/shop/", "~/in", f"{tmp_path}/other/../code/shop"):
        assert policy.folder_for(inside) == tmp_path / "code/shop"
    for outside in ("..", "~", "out", "out/../other", "../code-private", "/", "/nowhere"):
        with pytest.raises(CompanionError, match="does not allow"):
            policy.folder_for(outside)
    for unusable in ("gone", "a\0b", "x" * 5000):
        with pytest.raises(CompanionError, match="is not a"):
            policy.folder_for(unusable)
    (tmp_path / "code").rename(tmp_path / "moved")
    (tmp_path / "code").symlink_to(tmp_path / "other")
    with pytest.raises(CompanionError, match="does not allow"):
        policy.folder_for(None)


def test_enabling_needs_a_folder_keeps_what_is_not_given_and_refuses_nonsense(command, state, tmp_path):
    assert "--folder" in command("runner", "enable", status=1)
    assert "is not a folder" in command("runner", "enable", "--folder", tmp_path / "typo", status=1)
    command("runner", "enable", "--folder", tmp_path / "bin" / "..", "--mode", "edit", "--allow-tool", "WebFetch")
    for bad in ("--budget-usd=nan", "--budget-usd=0", "--max-minutes=0", "--agent=vim", "--allow-tool=--bare"):
        assert "was not enabled" in command("runner", "enable", bad, status=1)
    command("runner", "enable", "--allow-tool", "none")
    assert load_policy(state) == Policy(state.config().url, [str(tmp_path)], mode="edit")
    state.save(Config("http://127.0.0.1:2", "token"))
    assert load_policy(state) is None
    assert "another server" in command("runner", "status")


def test_a_systemd_service_is_installed_left_running_and_removed_by_uninstall(command, state, tmp_path, monkeypatch):
    monkeypatch.setenv("LANG", 'a "b" 100%')
    for _ in range(2):
        command("runner", "enable", "--folder", tmp_path, "--service")
    unit = tmp_path / ".config/systemd/user/armillary-runner.service"
    assert f'"{state.interpreter}" "-I" "{state.archive}" "runner" "run"\n' in unit.read_text()
    assert 'Environment="LANG=a \\"b\\" 100%%"\n' in unit.read_text()
    assert "not-for-the-service" not in unit.read_text()
    state.config_file.unlink()
    assert "remove its service" in command("uninstall", "--yes")
    verbs = [line.split()[1] for line in (tmp_path / "calls").read_text().splitlines() if "reload" not in line]
    assert (verbs, unit.exists()) == (["enable", "restart", "enable", "start", "disable"], False)


def test_a_launchd_service_is_installed_and_removed(command, tmp_path, monkeypatch):
    monkeypatch.setattr(service, "_is_launchd", lambda: True)
    command("runner", "enable", "--folder", tmp_path, "--service")
    path = tmp_path / "Library/LaunchAgents/armillary.runner.plist"
    job = plistlib.loads(path.read_bytes())
    assert (job["ProgramArguments"][-2:], job["EnvironmentVariables"]["PATH"]) == (
        ["runner", "run"],
        os.environ["PATH"],
    )
    command("runner", "disable")
    calls = (tmp_path / "calls").read_text().splitlines()
    assert calls[1:] == [f"bootstrap gui/{os.getuid()} {path}", f"bootout gui/{os.getuid()}/armillary.runner"]
    assert not path.exists()


def test_a_service_that_the_system_refuses_is_reported_and_leaves_no_file(command, tmp_path):
    (tmp_path / "broken").touch()
    assert "`systemctl --user" in command("runner", "enable", "--folder", tmp_path, "--service", status=1)
    assert not service.service_file().exists()


def test_only_the_host_lets_a_run_ask_for_approval(monkeypatch):
    monkeypatch.setenv(marks.APPROVALS, "inherited")
    assert marks.APPROVALS not in environment_of(Policy(""), TICKET, "/")
    monkeypatch.setattr(os, "environ", environment_of(Policy("", approvals=True), TICKET, "/"))
    assert not marks.bars_approval()


def test_a_secret_is_masked_across_pieces_and_lines(journal):
    pieces = [{"type": "message", "delta": True, "content": text} for text in ("Use ghp_a1B2a1B2a1B2", "a1B2a1B2a1B2.")]
    key = ["-----BEGIN RSA PRIVATE KEY-----", "MIIEowIBAAKCAQEA", "-----END RSA PRIVATE KEY-----"]
    printed = "\r\n".join([*map(json.dumps, pieces), *key, "{broken"]).encode() + b" \xff"
    capture(io.BytesIO(printed), journal, "all", rows=True)
    assert [row["content"] for row in entries(journal, "row")] == ["Use [redacted]."]
    assert entries(journal, "text") == ["[redacted]", "{broken \ufffd"]


def test_a_private_host_journals_no_words(journal):
    config = Config("", "", exclude=["/code/secret"])
    assert [shared_from(config, at) for at in ("/code/secret/a", "/code", "/code/shop")] == [
        "outcome",
        "metadata",
        "all",
    ]
    assert shared_from(Config("", "", metadata_only=True), "/code/shop") == "metadata"
    row = {"type": "result", "session_id": "s", "result": "Private words", "novel": {"id": "private"}}
    for shared in ("metadata", "outcome"):
        capture(io.BytesIO(f"Private words\n{json.dumps(row)}".encode()), journal, shared, rows=True)
    assert entries(journal, "text") == []
    assert entries(journal, "row") == [{"type": "result", "session_id": "s"}, {"type": "result"}]


def test_a_flood_keeps_its_start_and_its_end(journal, monkeypatch):
    for limit in ("HEAD_BYTES", "TAIL_BYTES", "PIECE_BYTES"):
        monkeypatch.setattr(journals, limit, 2_000)
    for number in range(500):
        journal.add("text", str(number))
    journal.end("exited", None, 0)
    kept, (note,) = entries(journal, "text"), entries(journal, "note")
    assert (kept[0], kept[-1], journal.size < 5_000) == ("0", "499", True)
    assert note.startswith(f"{500 - len(kept)} lines are left out")
    assert (journal.piece(0)[1], journal.piece(journal.size)[1]["how"]) == (None, "exited")


def test_after_a_power_cut_half_a_line_is_dropped_and_the_run_is_lost(state, journal):
    journal.add("text", "whole")
    with (journal.folder / "journal").open("ab") as file:
        file.write(b'{"boot":"' + b"\0" * 500)
    (found,) = runner.recover(state)
    assert (entries(found, "text"), len(entries(found, "end")), found.ending["how"]) == (["whole"], 1, "lost")


def test_the_host_itself_keeps_a_job_from_overlapping(state, journal, tmp_path, monkeypatch):
    save_policy(state, Policy(state.config().url, [str(tmp_path)]))
    own = runner._Runner(state)
    monkeypatch.setattr(own, "deliver", lambda *_: None)
    own.runs = [Run(journal, {"job": "nightly"})]
    assert own._take_on("b" * 32, {"job": "nightly"}, state.config().url)
    assert (Journal(state, "b" * 32).ending["how"], len(own.runs)) == ("overlap", 1)


def test_an_agent_that_ignores_the_signal_is_killed_at_the_hosts_limit(state, journal, tmp_path, monkeypatch):
    (tmp_path / "claude").write_text('#!/bin/sh\ntrap "" TERM\nexec /bin/sleep 100\n')
    (tmp_path / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("armillary_companion.running.processes.GRACE_SECONDS", 0.1)
    order = {"agent": "claude-code", "cwd": None, "prompt": "x" * 200_000, "timeoutMs": 600_000}
    Run(journal, order).carry_out(Policy("", [str(tmp_path)], max_minutes=0.005), state.config())
    assert journal.ending == {
        "how": "timed-out",
        "reason": "It reached the host's time limit of 0.3 s.",
        "exitCode": None,
    }
    assert not [
        child for child in psutil.Process().children() if child.name() == "sleep" and child.status() != "zombie"
    ]
