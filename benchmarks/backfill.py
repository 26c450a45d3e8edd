"""Times `sync` over generated history, and reads its peak memory: `python -m benchmarks.backfill [MEGABYTES]`.

The history repeats the turn of a recorded Claude Code session under new ids. As recorded, its calls print almost
nothing, which is the most steps that a megabyte can hold. With output, each prints 3 KB of this project's code.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path

from tests.support.host import Host
from tests.support.stack import Stack
from tests.support.transcripts import TRANSCRIPTS

SESSION = "45807003-2837-444f-af82-a3cf5170e3a4"
OUTPUT_TOKENS_A_TURN = 455
SESSION_BYTES = 1_000_000
_ID = re.compile(r'(?<=msg_)\w{8}|(?<=toolu_)\w{8}|(?:(?<=[uU]uid":")|(?<=romptId":"))\w{8}')
_NUMBERS = count()


def turns(*, with_output: bool) -> Iterator[str]:
    lines = (TRANSCRIPTS / "claude/permissions" / f"{SESSION}.jsonl").read_text().splitlines()
    rows = [row for row in map(json.loads, lines) if row["type"] != "cost-state"]
    code = "".join(path.read_text() for path in sorted((Path(__file__).parent.parent / "services").rglob("*.py")))
    outputs = cycle(code[start : start + 3_000] for start in range(0, len(code), 3_000))
    for number in _NUMBERS:
        for row in rows:
            if with_output and "toolUseResult" in row:
                row["message"]["content"][0]["content"] = output = next(outputs)
                row["toolUseResult"] = {"stdout": output}
        text = "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
        yield _ID.sub(rf"\g<0>{number}", text)


def write_history(host: Host, sizes: list[int], *, with_output: bool) -> tuple[int, dict[str, int]]:
    """Its size, and how many turns each session has."""
    folder, source, made = host.home / ".claude/projects/shop", turns(with_output=with_output), dict[str, int]()
    folder.mkdir(parents=True)
    for number, size in enumerate(sizes):
        name = f"{host.name}-{number}"
        with (folder / f"{name}.jsonl").open("wb") as file:
            while file.tell() < size:
                file.write(next(source).replace(SESSION, name).encode())
                made[name] = made.get(name, 0) + 1
    return sum(path.stat().st_size for path in folder.iterdir()), made


def processes(*words: str) -> list[Path]:
    """Of this benchmark's own descendants, on Linux."""
    found, parents = [], [Path("/proc", str(os.getpid()))]
    while parents:
        try:
            process = parents.pop()
            parents += [
                Path("/proc", pid) for each in process.glob("task/*/children") for pid in each.read_text().split()
            ]
            if set(words) <= set((process / "cmdline").read_text().split("\0")):
                found.append(process)
        except OSError:
            continue
    return found


def watch_memory(peaks: dict[str, int], done: threading.Event) -> None:
    while not done.wait(0.5):
        for name in peaks:
            for process in processes(name):
                with suppress(OSError):
                    peaks[name] = max(peaks[name], int((process / "statm").read_text().split()[1]) * 4096)


def server_seconds() -> float:
    """Of ingest and Postgres. The processor's time is the figure to trust on a busy machine."""
    ticks = 0
    for process in processes():
        with suppress(OSError):
            name, _, rest = (process / "stat").read_text().rpartition(")")
            if "postgres" in name or "ingest" in (process / "cmdline").read_text():
                ticks += sum(map(int, rest.split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def measure(stack: Stack, home: Path, label: str, sizes: list[int], *, with_output: bool) -> None:
    with Host(stack, home) as host:
        size, made = write_history(host, sizes, with_output=with_output)
        peaks, done = {"sync": 0, "ingest": 0}, threading.Event()
        threading.Thread(target=watch_memory, args=(peaks, done), daemon=True).start()
        began, server, own = time.perf_counter(), server_seconds(), sum(os.times()[2:4])
        subprocess.run(
            [sys.executable, host.state / "companion.pyz", "sync"], env=host.env, check=True, capture_output=True
        )
        took, server, own = time.perf_counter() - began, server_seconds() - server, sum(os.times()[2:4]) - own
        done.set()
    for name, turns_made in made.items():
        assert stack.get(f"/api/sessions/{name}")["usage"]["output"] == turns_made * OUTPUT_TOKENS_A_TURN, name
    shutil.rmtree(home)
    print(
        f"{label:28} {size / 1e6:4.0f} MB at {size / 1e6 / took:4.1f} MB/s; processor {own:.1f} s on the host, "
        f"{server:.1f} s on the server; peak {peaks['sync'] / 1e6:.0f} MB and {peaks['ingest'] / 1e6:.0f} MB"
    )


def main() -> None:
    megabytes = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    sessions = [SESSION_BYTES] * max(1, min(megabytes, 100))
    with tempfile.TemporaryDirectory(prefix="armillary-benchmark-") as folder, Stack(Path(folder)) as stack:
        measure(stack, Path(folder, "many"), "1 MB sessions, with output", sessions, with_output=True)
        measure(stack, Path(folder, "dense"), "1 MB sessions, as recorded", sessions, with_output=False)
        measure(stack, Path(folder, "one"), "one file, with output", [megabytes * 1_000_000], with_output=True)


if __name__ == "__main__":
    main()
