import secrets
import signal
import subprocess

import pytest

from armillary_companion.running import keeper, marks, runner
from armillary_companion.running.journal import Journal, runs_folder


@pytest.fixture
def agent():
    ticket = secrets.token_hex(16)
    with subprocess.Popen(["/bin/sleep", "100"], env={marks.RUN: ticket}, start_new_session=True) as process:
        yield ticket, process
        process.kill()


def test_the_time_limit_holds_while_the_runner_is_frozen(agent, monkeypatch, capfd):
    monkeypatch.setattr(keeper, "SLACK_SECONDS", 0)
    ticket, process = agent
    with keeper.kept(ticket, 0.01):
        assert process.wait(60) == -signal.SIGTERM
    assert capfd.readouterr().err == ""


def test_the_next_runner_ends_a_run_whose_keeper_was_killed_too(agent, state):
    ticket, process = agent
    runs_folder(state).mkdir()
    Journal.begin(state, ticket, "")
    assert [journal.ending["how"] for journal in runner.recover(state)] == ["lost"]
    assert process.wait(60) == -signal.SIGTERM
