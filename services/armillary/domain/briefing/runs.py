"""The programs that a shell command ran, and which of them its exit code speaks for."""

from contextlib import suppress
from typing import NamedTuple

from armillary.domain.shell import syntax
from armillary.domain.shell.expansion import Expander
from armillary.domain.shell.findings import Activity, Findings, SpentError
from armillary.domain.shell.interpreter import Interpreter
from armillary.domain.shell.invocation import Result
from armillary.domain.shell.paths import UNKNOWN, absolute
from armillary.domain.shell.scope import Scope


class Run(NamedTuple):
    argv: list[str]
    """Without what wraps it, such as `uv run` or `python -m`."""
    cwd: str | None
    activities: set[Activity]
    decides: bool
    """Had it failed, so would the whole command. Not so before a `|`, a `;` or a `||`."""


def _unheeded(node: syntax.Node) -> list[syntax.Node]:
    """The parts whose failure does not fail the whole."""
    match node:
        case syntax.Block():
            return node.items[:-1]
        case syntax.Pipeline():
            return node.stages[:-1]
        case syntax.Chain():
            last = max((at for at, (operator, _) in enumerate(node.links) if operator == "||"), default=-1)
            return [link for _, link in node.links[: last + 1]]
        case syntax.If() | syntax.For() | syntax.While() | syntax.Case() | syntax.Not():
            return [node]
    return []


class _Watcher(Interpreter):
    def __init__(self) -> None:
        super().__init__(Findings())
        self.runs: list[Run] = []
        self._unheeded: set[syntax.Node] = set()
        self._inside = 0

    def run(self, node: syntax.Node, scope: Scope, stdin: str = UNKNOWN) -> Result:
        self._unheeded.update(_unheeded(node))
        unheeded = node in self._unheeded
        self._inside += unheeded
        result = super().run(node, scope, stdin)
        self._inside -= unheeded
        return result

    def expander(self, scope: Scope) -> Expander:
        def substitute(body: syntax.Node, outer: Scope) -> str:
            self._unheeded.add(body)
            return self.run(body, outer.fork()).output

        return Expander(scope, substitute)

    def program(self, argv: list[str], scope: Scope, stdin: str = UNKNOWN) -> Result:
        count, cwd = len(self.runs), scope.cwd
        self.findings.activities = set()
        result = super().program(argv, scope, stdin)
        if argv and len(self.runs) == count:
            self.runs.append(Run(argv, cwd, set(self.findings.activities), not self._inside))
        return result


def runs_of(command: str | list[str], cwd: str | None, home: str | None) -> list[Run]:
    """In order. Any text is accepted, and the work is bounded."""
    shell = _Watcher()
    scope = Scope(shell.findings, absolute(cwd or "", None))
    if home := absolute(home or "", None):
        scope.variables["HOME"] = (home,)
    with suppress(SpentError, RecursionError):
        if isinstance(command, list):
            shell.program(command, scope)
        else:
            # The tree does not tell a job that is left running from a subshell.
            shell.script(f"{command} :" if command.rstrip().endswith("&") else command, scope)
        return shell.runs
    return []
