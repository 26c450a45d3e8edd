import gzip

import pytest

from armillary.domain.assets import protocol
from tests.support.scans import Scanner, asset, repo
from tests.support.waiting import until

KILN = "git@github.com:ann/kiln.git"


@pytest.fixture
def hosts(stack):
    stack.set_vault({"secret.md": "Only for the owner."})
    return sorted((Scanner(stack) for _ in range(3)), key=lambda host: host.name)


def read(stack, node_id, copies=1, **query):
    until(lambda: len(stack.http.get(f"/api/note/{node_id}").json().get("copies", ())) == copies)
    return stack.get(f"/api/note/{node_id}", **query)


def test_a_scan_and_a_new_session_reach_the_dashboard(stack, hosts):
    with stack.stream() as changes:
        hosts[0].send(repos=[repo("/srv/kiln", KILN, ("agent", "potter"))])
        delta = changes.wait("vault", lambda data: data["delta"] and data["delta"]["edges"])["delta"]
        assert delta["edges"] == [{"source": "kiln", "target": "kiln.potter", "kind": "scan", "count": 1}]
        changes.wait("assets")
        hosts[0].send(repos=[repo("/srv/kiln", KILN, ("agent", "potter", "Only the text is new."))])
        changes.wait("assets")
        stack.post("/api/hook-event", {"hook_event_name": "SessionStart", "session_id": "lit", "cwd": "/tmp/wheel"})
        changes.wait("agents", lambda data: any(card["nodeId"] == "wheel" for card in data["sessions"]))


def test_a_scanned_file_is_masked_sanitised_and_cannot_embed_the_vault(stack, hosts):
    text = f"---\nmodel: <b onclick=x>big</b>\n---\n**Fire** <script>x</script> ![[secret]] ghp_{'a1' * 18}\0"
    hosts[0].send(assets=[asset("/home/ann", "agent", "potter", text)])
    note = read(stack, "global.potter")
    assert (note["path"], note["type"], note["diff"]) == (None, "agent", None)
    assert [(copy["host"], copy["path"]) for copy in note["copies"]] == [
        (hosts[0].name, "/home/ann/.claude/agents/potter.md")
    ]
    shown = note["html"] + note["properties"][0]["html"][0]
    assert "<strong>Fire</strong>" in shown
    assert [bad for bad in ("<script", "<b onclick", "Only for the owner", "ghp_") if bad in shown] == []


@pytest.mark.parametrize(
    ("text", "shown", "warnings"),
    [
        ('description = "Tidies"\nat = 2020-01-01\nn = nan\nprompt = "Be *neat*."', "<em>neat</em>", 0),
        ('description = "\\u0000"\nprompt = "Plain\\u0000"', "Plain", 0),
        ("prompt = = broken", "broken", 1),
        (None, "", 1),
    ],
)
def test_toml_broken_toml_and_a_withheld_text_can_be_read(stack, hosts, text, shown, warnings):
    hosts[0].send(assets=[asset("/h", "command", "tidy", text, "gemini", path="/h/.gemini/commands/tidy.toml")])
    note = read(stack, "global.tidy")
    assert (shown in note["html"], len(note["warnings"])) == (True, warnings)


def test_each_version_can_be_read_with_how_it_differs(stack, hosts):
    for host, text in zip(hosts, ("Odd one.", "Usual.", "Usual."), strict=True):
        host.send(assets=[asset("/h", "skill", "fire", text)])
    note = read(stack, "global.fire", 3)
    (odd,) = (copy for copy in note["copies"] if copy["version"] == 2)
    assert (note["markdown"], odd["host"]) == ("Usual.", hosts[0].name)
    other = stack.get("/api/note/global.fire", copy=odd["id"])
    assert (other["markdown"], other["diff"]["against"]) == ("Odd one.", note["shown"])
    assert ("-Usual." in other["diff"]["html"], "+Odd one." in other["diff"]["html"]) == (True, True)
    assert stack.http.get("/api/note/global.fire?copy=gone").status_code == 404


def test_differences_are_between_hosts_that_have_the_tool_or_the_repo(stack, hosts):
    same, gemini = asset("/h", "skill", "same"), asset("/h", "agent", "gemini-only", tool="gemini")
    worktree = repo("/a/kiln-branch", KILN, ("agent", "potter", "A draft."), ("agent", "draft"))
    hosts[0].send(
        tools=["claude", "gemini"],
        assets=[same, gemini, asset("/h", "skill", "fire")],
        repos=[worktree, repo("/a/kiln", KILN, ("agent", "potter")), repo("/a/alone", None, ("agent", "x"))],
    )
    hosts[1].send(
        assets=[same, asset("/h", "skill", "fire", disabled=True)],
        repos=[repo("/b/k", "https://github.com/ann/kiln", ("agent", "potter", "Reworded."))],
    )
    hosts[2].send(assets=[same], warnings=["/h/x: Permission denied"])
    found = stack.get("/api/differences")
    assert [
        (each["repo"], each["name"], [h["file"] and (h["file"]["disabled"], h["file"]["path"]) for h in each["hosts"]])
        for each in found["differences"]
    ] == [
        (None, "fire", [(False, "/h/.claude/skills/fire/SKILL.md"), (True, "/h/.claude/skills/fire/SKILL.md"), None]),
        (
            "github.com/ann/kiln",
            "potter",
            [(False, "/a/kiln/.claude/agents/potter.md"), (False, "/b/k/.claude/agents/potter.md")],
        ),
    ]
    assert (found["total"], found["alike"], found["scannedHosts"]) == (2, 1, 3)
    assert found["warnings"] == [{"host": hosts[2].name, "text": "/h/x: Permission denied"}]
    assert [each["name"] for each in stack.get("/api/differences", limit=1, offset=1)["differences"]] == ["potter"]


def test_a_bad_scan_is_refused_with_its_cause_and_the_last_one_stays(stack, hosts):
    host, many = hosts[0], [asset("/h", "agent", "a", None)] * (protocol.MAX_ASSETS + 1)
    host.send(assets=[asset("/h", "agent", "kept")] * 2 + [asset("/h", "hologram", "of a later companion")])
    refusals = [
        ({"content": b"\x1f\x8bnot gzip"}, 400, "gzip"),
        ({"content": gzip.compress(b" " * (protocol.MAX_DECOMPRESSED + 1))}, 413, "32 MiB"),
        ({"json": {"assets": [{"kind": "agent"}]}}, 400, "assets.0.tool"),
        ({"json": {"repos": [{"root": "code"}]}}, 400, "absolute"),
        ({"json": {"assets": many}}, 413, "5,000"),
    ]
    for request, status, cause in refusals:
        reply = host.http.post("/api/host/scan?version=1", **request)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True)
    assert host.http.post("/api/host/scan?version=2", json={}).status_code == 400
    assert stack.http.post("/api/host/scan?version=1", json={}).status_code == 403
    assert host.http.get("/api/differences").status_code == 403
    hosts[1].send()
    assert read(stack, "global.kept")["title"] == "kept"
