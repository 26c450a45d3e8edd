"""The `runner` profile, with a stand-in in Claude Code's place."""

import json
import os

import pytest

from tests.compose.project import SERVERS
from tests.support.runs import install_stand_in, playing
from tests.support.waiting import until


@pytest.fixture
def with_runner(project, image, tmp_path):
    project.env["COMPOSE_PROFILES"] = "runner"
    if "COMPOSE_TEST_IMAGE" not in os.environ:
        project.compose("build", "runner")
    elif project.docker("image", "inspect", f"{image}-runner", check=False).returncode:
        pytest.skip(f"Build the Dockerfile's target `runner` as {image}-runner first.")
    install_stand_in(tmp_path / "bin", "/opt/armillary/bin/python")
    override = {"services": {"runner": {"volumes": [f"{tmp_path}/bin/claude:/usr/local/bin/claude:ro"]}}}
    (tmp_path / "stand-in.yml").write_text(json.dumps(override))
    project.configure(uid=4242, gid=4242, runner_budget_usd=0.25)
    up = ["up", "--no-build", "--detach"]
    project.compose("--file", tmp_path / "stand-in.yml", *up)
    until(project.healthy, 240)
    until(lambda: any(runner["online"] for runner in project.get("/api/crons/runners")["runners"]), 120)
    return project


def test_a_job_with_no_host_runs_in_a_container_that_has_no_secret_and_no_way_to_the_servers(with_runner):
    project, (prompt, session) = with_runner, playing("claude/full", log="/jobs/started.json")
    project.post("/api/crons", {"id": "job", "name": "Job", "schedule": "0 0 1 1 *", "prompt": prompt})
    run = project.post("/api/crons/job/run")["record"]
    assert (run["state"], run["sessionId"], run["costUsd"] > 0) == ("ok", session, True), project.logs("runner")
    seen = json.loads(project.execute("runner", "cat", "/jobs/started.json").stdout)
    assert (seen["cwd"], seen["argv"][-1]) == ("/jobs", "0.25")

    container = project.container("runner")
    assert {mount["Destination"] for mount in container["Mounts"]} <= {
        "/runner",
        "/jobs",
        "/usr/local/bin/claude",
        "/tmp",
    }
    assert "ARMILLARY_" not in json.dumps([container["Config"]["Env"], seen["env"]])
    networks = container["NetworkSettings"]["Networks"].keys()
    for server in SERVERS:
        assert not networks & project.container(server)["NetworkSettings"]["Networks"].keys()
    assert [each["Internal"] for each in json.loads(project.docker("network", "inspect", *networks).stdout)] == [False]
    assert project.execute("runner", "git", "--version").stdout.startswith("git version")

    project.compose("restart", "runner-setup", "runner")
    assert project.post("/api/crons/job/run")["record"]["state"] == "ok"
    assert [host["name"] for host in project.get("/api/hosts")["hosts"]] == ["server"]
