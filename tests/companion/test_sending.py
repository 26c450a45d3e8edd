import gzip
import json
import os
import time

import pytest

from armillary.domain.sessions.dialects import dialect_for
from armillary.domain.sessions.fold.advance import advance
from armillary.domain.sessions.fold.state import Fold, SessionState
from armillary.domain.sessions.fold.view import view
from armillary_companion.sending import outbox
from armillary_companion.sending.privacy import is_excluded, metadata_of
from armillary_companion.sending.repos import Repo, find_repo, without_credentials
from armillary_companion.sending.salvage import read_payload
from armillary_companion.sending.spool import Boots, Spooled
from tests.support.hooks import SCENARIOS, capture
from tests.support.stack import write_files


def history(source, payloads):
    fold, seen = Fold(SessionState()), []
    for now, payload in enumerate(payloads, 1_800_000_000_000):
        advance(fold, dialect_for(source, payload).read(payload), now)
        card = view(fold.state, now, session_id="s", source=source, host="h")
        seen.append((card.state, card.prompt_count, card.tool_count, card.error_count, len(card.subagents)))
    return seen


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_metadata_alone_gives_the_same_states_and_counts(scenario):
    source, payloads = capture(scenario)
    assert history(source, [metadata_of(payload, "key") for payload in payloads]) == history(source, payloads)


def test_metadata_holds_no_text_from_any_field_known_or_not():
    text = {"command": "private", "description": "private", "status": "private", "error": "private", "id": "private"}
    payload = dict.fromkeys(("prompt", "message", "error", "reason", "last_assistant_message", "future"), "private")
    payload |= {"tool_input": text, "tool_response": text, "model": text, "input-messages": ["private"]}
    assert "private" not in json.dumps(metadata_of({**payload, "tool_calls": [payload]}, "key"))


def test_a_folder_is_excluded_by_any_spelling_and_its_namesakes_are_not(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "work")
    cases = {"work": True, "work/a/": True, "link/a": True, "other/../work": True, "workshop": False, "": False}
    assert {name: is_excluded(f"{tmp_path}/{name}", [f"{tmp_path}/work"]) for name in cases} == cases
    assert is_excluded(f"{tmp_path}/work", [f"{tmp_path}/link"])


def test_the_ids_around_a_value_that_was_cut_survive():
    whole = json.dumps({"session_id": "s", "event": "Post", "output": [{"a": 1, "b": 2}] * 99, "id": "7"}).encode()
    assert read_payload(whole[:55], whole[-80:]) == {
        "session_id": "s",
        "event": "Post",
        "output": "[trimmed]",
        "id": "7",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_may_be_encoded_as_powershell_does_it(encoding):
    assert read_payload('{"a": "é"}'.encode(encoding), b"") == {"a": "é"}


def test_a_checkout_a_worktree_and_a_submodule_each_have_their_root_and_remote(tmp_path):
    write_files(
        tmp_path,
        {
            "shop/.git/HEAD": "",
            "shop/.git/config": '[remote "fork"]\nurl = f\n[remote "origin"]\n\turl = git@a:shop.git ; c\n[x]\nurl = x',
            "shop/.git/worktrees/fix/HEAD": "",
            "shop/.git/worktrees/fix/commondir": "../..\n",
            "shop/.git/modules/lib/HEAD": "",
            "shop/.git/modules/lib/config": '[remote "up"]\r\n\turl = "https://a/lib"\r\n',
            "shop/lib/.git": "gitdir: ../.git/modules/lib\n",
            "fix/.git": f"gitdir: {tmp_path}/shop/.git/worktrees/fix\n",
            "alone/.git/HEAD": "",
        },
    )
    remotes = {"shop": "git@a:shop.git", "fix": "git@a:shop.git", "shop/lib": "https://a/lib", "alone": None}
    for root, remote in remotes.items():
        assert find_repo(f"{tmp_path}/{root}/src/deleted") == Repo(f"{tmp_path}/{root}", remote)
    assert find_repo("relative") is None


@pytest.mark.parametrize("url", ["https://token@a/b", "https://me:p@s/s@a/b", "https://a/b?access_token=x"])
def test_a_remote_loses_its_credentials(url):
    assert without_credentials(url) == "https://a/b"


def test_without_a_boot_id_a_reboot_is_still_told_from_a_clock_put_back(state):
    def boot(name, uptime, wall):
        return Boots(state).of(Spooled(name, "s", "-", uptime * 10**9, wall * 10**9, {}))

    seen = [boot("a", 100, 9_000), boot("b", 200, 9_101), boot("c", 300, 5_000), boot("d", 20, 5_100)]
    assert seen == ["a", "a", "a", "d"]


def put(folder, number, hours_ago=0):
    line = b"%d\n" % number
    path = outbox.put(folder, f"{number:04x}", 1, len(line), gzip.compress(line))
    os.utime(path, (time.time() // 60 * 60 - hours_ago * 3600,) * 2)


def contents(folder):
    return [gzip.decompress(batch.read()) for batch in outbox.batches(folder)]


def test_acknowledged_batches_are_joined_and_kept_for_two_days(state):
    for number, hours_ago in enumerate([49, 47, 1, 1, 1]):
        put(state.sent, number, hours_ago)
    outbox.tidy_sent(state)
    outbox.requeue(state)
    assert contents(state.outbox) == [b"1\n", b"2\n3\n4\n"]


def test_a_full_outbox_drops_its_oldest_and_says_how_many(state):
    for number in range(5):
        put(state.outbox, number)
    assert (outbox.trim(state.outbox, 2 * 4096), contents(state.outbox)) == (3, [b"3\n", b"4\n"])
