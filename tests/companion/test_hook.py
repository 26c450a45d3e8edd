import gzip
import json
import subprocess
import threading
from contextlib import suppress

import pytest

from armillary_companion import emit
from tests.support.hooks import bash, capture, hook
from tests.support.waiting import until


def only_card(host):
    host.run("sync")
    (card,) = host.sessions().values()
    return card


def test_a_hook_reaches_the_board_unprompted_under_its_host(host):
    host.fire(hook("UserPromptSubmit", host.name, prompt="Fix the cart"))
    card = until(lambda: host.sessions().get(host.name))
    assert (card["source"], card["state"], card["activity"]) == ("claude-code", "running", "Fix the cart")


def test_a_hook_is_silent_and_succeeds_whatever_is_missing(host):
    for part in ("companion.pyz", "spool", "emit.py", "bin", ""):
        (host.state / part).rename(host.home / f"gone-{part}")
        host.fire(hook("Stop"))


def test_a_full_disk_costs_the_event_and_is_counted(host):
    (command,) = host.commands("PreToolUse")
    host.shell(f"ulimit -f 8; {command}", json.dumps(bash("PreToolUse", "1", command="x" * 100_000)).encode())
    host.run("sync")
    assert (host.row()["dropped"], list((host.state / "spool").iterdir()), host.sessions()) == (1, [], {})


def test_input_that_is_no_event_is_counted_and_harms_no_other(host):
    (command,) = host.commands("Stop")
    for odd in (b"", b"\n", b"[]", b"\xff\x00", b"[" * 100_000):
        host.shell(command, odd)
    host.fire(hook("UserPromptSubmit", host.name, prompt="nul \0 half \ud83d"))
    assert (only_card(host)["promptCount"], host.row()["dropped"]) == (1, 3)


def test_a_huge_payload_is_trimmed_and_keeps_the_ids_on_both_sides_of_its_bulk(host):
    ended = hook("PostToolUse", host.name, tool_name="Bash", tool_response={"lines": [["x" * 90]] * 100_000})
    host.fire(bash("PreToolUse", "big", host.name), {**ended, "tool_use_id": "big"})
    card = only_card(host)
    assert (card["toolCount"], host.row()["dropped"]) == (1, 0)
    sent = gzip.decompress(b"".join(path.read_bytes() for path in sorted((host.state / "sent").iterdir())))
    last = json.loads(sent.splitlines()[-1])["payload"]
    assert (last["hook_event_name"], last["tool_use_id"], len(sent) < 400_000) == ("PostToolUse", "big", True)


def test_a_hook_returns_from_input_that_never_closes_or_never_ends(host):
    (command,) = host.commands("UserPromptSubmit")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "bufsize": 0}
    with (
        subprocess.Popen(command, shell=True, env=host.env, **pipes) as held_open,
        subprocess.Popen(command, shell=True, env=host.env, **pipes) as endless,
    ):

        def pour():
            with suppress(OSError, ValueError):
                for _ in range(100_000):
                    endless.stdin.write(b"y" * 65_536)

        threading.Thread(target=pour, daemon=True).start()
        held_open.stdin.write(json.dumps(hook("UserPromptSubmit", host.name, prompt="kept")).encode())
        assert [(process.stdout.read(), process.wait(30)) for process in (held_open, endless)] == [(b"", 0)] * 2
    assert only_card(host)["activity"] == "kept"


def test_the_spool_is_bounded_when_no_sender_can_start(host):
    (host.state / "companion.pyz").unlink()
    (host.state / "spool" / f"00-{emit.MAX_UNSENT_BYTES}").touch()
    host.fire(hook("Stop"))
    assert (len(list((host.state / "spool").iterdir())), (host.state / "dropped").stat().st_size) == (1, 1)


def test_any_tool_can_be_relayed_by_stdin_or_by_one_argument(host):
    event = json.dumps({"event": "PreToolUse", "sessionId": host.name, "tool": "compile"})
    assert host.run("emit", "--source", "ci", stdin=event) + host.run("emit", "--source=CI", event) == ""
    assert host.run("emit", "--nonsense", "--source") == ""
    card = only_card(host)
    assert (card["source"], card["toolCount"]) == ("ci", 2)


@pytest.mark.parametrize("scenario", ["claude/full", "codex/full", "gemini/full"])
def test_the_installed_hooks_are_enough_for_an_exact_board(machine, scenario):
    payloads = capture(scenario)[1]
    with machine(tools=[scenario.partition("/")[0]]) as host:
        host.fire(*({**payload, "session_id": host.name} for payload in payloads))
        card = only_card(host)
    calls = sum(payload["hook_event_name"] in ("PreToolUse", "BeforeTool") for payload in payloads)
    assert (card["state"], card["toolCount"], card["promptCount"]) == ("ended", calls, 1)
