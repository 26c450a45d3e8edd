"""Batches on disk: those in `outbox` wait for the server, and those in `sent` for a restore that may need them.

Gzip files joined end to end are one gzip file, so small batches travel and are kept together without repacking.
"""

from __future__ import annotations

import gzip
import os
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from armillary_companion.state import State, write_whole

VERSION = 1
MAX_EVENTS = 500
MAX_BYTES = 768 << 10
"""Unpacked. A batch is closed once it passes this."""
MAX_FOLDER_BYTES = 256 << 20
KEPT_SECONDS = 48 * 3600
_BLOCK = 4096
_NAME = re.compile(rf"([0-9a-f]+)-(\d+)-(\d+)\.v{VERSION}\.gz")


class Batch(NamedTuple):
    path: Path
    first_id: str
    events: int
    size: int

    def read(self) -> bytes | None:
        """None if the disk has damaged it."""
        body = self.path.read_bytes()
        try:
            return body if len(gzip.decompress(body)) == self.size else None
        except (OSError, EOFError, zlib.error):
            return None


def batches(folder: Path) -> list[Batch]:
    """Oldest first."""
    names = map(_NAME.fullmatch, sorted(os.listdir(folder)))  # noqa: PTH208
    return [Batch(folder / name[0], name[1], int(name[2]), int(name[3])) for name in names if name]


def put(folder: Path, first_id: str, events: int, size: int, body: bytes) -> Path:
    path = folder / f"{first_id}-{events}-{size}.v{VERSION}.gz"
    write_whole(path, body)
    return path


def grouped(found: Iterable[Batch]) -> Iterator[list[Batch]]:
    """Runs of batches that together are no larger than one."""
    group: list[Batch] = []
    events = size = 0
    for batch in found:
        if group and (events + batch.events > MAX_EVENTS or size + batch.size > MAX_BYTES):
            yield group
            group, events, size = [], 0, 0
        group.append(batch)
        events, size = events + batch.events, size + batch.size
    if group:
        yield group


def retire(state: State, batch: Batch) -> None:
    try:
        os.utime(batch.path)
        batch.path.replace(state.sent / batch.path.name)
    except OSError:
        batch.path.unlink(missing_ok=True)


def requeue(state: State) -> None:
    for batch in batches(state.sent):
        batch.path.replace(state.outbox / batch.path.name)


def forget_sent(state: State) -> None:
    for batch in batches(state.sent):
        batch.path.unlink()


def trim(folder: Path, limit: int = MAX_FOLDER_BYTES) -> int:
    """Deletes the oldest batches until the rest fit, and returns how many events they held."""
    lost = 0
    for batch in reversed(batches(folder)):
        limit -= max(batch.path.stat().st_size, _BLOCK)
        if limit < 0:
            batch.path.unlink()
            lost += batch.events
    return lost


def tidy_sent(state: State) -> None:
    """Forgets what is old, and joins each hour's small files. Call it only once the epoch is known to be current."""
    times = {batch: batch.path.stat().st_mtime for batch in batches(state.sent)}
    for batch in [batch for batch, sent in times.items() if time.time() - sent > KEPT_SECONDS]:
        batch.path.unlink()
        del times[batch]
    for _, of_one_hour in groupby(times, lambda batch: times[batch] // 3600):
        for group in grouped(of_one_hour):
            bodies = [batch.read() for batch in group] if len(group) > 1 else [None]
            if all(bodies):
                events, size = sum(batch.events for batch in group), sum(batch.size for batch in group)
                joined = put(state.sent, group[0].first_id, events, size, b"".join(filter(None, bodies)))
                latest = max(times[batch] for batch in group)
                os.utime(joined, (latest, latest))
                for batch in group:
                    batch.path.unlink()
    trim(state.sent)
