"""Times the installed hook, and its event's way to a browser's stream: `python -m benchmarks.hook_cost [PYTHON]`."""

import json
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.hooks import bash
from tests.support.host import Host
from tests.support.stack import Stack

HOOKS = 200
COLD_STARTS = 20


def summary(seconds: list[float]) -> str:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {median * 1e3:5.1f} ms, p95 {p95 * 1e3:5.1f} ms"


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def cost(host: Host, command: str) -> str:
    """Through a shell, as an agent runs it. Processor time is the figure to trust on a busy machine."""
    took, before = [], processor_seconds()
    for number in range(HOOKS):
        event = json.dumps(bash("PostToolUse", str(number), tool_response={"stdout": "ok\n" * 150})).encode()
        began = time.perf_counter()
        host.shell(command, event)
        took.append(time.perf_counter() - began)
        # Agents leave gaps. Without one this would time the hook against its own sender and server.
        time.sleep(0.1)
    return f"{summary(took)}; processor {(processor_seconds() - before) / HOOKS * 1e3:.1f} ms"


def hook_to_stream(stack: Stack, host: Host, *, cold: bool) -> list[float]:
    delays = []
    with stack.stream() as stream:
        for number in range(COLD_STARTS if cold else HOOKS // 2):
            if cold:
                host.stop()
            session, began = f"timed-{cold}-{number}", time.perf_counter()
            host.fire(bash("PreToolUse", "1", session))
            stream.wait("agents", lambda change, name=session: name in str(change))
            delays.append(time.perf_counter() - began)
    return delays


def main() -> None:
    python = sys.argv[1] if len(sys.argv) > 1 else sys.executable
    with (
        tempfile.TemporaryDirectory(prefix="armillary-benchmark-") as folder,
        Stack(Path(folder)) as stack,
        Host(stack, Path(folder, "laptop"), python=python) as host,
    ):
        (command,) = host.commands("PostToolUse")
        print(f"a Python that does nothing   {cost(host, command.partition(' -S ')[0] + ' -S -c pass || true')}")
        print(f"the hook                     {cost(host, command)}")
        print(f"hook to stream               {summary(hook_to_stream(stack, host, cold=False))}")
        print(f"the same, with no sender up  {summary(hook_to_stream(stack, host, cold=True))}")


if __name__ == "__main__":
    main()
