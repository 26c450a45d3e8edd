"""A real companion, against a stand-in for each agent."""

import json
import secrets
import subprocess
import sys
import zipfile
from contextlib import suppress

import psutil
import pytest

from armillary.cli.local.data_folder import DataFolder
from tests.support.approvals import permission
from tests.support.runs import install_stand_in, playing
from tests.support.stack import ARMILLARY
from tests.support.waiting import until

SECRET = "ghp_" + "a1B2" * 9


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class Jobs:
    """Jobs of one test's own, and the runners that it starts."""

    def __init__(self, stack, folder):
        self.stack, self.ids, self.processes = stack, {}, []
        self.log, self.hold, self.repo = folder / "started.jsonl", folder / "hold", folder / "repos" / "shop"
        self.repo.mkdir(parents=True)

    def spawn(self, command, env):
        self.processes.append(subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL))
        return self.processes[-1]

    def runner(self, host):
        env = host.env | {"ARMILLARY_TOKEN": "x", "KEPT": "yes"}
        return self.spawn([host.python, host.state / "companion.pyz", "runner", "run"], env)

    def enable(self, host, *options):
        install_stand_in(host.home / "bin", host.python, ["claude", "codex", "gemini"])
        return host.run("runner", "enable", "--folder", str(self.repo.parent), *options)

    def start(self, host, recording="claude/full", script=None, **fields):
        prompt, self.session = playing(recording, log=self.log, **(script or {}))
        job = {"id": f"job-{secrets.token_hex(4)}", "name": "Job", "schedule": "0 0 1 1 *", "cwd": "shop"} | fields
        self.stack.post("/api/crons", job | {"prompt": prompt, "host": host and host.name})
        self.ids[job["id"]] = self.stack.post(f"/api/crons/{job['id']}/run?wait=false")["record"]["id"]
        return job["id"]

    def run(self, job):
        return self.stack.get(f"/api/crons/{job}/runs/{self.ids[job]}")

    def ended(self, job):
        return until(lambda: (run := self.run(job))["status"] and run, 60)

    def held(self, host, **fields):
        """A run that has printed all but its result, and has started two commands."""
        job = self.start(host, script={"hold": self.hold, "children": True}, **fields)
        until(lambda: "discount." in self.run(job)["outputTail"], 60)
        return job

    def started(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def survivors(self):
        return [pid for seen in self.started() for pid in seen["pids"] if is_alive(pid)]

    def close(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(60)
        for job in self.ids:
            self.stack.http.delete(f"/api/crons/{job}")


@pytest.fixture
def jobs(stack, tmp_path):
    made = Jobs(stack, tmp_path)
    yield made
    made.close()


def test_a_job_runs_on_its_host_under_that_hosts_terms_and_is_one_session_with_its_cost(host, jobs):
    assert "is off" in host.run("runner", "run")
    terms = ["--agent=claude", "--agent=codex=gpt-5", "--agent=gemini", "--mode=edit", "--budget-usd=0.5"]
    assert "no spending cap" in jobs.enable(host, *terms, "--allow-tool", "Bash(git log:*)")
    runner = jobs.runner(host)
    run = jobs.ended(jobs.start(host, script={"stderr": f"warning: {SECRET}", "children": True}))
    assert (run["state"], run["exitCode"], run["sessionId"]) == ("ok", 0, jobs.session)
    assert {"warning: [redacted]", "→ Write /home/dev/shop/discount.py"} <= set(run["outputTail"].splitlines())
    (seen,) = jobs.started()
    assert seen["argv"][4:] == [
        "--permission-mode",
        "acceptEdits",
        "--max-budget-usd",
        "0.5",
        "--allowedTools",
        "Bash(git log:*)",
    ]
    assert (seen["cwd"], seen["env"]["KEPT"]) == (str(jobs.repo.resolve()), "yes")
    assert not [name for name in seen["env"] if name.startswith("ARMILLARY_")]
    assert (jobs.survivors(), psutil.Process(runner.pid).children()) == ([], [])
    assert list(host.sessions()) == [jobs.session]
    assert run["costUsd"] == host.stack.get(f"/api/sessions/{jobs.session}")["costUsd"] > 0
    assert host.stack.get(f"/api/flows/{jobs.session}")
    assert "The runner is running" in host.run("runner", "status")
    assert "already running" in host.run("runner", "run", status=1)

    codex = jobs.ended(jobs.start(host, "codex/full", agent="codex"))
    assert (codex["state"], codex["costUsd"] > 0, "no spending cap" in codex["outputTail"]) == ("ok", True, True)
    gemini = jobs.ended(jobs.start(host, "gemini/permissions", agent="gemini-cli"))
    assert (gemini["state"], gemini["exitCode"], host.sessions()[jobs.session]["state"]) == ("failed", 0, "failed")
    assert len(host.sessions()) == 3

    # A hook within a run, on a host that takes approvals for its own sessions.
    host.run("config", "--approvals", "on")
    host.env = seen["env"]
    host.fire(permission(host.name))
    assert [each for each in host.stack.get("/api/approvals")["approvals"] if each["host"] == host.name] == []


def test_a_host_refuses_a_folder_or_an_agent_that_it_has_not_allowed(host, jobs):
    jobs.enable(host)
    jobs.runner(host)
    (jobs.repo / "way-out").symlink_to(host.home)
    asked = [{"cwd": "/"}, {"cwd": "shop/../.."}, {"cwd": "shop/way-out"}, {"agent": "codex"}]
    for run in map(jobs.ended, [jobs.start(host, **fields) for fields in asked]):
        assert (run["state"], run["reason"].startswith("This host does not allow")) == ("failed", True)
    assert jobs.started() == []


def test_a_cancel_a_time_limit_and_a_stop_each_end_all_that_the_run_started(host, jobs):
    jobs.enable(host)
    runner = jobs.runner(host)
    job = jobs.held(host)
    assert (len(jobs.survivors()), host.sessions()[jobs.session]["state"]) == (3, "running")
    host.stack.post(f"/api/crons/{job}/cancel")
    assert (jobs.ended(job)["state"], jobs.survivors()) == ("cancelled", [])

    late = jobs.ended(jobs.start(host, script={"hold": jobs.hold, "children": True}, timeoutMs=400))
    assert (late["state"], late["reason"], jobs.survivors()) == ("timed-out", "It reached its time limit of 0.4 s.", [])

    job = jobs.held(host)
    assert "The runner is off." in host.run("runner", "disable")
    assert (runner.wait(60), jobs.survivors()) == (0, [])
    assert jobs.ended(job)["reason"] == "The runner was disabled during the run."
    assert host.name not in json.dumps(host.stack.get("/api/crons/runners"))


def test_a_run_ends_when_its_runner_is_killed_and_is_lost_and_not_repeated(host, jobs):
    jobs.enable(host)
    runner = jobs.runner(host)
    job = jobs.held(host)
    assert len(jobs.survivors()) == 3
    runner.kill()
    runner.wait()
    until(lambda: not jobs.survivors(), 60)
    jobs.runner(host)
    assert (jobs.ended(job)["state"], jobs.survivors()) == ("lost", [])
    assert jobs.ended(jobs.start(host))["state"] == "ok"
    assert (len(host.stack.get(f"/api/crons/{job}/runs")["runs"]), len(jobs.started())) == (1, 2)


def test_neither_a_lost_reply_nor_an_outage_and_a_reboot_loses_or_repeats_a_run(remote, network, jobs):
    jobs.enable(remote)
    network.loses_replies = True
    job = jobs.start(remote, script={"hold": jobs.hold, "stderr": SECRET})
    runner = jobs.runner(remote)
    until(lambda: sum(b'"ticket"' in body for body in network.seen) > 1)
    assert (jobs.run(job)["state"], jobs.started()) == ("running", [])
    network.loses_replies = False
    until(jobs.started, 60)

    network.interfere = lambda _body: (503, b"")
    jobs.hold.touch()
    (ending,) = until(lambda: list(remote.state.glob("runs/*/ending.json")))
    runner.kill()
    runner.wait()
    assert SECRET not in ending.with_name("journal").read_text()
    assert "Results waiting to be sent: 1" in remote.run("runner", "status", status=1)
    network.interfere = lambda _body: None
    jobs.runner(remote)
    run = jobs.ended(job)
    assert (run["state"], run["outputTail"].count("I will look at the cart."), len(jobs.started())) == ("ok", 1, 1)
    until(lambda: not ending.exists())


def test_an_updated_runner_finishes_its_run_before_it_restarts(host, jobs):
    jobs.enable(host)
    with zipfile.ZipFile(host.state / "companion.pyz", "a") as archive:
        archive.writestr("older", "")
    runner = psutil.Process(jobs.runner(host).pid)
    job = jobs.held(host)
    assert "once no run is under way" in host.run("update")
    jobs.hold.touch()
    assert jobs.ended(job)["state"] == "ok"
    until(lambda: "-I" in runner.cmdline())
    assert jobs.ended(jobs.start(host))["state"] == "ok"


def test_a_job_with_no_host_goes_to_the_servers_runner_which_leaves_the_home_folder_alone(stack, jobs, tmp_path):
    home = tmp_path / "home"
    install_stand_in(tmp_path / "bin", sys.executable)
    home.mkdir()
    env = DataFolder(stack.data).running_stack() | {"HOME": str(home), "PATH": str(tmp_path / "bin")}
    prepare = [*ARMILLARY, "prepare-runner", tmp_path / "runner", "--url", stack.url]
    runner = jobs.spawn([*prepare, "--run"], env | {"ARMILLARY_RUNNER_FOLDER": str(jobs.repo.parent)})
    (own,) = until(lambda: [each for each in stack.get("/api/crons/runners")["runners"] if each["isServers"]], 60)
    try:
        assert jobs.ended(jobs.start(None))["state"] == "ok"
        assert not [name for name in psutil.Process(runner.pid).environ() if name.startswith("ARMILLARY_")]
        assert list(home.iterdir()) == []
    finally:
        stack.http.delete(f"/api/hosts/{own['hostId']}")
