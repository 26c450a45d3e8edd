import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.host import Host
from tests.support.runs import install_stand_in, playing


@pytest.fixture(autouse=True)
def _nothing_left(stack):
    yield
    for job in ("tide-report", "tide-report-2", "tide-triage"):
        stack.http.delete(f"/api/crons/{job}")
        for run in stack.get(f"/api/crons/{job}/runs")["runs"]:
            stack.http.delete(f"/api/sessions/{run['sessionId']}")


def test_a_job_is_made_run_edited_exported_deleted_and_imported(page, stack, console):
    console.allow("400.*/api/crons/preview")
    stack.set_vault({"tides.md": "# Tides\nNeaps follow the quarter moon."})
    stack.post("/api/crons", {"name": "Tide report", "schedule": "every 1h", "prompt": "Mine.", "enabled": False})
    page.goto("/#/crons")
    page.get_by_role("link", name="New job").click()
    page.get_by_label("Name").fill("Tide report")
    page.get_by_role("radio", name="Ask the vault").check()
    page.get_by_label("Question").fill("quarter moon")
    page.get_by_label("Schedule").fill("daily@25:00")
    expect(page.get_by_role("alert")).to_have_text('The hour "25" must be 0 to 23.')
    page.get_by_label("Schedule").fill("0 9 29 2 *")
    page.get_by_label("Time zone").fill("Asia/Kathmandu")
    expect(page.get_by_role("region", name="Next runs").get_by_role("listitem").first).to_contain_text("09:00 GMT+5:45")
    page.get_by_role("button", name="Save").click()

    page.get_by_role("button", name="Run now").click()
    run = page.get_by_role("region", name="Run", exact=True)
    expect(run.get_by_role("region", name="Output")).to_contain_text("Neaps follow")
    expect(run.get_by_role("status")).to_have_text("OK")
    run.get_by_role("link", name="Session").click()
    expect(page.get_by_text("quarter moon").first).to_be_visible()

    page.get_by_role("link", name="Crons").click()
    expect(page.get_by_role("region", name="Calendar").get_by_title("Tide report: OK")).to_be_visible()
    row = page.locator('[data-job="tide-report-2"]')
    row.get_by_role("switch").click()
    expect(row).to_contain_text("Switched off")
    row.get_by_role("button", name="Edit").click()
    page.get_by_label("Name").fill("Moon report")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Moon report", exact=True)).to_be_visible()
    page.get_by_role("link", name="All jobs").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    jobs = [job for job in json.loads(Path(download.value.path()).read_text())["jobs"] if job["id"].startswith("tide-")]
    assert [(job["prompt"], job["enabled"]) for job in jobs] == [("quarter moon", False), ("Mine.", False)]

    row.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(row).to_have_count(0)
    file = {"name": "crons.json", "mimeType": "application/json", "buffer": json.dumps(jobs).encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Added 1 job and replaced 1.")).to_be_visible()
    expect(row).to_contain_text("Moon report")


@pytest.fixture
def runner(stack, tmp_path):
    with Host(stack, tmp_path / "tide-laptop") as host:
        install_stand_in(host.home / "bin", host.python)
        host.run("runner", "enable", "--folder", str(tmp_path))
        with subprocess.Popen([host.python, host.state / "companion.pyz", "runner", "run"], env=host.env) as process:
            yield host
            process.terminate()
        stack.http.delete(f"/api/hosts/{host.row()['id']}")


def test_an_agent_job_is_watched_live_cancelled_and_then_fails(page, runner, tmp_path):
    page.goto("/#/crons")
    page.get_by_role("link", name="New job").first.click()
    page.get_by_label("Name").fill("Tide triage")
    page.get_by_label("Prompt").fill(playing("claude/permissions", hold=tmp_path / "hold")[0])
    page.get_by_label("Schedule").fill("0 0 29 2 *")
    expect(page.get_by_label("Host", exact=True)).not_to_have_value("")
    page.get_by_label("Host", exact=True).select_option(runner.name)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Run now").click()
    run = page.get_by_role("region", name="Run", exact=True)
    expect(run.get_by_role("region", name="Output")).to_contain_text("touch pre-allow")
    page.get_by_role("button", name="Cancel").click()
    expect(run.get_by_role("status")).to_have_text("Cancelled")

    (tmp_path / "hold").touch()
    page.get_by_role("button", name="Run now").click()
    expect(run).to_contain_text("It was denied Bash")


def test_the_rail_holds_every_panel_and_a_short_window_moves_some_under_more(page):
    page.goto("/#/crons")
    rail = page.get_by_role("navigation", name="Panels")
    expect(rail.get_by_role("link", name="Icons")).to_be_in_viewport(ratio=1)
    expect(rail.get_by_role("button", name="More")).to_have_count(0)
    page.set_viewport_size({"width": 1280, "height": 560})
    rail.get_by_role("button", name="More").click()
    page.get_by_role("dialog").get_by_role("link", name="Icons").click()
    expect(rail.get_by_role("button", name="More")).to_have_attribute("aria-current", "true")
    expect(rail.get_by_role("button", name="Settings")).to_be_in_viewport(ratio=1)
