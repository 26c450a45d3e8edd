"""How much of a corpus the shell reader understands: `python -m benchmarks.shell_coverage CORPUS.jsonl.gz`.

Each row has `command`, and may have `cwd` and `author`. Commands are read, never run. A corpus has no labels, so
this measures coverage and not correctness.
"""

import gzip
import json
import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from armillary.domain.shell.findings import Findings
from armillary.domain.shell.parsing import parse
from armillary.domain.shell.reader import read_script
from armillary.domain.shell.syntax import UnreadableError


def parses(command: str) -> bool:
    try:
        parse(command)
    except UnreadableError:
        return False
    return True


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.2%})"


def report(title: str, rows: list[tuple[bool, Findings, float]]) -> None:
    commands = [command for _, findings, _ in rows for command in findings.commands.values()]
    strangers = Counter(command.name for command in commands if not command.understood)
    whole = sum(not (found.unread or found.unnamed or found.unknown_commands) for _, found, _ in rows)
    times = sorted(seconds * 1000 for _, _, seconds in rows)
    print(title)
    print(f"  parsed: {share(sum(parsed for parsed, _, _ in rows), len(rows))}")
    print(f"  simple commands understood: {share(len(commands) - strangers.total(), len(commands))}")
    print(f"  scripts with nothing undetermined: {share(whole, len(rows))}")
    print(f"  uses named: {sum(len(found.uses) for _, found, _ in rows):,}", end="")
    print(f", unnamed: {sum(found.unnamed for _, found, _ in rows):,}", end="")
    print(f", scripts unread, nested ones included: {sum(found.unread for _, found, _ in rows):,}")
    print(f"  processor ms: median {statistics.median(times):.2f}, longest {times[-1]:.1f}")
    print(f"  most often unknown: {', '.join(f'{name!a} {count}' for name, count in strangers.most_common(12))}")


def main(corpus: Path) -> None:
    groups: defaultdict[str, list[tuple[bool, Findings, float]]] = defaultdict(list)
    with gzip.open(corpus, "rt") as lines:
        for row in map(json.loads, lines):
            started = time.process_time()
            findings = read_script(row["command"], row.get("cwd") or "/home/dev/shop", "/home/dev")
            seconds = time.process_time() - started
            measured = parses(row["command"]), findings, seconds
            groups["all"].append(measured)
            groups[row.get("author", "unknown")].append(measured)
    for title, rows in groups.items():
        report(title, rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
