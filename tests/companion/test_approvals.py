import json

import psutil
import pytest

from armillary_companion.waiting.approval import decision_in
from armillary_companion.waiting.exhibit import exhibit, hash_of
from tests.support.approvals import permission, printed_decision, waiting_hook
from tests.support.hooks import bash
from tests.support.waiting import until


def requests_of(host):
    return [head for head in host.stack.get("/api/approvals")["approvals"] if head["host"] == host.name]


def waiting_request(host):
    (head,) = until(lambda: [head for head in requests_of(host) if head["state"] == "waiting"])
    return host.stack.get(f"/api/approvals/{head['id']}")


def answer(host, request, decision, reason=""):
    body = {"decision": decision, "reason": reason, "nonce": request["nonce"], "inputHash": request["inputHash"]}
    return host.stack.http.post(f"/api/approvals/{request['id']}/decision", json=body).status_code


@pytest.mark.parametrize("tool", ["claude", "codex"])
def test_once_switched_on_the_same_hook_prints_the_owners_decision(machine, tool):
    with machine(tools=[tool]) as host:
        installed = host.commands("PermissionRequest")
        host.fire(permission(host.name))
        assert requests_of(host) == []
        assert "Approvals: on, waiting 180 s" in host.run("config", "--approvals", "on")
        printed = []
        for decision in ("allow", "deny", "pass"):
            with waiting_hook(host, permission(host.name, "echo é")) as process:
                request = waiting_request(host)
                assert request["input"] == [{"name": "command", "text": "echo é", "isJson": False}]
                assert [answer(host, request, each, 'Nicht "jetzt"') for each in (decision, "allow")] == [200, 409]
                printed.append(printed_decision(process))
        assert printed == [{"behavior": "allow"}, {"behavior": "deny", "message": 'Nicht "jetzt"'}, None]
        assert host.commands("PermissionRequest") == installed


def test_a_request_ends_in_silence_when_it_is_answered_or_given_up_on_the_host(host):
    host.run("config", "--approvals", "on")
    ends = [
        lambda _process: host.fire(bash("PostToolUse", "1", host.name)),
        lambda process: psutil.Process(process.pid).children()[0].terminate(),
        lambda process: process.kill(),
        lambda process: process.stdout.close(),
        lambda _process: host.run("config", "--approvals", "off"),
    ]
    host.fire(bash("PreToolUse", "1", host.name))
    for end in ends:
        with waiting_hook(host, permission(host.name)) as process:
            request = waiting_request(host)
            end(process)
            until(lambda: requests_of(host)[0]["state"] != "waiting")
            assert process.stdout.closed or process.stdout.read() == b""
            assert answer(host, request, "allow") == 409
    assert [head["state"] for head in requests_of(host)] == ["abandoned"] * 4 + ["answered"]


def test_with_no_answer_no_server_or_no_token_the_hook_prints_nothing(remote, network):
    assert "5 to 1740" in remote.run("config", "--approval-wait", "0", status=1)
    remote.run("config", "--approvals", "on", "--approval-wait", "5")
    remote.fire(permission(remote.name))
    assert [head["state"] for head in requests_of(remote)] == ["expired"]
    for fault in ((503, b""), (200, b"<html>"), (200, b'{"state": "allowed"}')):
        network.interfere = lambda _body, fault=fault: fault
        remote.fire(permission(remote.name))
    network.interfere = lambda _body: None
    remote.run("config", "--approval-wait", "600")
    with waiting_hook(remote, permission(remote.name)) as process:
        waiting_request(remote)
        remote.stack.http.delete(f"/api/hosts/{remote.row()['id']}")
        assert printed_decision(process) is None


def test_leave_to_approve_does_not_pass_to_another_server(host, network):
    host.run("config", "--approvals", "on")
    host.join()
    assert "Approvals: on" in host.run("config")
    host.url = network.url
    host.join()
    assert "Approvals: off" in host.run("config")


def test_a_wait_outlasts_a_short_outage_and_secrets_stay_on_the_host(remote, network):
    remote.run("config", "--approvals", "on", "--exclude", "/home/dev/client")
    remote.fire({**permission(remote.name + "-private", "echo hunter22"), "cwd": "/home/dev/client/app"})
    remote.fire({**permission(remote.name), "tool_name": "AskUserQuestion"})
    assert requests_of(remote) == []
    for withheld, command in (("masked", "PASSWORD=hunter22 ./deploy"), ("private", "echo hunter22")):
        remote.run("config", "--metadata-only", "on" if withheld == "private" else "off")
        with waiting_hook(remote, permission(remote.name, command)) as process:
            request, outage = waiting_request(remote), [(503, b"")] * 2
            network.interfere = lambda body, left=outage: left.pop() if left and b"nonce" in body else None
            assert (request["withheld"], answer(remote, request, "allow")) == (withheld, 409)
            assert answer(remote, request, "deny") == 200
            assert (printed_decision(process)["behavior"], outage) == ("deny", [])
    assert not any(b"hunter22" in body for body in network.seen)


@pytest.mark.parametrize(
    ("given", "withheld"),
    [
        ({"command": "echo '[redacted] [trimmed]' \u202e\x1b"}, None),
        ({"command": "rm -r --password /home/dev"}, "masked"),
        ({"command": "echo '-----BEGIN PRIVATE KEY-----'; rm -r ~"}, "masked"),
        ({"env": {"token": "$(rm -r ~)"}}, "masked"),
        ({"command": "ls " * 11_000}, "trimmed"),
        ({"paths": ["a"] * 1001}, "trimmed"),
        ({"command": "ls\0rm"}, "trimmed"),
        (json.loads("[" * 30 + "]" * 30), "trimmed"),
    ],
)
def test_the_host_allows_only_what_was_shown_whole_whatever_the_server_says(given, withheld):
    shown = exhibit({"tool": "Bash", "cwd": "/src", "input": given})
    reply = {"state": "allowed", "nonce": "n", "inputHash": hash_of(shown.call)}
    assert (shown.withheld, decision_in(reply, "n", shown)) == (withheld, None if withheld else {"behavior": "allow"})
    for wrong in ({"nonce": "m"}, {"inputHash": hash_of({**shown.call, "cwd": "/"})}, {"state": "expired"}):
        assert decision_in(reply | wrong, "n", shown) is None
