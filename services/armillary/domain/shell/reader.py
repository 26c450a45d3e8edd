"""The way in: a script or a command line, to the files that it uses and what it does."""

from collections.abc import Callable
from typing import get_args

from armillary.domain.shell.findings import Activity, Findings, SpentError
from armillary.domain.shell.interpreter import Interpreter
from armillary.domain.shell.paths import absolute
from armillary.domain.shell.scope import Scope

_PASSING: tuple[Activity, ...] = ("git", "web", "query", "run")


def _read(cwd: str | None, home: str | None, start: Callable[[Interpreter, Scope], object]) -> Findings:
    findings = Findings()
    scope = Scope(findings, absolute(cwd or "", None))
    if home := absolute(home or "", None):
        scope.variables["HOME"] = (home,)
    try:
        start(Interpreter(findings), scope)
    except (SpentError, RecursionError):
        findings.unread += 1
    return findings


def read_script(script: str, cwd: str | None, home: str | None = None) -> Findings:
    """Touches no disk and runs nothing. Any text is accepted, and the work is bounded."""
    return _read(cwd, home, lambda shell, scope: shell.script(script, scope))


def read_argv(argv: list[str], cwd: str | None, home: str | None = None) -> Findings:
    return _read(cwd, home, lambda shell, scope: shell.program(argv, scope))


def main_activity(findings: Findings) -> Activity:
    """Saving a program's output is not an edit, but `echo` into a file is."""
    found = set(findings.activities)
    if found.isdisjoint(_PASSING):
        for access in findings.accesses:
            found.add("edit" if access == "write" else "read")
    order: tuple[Activity, ...] = get_args(Activity)
    return next((activity for activity in order if activity in found), "other")
