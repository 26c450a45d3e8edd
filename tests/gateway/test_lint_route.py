import json

import psutil

from tests.support.waiting import until


def test_the_route_pages_what_the_command_prints_and_outlives_its_worker(stack):
    stack.set_vault({"README.md": "[a](a.md)\n[b](b.md)\n[c](c.md)", "x/alone.md": ""})
    printed = stack.run("lint", "--json")
    report = json.loads(printed.stdout)
    assert printed.returncode == 1
    assert [rule["id"] for rule in report["rules"] if rule["skipped"]] == []
    assert stack.get("/api/lint") == report | {"total": 4, "nodes": ["README", "alone"]}

    (worker,) = (child for child in stack.child("gateway").children() if "lint.worker" in child.cmdline()[-1])
    worker.kill()
    until(lambda: not psutil.pid_exists(worker.pid))
    page = stack.get("/api/lint", rule="broken-link", limit=1, offset=1)
    assert (page["total"], [one["line"] for one in page["findings"]]) == (3, [2])
    assert stack.http.get("/api/lint?rule=nonsense").status_code == 400


def test_a_stack_on_another_vault_lends_no_activity(stack, tmp_path):
    printed = stack.run("lint", "--vault", tmp_path)
    assert printed.returncode == 0
    assert "Not checked: stale, unlinked-pair. The stack that is running has another vault." in printed.stdout
