"""Copies, moves, links and changes of mode."""

import re

from armillary.domain.shell.invocation import Invocation, Verb
from armillary.domain.shell.options import Arguments
from armillary.domain.shell.paths import UNKNOWN, absolute

_TARGET = "-t= -S= --target-directory= --suffix="


def _ends(run: Invocation, found: Arguments) -> tuple[list[str], list[str]]:
    if folder := found.value("-t --target-directory"):
        return found.operands, run.scope.landing(found.operands, folder, into_folder=True)
    *sources, target = found.operands or [""]
    if not sources and UNKNOWN in target:
        return [target], [target]
    return sources, [target] if found.has("-T --no-target-directory") else run.scope.landing(sources, target)


def _copy(run: Invocation) -> None:
    run.does("edit")
    found = run.split(f"{_TARGET} -m= -o= -g= --mode= --owner= --group=" if run.name == "install" else _TARGET)
    if run.name == "install" and found.has("-d --directory"):
        return
    sources, targets = _ends(run, found)
    (run.write if run.name == "mv" else run.read)(*sources)
    run.write(*([UNKNOWN] if found.has("--parents") else targets))


def _link(run: Invocation) -> None:
    run.does("edit")
    found = run.split(_TARGET)
    if len(found.operands) == 1 and not found.has("-t --target-directory"):
        found.operands.append(".")
    run.write(*_ends(run, found)[1])


def _mkdir(run: Invocation) -> None:
    run.does("edit")
    for folder in run.split("-m= --mode=").operands:
        path = absolute(folder, run.scope.cwd)
        while path and path not in run.scope.folders:
            run.scope.findings.spend()
            run.scope.folders.add(path)
            path = path.rpartition("/")[0]


def _chmod(run: Invocation) -> None:
    run.does("edit")
    # A mode such as `-x` looks like an option.
    arguments = ["mode" if re.fullmatch(r"-[rwxXst]+", each) else each for each in run.arguments]
    found = run.given(arguments).split("--reference= --from=")
    files = found.operands[not found.has("--reference") :]
    if found.has("-R --recursive"):
        run.within(files, "write")
    else:
        run.write(*files)


VERBS: dict[str, Verb] = {"cp mv install": _copy, "ln": _link, "mkdir": _mkdir, "chmod chown chgrp": _chmod}
