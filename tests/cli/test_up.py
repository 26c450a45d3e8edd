import signal
import socket
import subprocess

import psutil
import pytest

from tests.support.hooks import hook
from tests.support.stack import ARMILLARY, Stack, scratch_env, write_files
from tests.support.waiting import until


@pytest.fixture
def refusal(tmp_path):
    """Runs a command that should fail, and returns the one line that it printed."""

    def run(*arguments, **variables):
        env = scratch_env(tmp_path / "home") | {f"ARMILLARY_{name}": value for name, value in variables.items()}
        done = subprocess.run([*ARMILLARY, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=60)
        assert done.returncode == 1
        (line,) = done.stderr.splitlines()
        return line

    return run


def test_a_taken_port_names_the_flag(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken. Stop what uses it, or choose another with --port" in refusal(
            "up", "--port", taken.getsockname()[1]
        )


def test_a_missing_vault_names_the_flag(refusal, tmp_path):
    assert f"{tmp_path / 'nope'} does not exist. Point --vault" in refusal("up", "--vault", tmp_path / "nope")


def test_a_data_folder_inside_the_vault_is_refused_before_anything_is_written(refusal, tmp_path):
    assert "inside the vault" in refusal("up", "--vault", tmp_path, "--data-dir", tmp_path / "data")
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "http"),
        ("TOKEN", "s3cret"),
        ("FOLDER_TYPES", "notes"),
        ("PUBLIC_URL", "box"),
        ("DATABASE_URL", "s3cret"),
    ],
)
def test_a_bad_setting_is_named_and_not_echoed(refusal, name, value):
    line = refusal("up", **{name: value})
    assert (f"ARMILLARY_{name} is not valid" in line, "s3cret" in line) == (True, False)


def test_a_second_copy_on_the_same_data_folder_is_refused_and_harms_nothing(refusal, stack):
    assert "already running" in refusal("up", "--data-dir", stack.data)
    assert stack.healthy()
    assert "/#/sign-in/" in stack.run("login").stdout


def test_login_says_when_no_stack_is_running(refusal):
    assert "No stack is running" in refusal("login")


def gone(processes):
    return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)


def test_the_stack_outlives_its_parts_and_recovers_from_sigkill(tmp_path):
    stack = Stack(tmp_path / "a folder with spaces")
    write_files(stack.vault, {"kept.md": "Kept."})
    with stack:
        until(lambda: f"{stack.url}/#/sign-in/" in stack.log.read_text())
        stack.post("/api/hook-event", hook("UserPromptSubmit", "before"))

        killed = [stack.child(name) for name in ("postgres", "redis-server", "ingest")]
        for process in killed:
            process.kill()
        until(lambda: gone(killed))
        until(stack.healthy, 90)
        with stack.stream() as stream:
            write_files(stack.vault, {"later.md": "[[kept]]"})
            stream.wait("vault", lambda change: "later.md" in change["files"])

        first_run = psutil.Process(stack.process.pid).children(recursive=True)
        stack.process.kill()
        stack.process.wait()
        stack.spawn()
        # Until then, the first run's gateway may be the one that answers.
        until(lambda: gone(first_run), 60)
        until(stack.healthy, 90)
        assert [session["sessionId"] for session in stack.get("/api/agents")["sessions"]] == ["before"]

        second_run = psutil.Process(stack.process.pid).children(recursive=True)
        with stack.stream():
            stack.process.send_signal(signal.SIGINT)
            assert stack.process.wait(40) == 0
        assert gone(second_run)
