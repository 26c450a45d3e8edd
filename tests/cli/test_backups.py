"""The commands, on a backup of the shared stack."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager
from dataclasses import replace

import httpx

from armillary.cli.local.servers import free_ports
from armillary.domain.sessions.overview import overview
from armillary_companion.state import State
from tests.support.facts import do
from tests.support.hooks import bash
from tests.support.host import Host
from tests.support.stack import ARMILLARY, scratch_env
from tests.support.waiting import until


def run(env, *arguments):
    done = subprocess.run([*ARMILLARY, *arguments], env=env, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def ingest(env):
    url = f"http://127.0.0.1:{free_ports(1)[0]}"

    def answers():
        try:
            return httpx.get(url, trust_env=False)
        except httpx.TransportError:
            return None

    with subprocess.Popen([*ARMILLARY, "serve", "ingest"], env=env | {"ARMILLARY_INGEST_URL": url}) as process:
        try:
            until(answers, 120)
            yield url
        finally:
            process.kill()


def test_a_backup_restores_elsewhere_and_a_host_sends_what_came_later(stack, database, tmp_path):
    name, backup = f"host-{secrets.token_hex(4)}", tmp_path / "b.tar"
    with Host(stack, tmp_path / name) as host:
        host.fire(bash("PreToolUse", "1", name))
        host.run("sync")
        run(stack.env, "backup", backup, "--data-dir", stack.data)
        host.fire(bash("PreToolUse", "2", name), bash("PreToolUse", "3", name))
        host.run("sync")
    assert "Stop it before restoring" in stack.run("restore", backup, "--replace").stderr

    # Into a new data folder, whose own Postgres each command starts and stops.
    env = scratch_env(tmp_path / "home")
    run(env, "restore", backup, "--data-dir", tmp_path / "new")
    lines = map(json.loads, run(env, "export", "--only", "sessions", "--data-dir", tmp_path / "new").splitlines())
    assert [line["toolCount"] for line in lines if line.get("sessionId") == name] == [1]

    # And into a server that the settings name.
    env |= {variable: os.environ[variable] for variable in ("ARMILLARY_DATABASE_URL", "ARMILLARY_REDIS_URL")}
    assert "What it replaced is backed up" in run(env, "restore", backup, "--replace")
    assert do(overview, name).tool_count == 1
    with ingest(env) as url:
        state = State(host.state)
        state.save(replace(state.config(), url=url))
        try:
            host.run("sync")
            until(lambda: do(overview, name).tool_count == 3)
        finally:
            host.stop()
