import gzip
import io
import json
import secrets
import tracemalloc

import psycopg
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.cli.local.data_folder import DataFolder
from armillary_companion.scrubbing import scrub
from armillary_companion.transcripts.cleaning import clean
from armillary_companion.transcripts.lines import read_piece
from armillary_companion.transcripts.streams import Mark
from tests.support.hooks import hook
from tests.support.stack import write_files
from tests.support.transcripts import USAGE, claude_reply, claude_row, install
from tests.support.waiting import until

KEY = "ghp_" + "a1" * 18
FRAGMENTS = [KEY, "sk-", "Ab1" * 8, "PASSWORD", "token", "api_key", "secretKey", "--token", "Bearer ", "curl", " -u "]
FRAGMENTS += ["Authorization", "cookie", "=", ": ", '"', "'", "\\", "\t", "\n", " ", "http://", "me:pw", "@", "é", "\0"]
FRAGMENTS += ["hunter2hunter2", "-----BEGIN PRIVATE KEY-----", "--db-", "\ud83d"]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join)


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@settings(max_examples=400)
@given(st.lists(st.dictionaries(TEXTS, TEXTS, max_size=2), min_size=1, max_size=3))
def test_skipping_the_parse_never_changes_what_is_masked(rows):
    lines = [json.dumps(row).encode() for row in rows]
    assert list(map(json.loads, clean(lines))) == list(map(scrub, rows))


def test_half_a_line_waits_and_a_whole_one_needs_no_newline():
    first = read_piece(io.BytesIO(b'{"a":1}\r\n\n{"b":'), Mark(), 1000)
    second = read_piece(io.BytesIO(b'{"a":1}\r\n\n{"b":2}'), first.end, 1000)
    assert (first.lines, second.lines, second.restarts, second.more) == ([b'{"a":1}'], [b'{"b":2}'], False, False)


def test_a_cut_or_replaced_file_is_read_from_its_start():
    mark = read_piece(io.BytesIO(b'{"a":1}\n{"a":2}\n'), Mark(), 1000).end
    for content in (b'{"a":1}\n', b'{"a":1}\n{"b":2}\n{"c":3}\n'):
        piece = read_piece(io.BytesIO(content), mark, 1000)
        assert (piece.restarts, piece.lines) == (True, content.split())


def test_a_huge_line_keeps_its_shape_and_its_ends_in_little_memory(tmp_path):
    with (tmp_path / "big").open("w+b") as file:
        for field in (b'{"one":"start ', b' end","id":7,"two":"'):
            file.writelines([field, *[b'a \\"quoted\\" \\\\ \xc3\xa9\\u00e9\\n' * 40_001] * 20])
        file.write(b'"}\n{"next":1}\n')
        tracemalloc.start()
        piece = read_piece(file, Mark(), 1 << 30)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    huge, following = map(json.loads, clean(piece.lines))
    assert (huge["one"][:16], huge["one"][-4:], huge["id"], following) == ('start a "quoted"', " end", 7, {"next": 1})
    assert peak < 15_000_000


def test_sync_ships_old_transcripts_of_every_agent_and_history_outlives_them(machine, stack):
    host = machine(tools=("claude", "codex", "gemini"))
    host.join()
    names = {
        "claude/transport": ["3241a8de-0cc6-4b80-93be-f50134dbd0ec", "f9418234-b104-46eb-ab81-7096b6ba0f9b"],
        "codex/untrusted": ["01a2ab62-182d-7ae0-98b3-9a9c7f44fe04"],
    }
    folders = {scenario: install(scenario, host.home) for scenario in (*names, "gemini/http")}
    write_files(host.home, {".gemini/tmp/shop/.project_root": "/home/dev/shop"})
    (chat,) = folders["gemini/http"].iterdir()
    names["gemini/http"] = [json.loads(chat.read_text().splitlines()[0])["sessionId"]]
    host.run("sync")
    chat.unlink()
    (host.state / "transcripts.json").unlink()
    host.run("sync")
    for scenario, sessions in names.items():
        cards = [stack.get(f"/api/sessions/{name}") for name in sessions]
        assert [sum(counts) for counts in zip(*(card["usage"].values() for card in cards), strict=True)] == USAGE[
            scenario
        ]
        assert {(card["cwd"], card["host"], card["unknownRows"]) for card in cards} == {
            ("/home/dev/shop", host.name, 0)
        }


def test_a_live_transcript_is_followed_masked_and_stays_deleted(host, stack):
    name = secrets.token_hex(8)
    path, url = host.home / f".claude/projects/shop/{name}.jsonl", f"/api/sessions/{name}"
    host.fire(hook("SessionStart", name))
    write_files(path.parent, {path.name: jsonl(claude_row("user", 0, f"Use {KEY}", name))})
    until(lambda: stack.http.get(url).json().get("prompt") == "Use [redacted]")
    with path.open("ab") as file:
        file.write(b"\xff broken\n" + jsonl(claude_reply(1, name, 5, name)).encode())
    until(lambda: stack.get(url)["usage"]["output"] == 5)
    assert (stack.get(url)["transcriptRows"], stack.get(url)["unknownRows"]) == (3, 1)

    with stack.stream() as stream:
        assert stack.http.delete(url).status_code == 204
        stream.wait("agents", lambda change: name in change["removed"])
    path.write_text(jsonl(claude_row("user", 2, "Again", name)))
    host.fire(hook("Stop", name))
    host.run("sync")
    assert (stack.http.get(url).status_code, stack.http.delete(url).status_code) == (404, 404)


def test_an_excluded_session_is_kept_back_with_its_subagents_and_metadata_still_gives_usage(host, stack):
    hidden, shown = secrets.token_hex(8), secrets.token_hex(8)
    host.run("config", "--exclude", "/srv/clients", "--metadata-only", "on")
    files = {
        f"{hidden}.jsonl": jsonl(claude_row("user", 0, "Go", hidden, cwd="/srv/clients/acme")),
        f"{hidden}/subagents/agent-a.jsonl": jsonl(claude_reply(1, hidden, 5, hidden)),
        f"{shown}.jsonl": jsonl(claude_row("user", 0, "Private words", shown), claude_reply(1, shown, 5, shown)),
    }
    write_files(host.home / ".claude/projects/shop", files)
    host.run("sync")
    card = stack.get(f"/api/sessions/{shown}")
    assert (card["prompt"], card["promptCount"], card["usage"]["output"]) == (None, 1, 5)
    assert stack.http.get(f"/api/sessions/{hidden}").status_code == 404
    host.run("config", "--include", "/srv/clients")
    host.run("sync")
    assert stack.get(f"/api/sessions/{hidden}")["usage"]["output"] == 5


def test_a_new_epoch_makes_the_host_ask_again_for_what_it_had_sent(host, stack):
    name = secrets.token_hex(8)
    path = host.home / f".claude/projects/shop/{name}.jsonl"
    write_files(path.parent, {path.name: jsonl(claude_reply(1, name, 5, name))})
    host.run("sync")
    with psycopg.connect(DataFolder(stack.data).running_stack()["ARMILLARY_DATABASE_URL"]) as db:
        db.execute("DELETE FROM sessions WHERE public_id = %s", [name])
        db.execute("UPDATE epoch SET value = gen_random_uuid()")
    host.run("sync")
    assert stack.get(f"/api/sessions/{name}")["transcriptRows"] == 1


def test_a_malformed_shipment_is_refused_with_its_cause(host, stack):
    client = stack.client(json.loads((host.state / "config.json").read_bytes())["token"])
    bodies = {"gzip": b"plain", "name": gzip.compress(b'{"source":"codex"}')}
    bodies["announces"] = gzip.compress(b'{"source":"codex","name":"a","rows":2}\n{}')
    for cause, body in bodies.items():
        reply = client.post("/api/host/transcripts?version=1", content=body)
        assert (reply.status_code, cause in reply.json()["error"]) == (400, True)
