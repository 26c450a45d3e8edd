"""What the simulated agents do. Between them, these turns show every state that the board has."""

from armillary.domain.demo import texts
from armillary.domain.demo.actors import Actor

_SOURCES = ("src/main.py", "src/config.py", "src/store.py", "src/schedule.py", "tests/test_store.py", "README.md")
_PATTERNS = ("datetime.now", "TODO", "retry", "def load", "timeout")


def _look_around(agent: Actor, steps: int) -> None:
    for _ in range(steps):
        if agent.random.random() < 0.35:
            pattern = agent.random.choice(_PATTERNS)
            agent.call("Grep", pattern=pattern, gives=f"src/schedule.py:14: {pattern}\nsrc/store.py:31: {pattern}")
        else:
            agent.on_file("Read", agent.random.choice(_SOURCES), texts.SOURCE)


def fix_with_review(agent: Actor) -> None:
    agent.prompt("The nightly job runs twice when the clocks go back. Find out why, and fix it.")
    plan = ("Find where slots are computed", "Reproduce the double run", "Fix it, and run the tests")
    agent.plan(plan, 0)
    agent.consult()
    _look_around(agent, 2)
    reviewer = agent.spawn("reviewer", "Review how slots are computed", texts.REVIEW)
    tester = agent.spawn("tester", "Reproduce the double run", "`test_runs_once` fails: it counts two runs.")
    _look_around(reviewer.actor, 3)
    explorer = reviewer.actor.spawn("Explore", "Find every use of local time", "Only `next_slot` uses it.")
    _look_around(explorer.actor, 5)
    reviewer.actor.collect(explorer)
    _look_around(reviewer.actor, 3)
    tester.actor.edit("Write", "tests/test_schedule.py", texts.NEW_TEST)
    tester.actor.call("Bash", 8, fails=True, command="pytest -q tests/test_schedule.py", gives=texts.FAILED)
    _look_around(tester.actor, 5)
    agent.collect(reviewer, tester)
    agent.plan(plan, 2)
    agent.edit("Edit", "src/schedule.py", texts.FIX)
    agent.call("Bash", 7, command="pytest -q", gives=texts.PASSED)
    agent.plan(plan, 3)
    agent.consult(amends=True)
    agent.stop(texts.FIXED)
    agent.wait(8, 14)


def audit_in_background(agent: Actor) -> None:
    agent.prompt("Get this ready for a release: check the docs and the dependencies side by side.")
    agent.consult()
    writer = agent.spawn(
        "docs-writer", "Bring the README up to date", "The install line was stale. I mended it.", background=True
    )
    auditor = agent.spawn(
        "auditor", "Audit the dependencies", "One package is behind, with no known fault.", background=True
    )
    agent.stop("Both checks are under way. I will go on when they report.")
    _look_around(writer.actor, 9)
    writer.actor.edit("Edit", "README.md", " ## Install\n-    python setup.py install\n+    pip install .")
    auditor.actor.call(
        "Bash", 10, command="pip list --outdated", gives="Package  Version  Latest\nhttpx    0.27.0   0.28.1"
    )
    _look_around(auditor.actor, 10)
    agent.collect(writer, auditor)
    agent.edit("Edit", "CHANGELOG.md", "-## Unreleased\n+## 1.4.0\n - Export to CSV.")
    agent.call("Bash", 2, asks=15, command="git push origin main --tags", gives=" * [new tag]  v1.4.0 -> v1.4.0")
    agent.stop("**1.4.0** is tagged and pushed. The README is current, and no dependency has a known fault.")
    agent.wait(6, 12)


def patch_alone(agent: Actor) -> None:
    agent.prompt("Start-up takes four seconds. Profile it and make it quicker.")
    agent.consult()
    paths = agent.random.sample(_SOURCES[:4], 3)
    for done, path in enumerate(paths):
        agent.plan([*(f"Defer the imports of {each}" for each in paths), "Run the tests"], done)
        agent.call("Bash", 3, command="python -X importtime -m src.main", gives="import time: 1204113 | pandas")
        agent.call("Bash", command=f"sed -n 1,120p {path}", gives=texts.SOURCE)
        agent.call("apply_patch", command=f"*** Begin Patch\n*** Update File: {path}\n{texts.LAZY}\n*** End Patch\n")
    agent.call("Bash", 6, command="make test", gives=texts.PASSED)
    agent.stop("Start-up now takes 0.4 s. Three modules imported `pandas` at the top, and only reports need it.")
    agent.wait(15, 25)


def wait_for_permission(agent: Actor) -> None:
    agent.prompt("Update the containers, and check that the backups still run.")
    agent.consult()
    agent.call("run_shell_command", 5, asks=40, command="docker compose pull", gives="db Pulled\nproxy Pulled")
    agent.call("run_shell_command", 3, fails=True, command="systemctl start backup.service", gives=texts.NO_UNIT)
    agent.on_file("read_file", "backup.service", "[Service]\nExecStart=/usr/bin/docker-compose run backup")
    agent.edit("replace", "backup.service", texts.UNIT)
    agent.call("run_shell_command", 4, asks=20, command="systemctl start backup.service")
    agent.stop("The containers are current. The backup still called `docker-compose`, which is gone. It runs again.")
    agent.wait(10, 20)


def fail_and_go_on(agent: Actor) -> None:
    agent.prompt("Add a setting for quiet hours.")
    agent.consult()
    _look_around(agent, 9)
    agent.wait(2, 4)
    agent.emit("StopFailure", error="the model is overloaded")
    agent.wait(25, 35)
    agent.prompt("Carry on.")
    agent.edit("Edit", "src/config.py", " class Settings:\n+    quiet_hours: tuple[int, int] = (22, 7)")
    agent.call("Bash", 5, command="pytest -q", gives=texts.PASSED)
    agent.stop("Added `quiet_hours`, from 22:00 to 07:00 by default.")
    agent.wait(40, 60)
