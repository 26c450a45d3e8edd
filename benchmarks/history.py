"""Times the routes that read history, at a million events: `python -m benchmarks.history [EVENTS]`."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from sqlalchemy import update

from armillary.domain.demo import fleet
from armillary.domain.hosts.models import Host
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from benchmarks.seeded_history import LONG, LONG_STEPS, NOTES, USUAL, seed_history
from tests.support.stack import Stack

TARGET_MS = 200
REPEATS = 11
DAY = 86_400_000


def routes(stack: Stack) -> dict[str, str]:
    long, trace = f"{LONG_STEPS:,} steps", f"/api/sessions/{LONG}/trace"
    have = "".join(block["digest"] for block in stack.get(trace)["blocks"][:-1])
    now, project = now_ms(), fleet.PROJECTS[0]
    return {
        "list of sessions": "/api/sessions",
        "list of flows": "/api/flows",
        "stats, 14 days": "/api/stats?timezone=Europe/Berlin",
        "stats, a year": "/api/stats?days=365&timezone=Europe/Berlin",
        "cost, all time": "/api/cost?days=0&timezone=Europe/Berlin",
        "usual flow": f"/api/flows/{USUAL}",
        f"flow, {long}": f"/api/flows/{LONG}",
        "usual trace": f"/api/sessions/{USUAL}/trace",
        f"trace, {long}": trace,
        "  only its news": f"{trace}?have={have}",
        "  40 details": f"{trace}/details?" + "&".join(f"key=c{number}" for number in range(100, 140)),
        "  plan and context": f"{trace}/summary",
        "use of all notes": "/api/use",
        "use just now": "/api/use/recent",
        "use of a note": f"/api/use/note/{NOTES[0][0]}",
        "use of a project note": f"/api/use/note/{project}",
        "project": f"/api/project?node={project}",
        "  its sessions": f"/api/project/sessions?node={project}",
        "replay, a day": f"/api/replay?from={now - 11 * DAY}&to={now - 10 * DAY}",
        "replay, 30 days": f"/api/replay?from={now - 30 * DAY}&to={now}",
    }


def report(stack: Stack, name: str, path: str) -> None:
    """The gateway's processor time says what is left of a figure when the machine is busy."""
    gateway, times = stack.child("gateway"), []
    before = sum(gateway.cpu_times()[:2])
    for _ in range(REPEATS):
        began = time.perf_counter()
        reply = stack.http.get(path).raise_for_status()
        times.append((time.perf_counter() - began) * 1e3)
    median, busy = statistics.median(times), (sum(gateway.cpu_times()[:2]) - before) * 1e3 / REPEATS
    figures = f"{median:8.0f}{max(times):8.0f}{busy:13.0f}{len(reply.content) / 1e3:8.0f}"
    print(f"{name:22}{figures}{'  over the target' if median > TARGET_MS else ''}", flush=True)


def seed(stack: Stack, *events: int) -> int:
    """Every session reads notes in its host's copy of the vault."""
    projects = {f"projects/{name}.md": f"---\ndir: {fleet.HOME}/{name}\n---" for name in fleet.PROJECTS}
    stack.set_vault(projects | {path: "A lesson." for paths in NOTES for path in paths})
    total = seed_history(stack, *events)
    with transaction() as db:
        db.execute(update(Host).values(report={"vault": [fleet.VAULT]}))
    return total


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="armillary-benchmark-") as folder, Stack(Path(folder)) as stack:
        print(f"{seed(stack, *map(int, sys.argv[1:2])):,} events")
        print(f"{'ms':22}{'median':>8}{'worst':>8}{'gateway CPU':>13}{'kB':>8}")
        for name, path in routes(stack).items():
            report(stack, name, path)


if __name__ == "__main__":
    main()
