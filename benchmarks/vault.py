"""Times the indexer in a real stack: `python -m benchmarks.vault [NOTES ...]`."""

import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.generated_vault import generate_vault, note_path
from tests.support.stack import Stack
from tests.support.waiting import until

SAVES = 15
PAUSE_SECONDS = 0.4
"""Longer than the gateway coalesces for, so that each save is timed alone."""
IDLE_SECONDS = 60
"""Takes in one timed rescan."""


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def first_pass_seconds(stack: Stack) -> float:
    """As the indexer logged it."""
    return float(re.findall(r"the index matches the files.*seconds=([\d.]+)", stack.log.read_text())[-1])


def start_until_graph(stack: Stack, notes: int) -> None:
    stack.launch()
    until(lambda: stack.get("/api/status")["index"]["notes"] == notes, 300)


def save_to_event(stack: Stack, paths: list[str]) -> list[float]:
    delays: list[float] = []
    with stack.stream() as stream:
        for path in paths:
            time.sleep(PAUSE_SECONDS)
            began = time.perf_counter()
            with (stack.vault / path).open("a") as note:
                note.write(f"\n[[note-0]] [[unwritten-{len(delays)}]]\n")
            stream.wait("vault", lambda change, path=path: path in change["files"])
            delays.append(time.perf_counter() - began)
    return delays


def measure(root: Path, notes: int) -> dict[str, str]:
    stack, figures = Stack(root), {}
    generate_vault(stack.vault, notes)
    try:
        to_graph = seconds(lambda: start_until_graph(stack, notes))
        figures["first start to a whole graph"] = f"{to_graph:.1f} s"
        figures["and on to search"] = f"{to_graph + seconds(stack.wait_until_idle):.1f} s"
        figures["the indexer's first pass"] = f"{first_pass_seconds(stack):.1f} s"
        fetches = [seconds(lambda: stack.http.get("/api/graph").raise_for_status()) for _ in range(5)]
        figures["GET /api/graph, median"] = f"{statistics.median(fetches) * 1e3:.0f} ms"
        for name, paths in (
            ("save to event", [note_path(number % notes) for number in range(SAVES)]),
            ("new note to event", [f"ideas/unwritten-{number}.md" for number in range(SAVES)]),
        ):
            delays = save_to_event(stack, paths)
            figures[f"{name}, median and worst"] = f"{statistics.median(delays) * 1e3:.0f}, {max(delays) * 1e3:.0f} ms"
        indexer = stack.child("indexer")
        before = sum(indexer.cpu_times()[:2])
        time.sleep(IDLE_SECONDS)
        figures["indexer at rest"] = f"{(sum(indexer.cpu_times()[:2]) - before) / IDLE_SECONDS:.2%} of a core"
        figures["indexer memory"] = f"{indexer.memory_info().rss >> 20} MiB"
        stack.stop()
        figures["restart to idle"] = f"{seconds(stack.start):.1f} s"
        figures["of which comparing"] = f"{first_pass_seconds(stack):.1f} s"
    finally:
        stack.stop()
    return figures


def main() -> None:
    for notes in [int(argument) for argument in sys.argv[1:]] or [100, 10_000]:
        with tempfile.TemporaryDirectory(prefix="armillary-benchmark-") as folder:
            figures = measure(Path(folder), notes)
        print(f"{notes:,} notes", *(f"  {name:<38}{value}" for name, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
