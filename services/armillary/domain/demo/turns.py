"""What the simulated agents do. Between them, these turns show every state that the board has."""

from armillary.domain.demo.actors import Actor

_SOURCES = ("src/main.py", "src/config.py", "src/store.py", "src/schedule.py", "tests/test_store.py", "README.md")
_PATTERNS = ("datetime.now", "TODO", "retry", "def load", "timeout")


def _look_around(agent: Actor, steps: int) -> None:
    for _ in range(steps):
        if agent.random.random() < 0.35:
            agent.call("Grep", pattern=agent.random.choice(_PATTERNS))
        else:
            agent.on_file("Read", agent.random.choice(_SOURCES))


def fix_with_review(agent: Actor) -> None:
    agent.prompt("The nightly job runs twice when the clocks go back. Find out why, and fix it.")
    _look_around(agent, 2)
    reviewer = agent.spawn("reviewer", "Review how slots are computed")
    tester = agent.spawn("tester", "Reproduce the double run")
    _look_around(reviewer.actor, 3)
    explorer = reviewer.actor.spawn("Explore", "Find every use of local time")
    _look_around(explorer.actor, 5)
    reviewer.actor.collect(explorer)
    _look_around(reviewer.actor, 3)
    tester.actor.on_file("Write", "tests/test_schedule.py")
    tester.actor.call("Bash", 8, fails=True, command="pytest -q tests/test_schedule.py")
    _look_around(tester.actor, 5)
    agent.collect(reviewer, tester)
    agent.on_file("Edit", "src/schedule.py")
    agent.call("Bash", 7, command="pytest -q")
    agent.stop()
    agent.wait(8, 14)


def audit_in_background(agent: Actor) -> None:
    agent.prompt("Get this ready for a release: check the docs and the dependencies side by side.")
    writer = agent.spawn("docs-writer", "Bring the README up to date", background=True)
    auditor = agent.spawn("auditor", "Audit the dependencies", background=True)
    agent.stop()
    _look_around(writer.actor, 9)
    writer.actor.on_file("Edit", "README.md")
    auditor.actor.call("Bash", 10, command="pip list --outdated")
    _look_around(auditor.actor, 10)
    agent.collect(writer, auditor)
    agent.on_file("Edit", "CHANGELOG.md")
    agent.call("Bash", 2, asks=15, command="git push origin main --tags")
    agent.stop()
    agent.wait(6, 12)


def patch_alone(agent: Actor) -> None:
    agent.prompt("Start-up takes four seconds. Profile it and make it quicker.")
    for path in agent.random.sample(_SOURCES[:4], 3):
        agent.call("Bash", 3, command="python -X importtime -m src.main")
        agent.call("Bash", command=f"sed -n 1,120p {path}")
        agent.call("apply_patch", command=f"*** Begin Patch\n*** Update File: {path}\n*** End Patch\n")
    agent.call("Bash", 6, command="make test")
    agent.stop()
    agent.wait(15, 25)


def wait_for_permission(agent: Actor) -> None:
    agent.prompt("Update the containers, and check that the backups still run.")
    agent.call("run_shell_command", 5, asks=40, command="docker compose pull")
    agent.call("run_shell_command", 3, fails=True, command="systemctl start backup.service")
    agent.on_file("read_file", "backup.service")
    agent.on_file("replace", "backup.service")
    agent.call("run_shell_command", 4, asks=20, command="systemctl start backup.service")
    agent.stop()
    agent.wait(10, 20)


def fail_and_go_on(agent: Actor) -> None:
    agent.prompt("Add a setting for quiet hours.")
    _look_around(agent, 9)
    agent.wait(2, 4)
    agent.emit("StopFailure", error="the model is overloaded")
    agent.wait(25, 35)
    agent.prompt("Carry on.")
    agent.on_file("Edit", "src/config.py")
    agent.call("Bash", 5, command="pytest -q")
    agent.stop()
    agent.wait(40, 60)
