"""The CLI provider, against a script that plays what Claude Code was recorded to print."""

import json
import sys
from pathlib import Path

import psutil
import pytest

from armillary.ask.providers.base import ProviderError
from armillary.domain.prices.schemas import Usage
from tests.support.waiting import until

STREAMS = Path(__file__).parents[1] / "fixtures" / "streams"
STAND_IN = """#!{python} -IS
import json, os, sys, time
seen = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), folder=os.getcwd(), files=os.listdir(), env=[*os.environ])
if {linger} and not (child := os.fork()):
    time.sleep(60)
    os._exit(0)
seen["pids"] = [os.getpid(), child] if {linger} else []
with open({record!r}, "w") as record:
    json.dump(seen, record)
print("An update is available.")
print({output!r}, flush=True)
print({errors!r}, file=sys.stderr)
time.sleep(60 * {linger})
sys.exit({status})
"""


def recorded(name):
    return (STREAMS / f"{name}.jsonl").read_text()


@pytest.fixture
def play(caller, tmp_path):
    def stand_in(output, *, status=0, errors="", linger=False, **settings):
        script, record = tmp_path / "stand-in", tmp_path / "seen.json"
        fields = {"output": output, "status": status, "errors": errors, "linger": linger, "record": str(record)}
        script.write_text(STAND_IN.format(python=sys.executable, **fields))
        script.chmod(0o755)
        return caller(ai_provider="cli", ai_command=str(script), **settings), lambda: json.loads(record.read_text())

    return stand_in


def test_streamed_text_is_passed_on_once(play):
    asked, _ = play(recorded("partial"))
    asked.ask()
    assert asked.text == json.loads(recorded("partial").splitlines()[-1])["result"]


def test_the_result_gives_the_text_the_usage_and_the_cost(play):
    asked, _ = play(recorded("whole"))
    ending = asked.ask()
    assert (asked.text, ending.model, ending.cost_usd) == ("Second answer.", "claude-opus-5-6", 0.005072)
    assert ending.usage == Usage(input=102, cache_read=2000, cache_write=200, output=42)


def test_it_runs_with_everything_off_in_an_empty_folder(play, monkeypatch):
    monkeypatch.setenv("ARMILLARY_TOKEN", "the-owners-own-token")
    asked, seen = play(recorded("whole"), ai_model="haiku")
    asked.ask()
    arguments = seen()["arguments"]
    assert arguments[arguments.index("--tools") + 1] == ""
    assert {"--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--model=haiku"} <= set(arguments)
    for words in ("8123", "Hello?", "Which port?"):
        assert words in seen()["stdin"]
        assert words not in str(arguments)
    assert (seen()["files"], Path(seen()["folder"]).exists()) == ([], False)
    assert not [name for name in seen()["env"] if name.startswith("ARMILLARY_")]


@pytest.mark.parametrize(("name", "words"), [("api-error", "400 mock failure"), ("max-turns", "turns")])
def test_a_failed_run_is_an_error_whatever_its_subtype(play, name, words):
    asked, _ = play(recorded(name), status=1)
    with pytest.raises(ProviderError, match=words):
        asked.ask()
    assert not asked.text


def test_a_run_without_a_result_is_an_error_with_what_it_printed(play):
    asked, _ = play("\n".join(recorded("partial").splitlines()[:-1]), status=3, errors="Not logged in")
    with pytest.raises(ProviderError, match=r"status 3 .* Not logged in"):
        asked.ask()


def test_an_answer_that_was_started_over_is_not_passed_off_as_one(play):
    asked, _ = play("\n".join(recorded("partial").splitlines()[:-1]) + "\n" + recorded("partial"))
    with pytest.raises(ProviderError, match="started its answer over"):
        asked.ask()


def test_a_cancel_ends_the_whole_process_group(play):
    def is_gone(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    asked, seen = play(recorded("partial"), linger=True)
    asked.cancel_when(lambda: asked.text)
    until(lambda: [is_gone(pid) for pid in seen()["pids"]] == [True, True])
