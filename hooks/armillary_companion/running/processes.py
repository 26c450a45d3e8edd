"""Ends all that a run started.

Agents put their commands in process groups of their own, so the run's group is not enough. Its processes are found
by the ticket in their environment, which unlike a process id still names them after the runner has been killed.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armillary_companion.running import marks

GRACE_SECONDS = 5
_KILL_SECONDS = 2
APART: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
"""What `start_new_session` is elsewhere, on Windows."""


class _Process(NamedTuple):
    pid: int
    parent: int
    group: int
    marked: bool


def _from_proc(mark: bytes) -> Iterator[_Process]:
    for folder in Path("/proc").iterdir():
        if folder.name.isdigit():
            with suppress(OSError, ValueError):
                state, parent, group = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:3]
                marked = False
                with suppress(OSError):
                    marked = mark in (folder / "environ").read_bytes().split(b"\0")
                if state != b"Z":
                    yield _Process(int(folder.name), int(parent), int(group), marked)


def _from_ps(mark: bytes) -> Iterator[_Process]:
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        command = ["/bin/ps", "-axwwE", "-o", "pid=,ppid=,pgid=,state=,command="]
        for words in map(bytes.split, subprocess.run(command, capture_output=True, timeout=10).stdout.splitlines()):
            if len(words) > 3 and all(map(bytes.isdigit, words[:3])) and not words[3].startswith(b"Z"):
                yield _Process(int(words[0]), int(words[1]), int(words[2]), mark in words)


def _members(ticket: str, groups: set[int]) -> list[int]:
    """The marked, their groups and their descendants. `groups` grows, as a child may outlive what led to it."""
    mark, own = f"{marks.RUN}={ticket}".encode(), os.getpgrp()
    listed = _from_proc(mark) if sys.platform == "linux" else _from_ps(mark)
    others, found = [process for process in listed if process.group != own], set[int]()
    while new := [p for p in others if p.pid not in found and (p.marked or p.group in groups or p.parent in found)]:
        found.update(process.pid for process in new)
        groups.update(process.group for process in new)
    groups.intersection_update(process.group for process in others)
    return sorted(found)


def _signal(pids: list[int], number: int) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


def end_tree(pid: int) -> None:
    """On Windows."""
    subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True)


def end_run(ticket: str, leader: subprocess.Popen[bytes] | None = None) -> None:
    """Asks first, and returns once all have gone or been killed. `leader` is known only to whoever started it."""
    if sys.platform == "win32":
        if leader and leader.poll() is None:
            end_tree(leader.pid)
        return
    groups = {leader.pid} if leader else set()
    left, asked_until = _members(ticket, groups), time.monotonic() + GRACE_SECONDS
    _signal(left, signal.SIGTERM)
    while left and time.monotonic() < asked_until + _KILL_SECONDS:
        time.sleep(0.05)
        left = _members(ticket, groups)
        if time.monotonic() > asked_until:
            _signal(left, signal.SIGKILL)
    if leader and leader.poll() is None:
        with suppress(OSError):
            os.killpg(leader.pid, signal.SIGKILL)
