"""What each command does to files. To add one, give it a line in `table.py`, or a function in a module here."""

import re

from armillary.domain.shell.invocation import Invocation, Verb
from armillary.domain.shell.paths import UNKNOWN, base_name, is_literal
from armillary.domain.shell.verbs import (
    archives,
    builtins,
    copying,
    filters,
    git,
    interpreters,
    machines,
    printing,
    searching,
    table,
    toolchains,
    wrappers,
)

_MODULES = (table, toolchains, archives, copying, filters, git, interpreters, machines, printing, searching, wrappers)
VERBS: dict[str, Verb] = {
    name: verb
    for entries in (*(module.VERBS for module in _MODULES), builtins.VERBS)
    for names, verb in entries.items()
    for name in names.split()
}
_VERSION = re.compile(r"(?<=[a-z+])-?\d[\d.]{0,8}\Z")
_SCRIPT = re.compile(r"\.(?:sh|bash|zsh|py|rb|pl|js|mjs|ts|php)\Z")


def _stranger(run: Invocation) -> None:
    run.shell.not_understood(run.name)
    run.does("run")
    if "/" in run.name and _SCRIPT.search(run.name):
        run.read(run.name)
        run.does(interpreters.script_activity(run.name))


def find_verb(command: str) -> tuple[str, Verb]:
    """`./test` is the project's own program, but `.venv/bin/pytest` and `$VENV/bin/python` are what they say."""
    name = base_name(command.replace("\\", "/")).removesuffix(".exe")
    installed = "/" not in command or command.startswith(("/", UNKNOWN)) or re.search(r"(?:bin|Scripts)/", command)
    if is_literal(name) and (installed or name in ("gradlew", "mvnw", "configure")):
        for known in (name, _VERSION.sub("", name)):
            if known in VERBS:
                return known, VERBS[known]
    return command, _stranger
