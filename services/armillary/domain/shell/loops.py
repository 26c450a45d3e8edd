"""Loops over known values are unrolled. Any other is read once, with whatever it changes unknown."""

import re
from collections.abc import Callable
from dataclasses import replace

from armillary.domain.shell.braces import MAX_ITEMS
from armillary.domain.shell.expansion import Expander
from armillary.domain.shell.findings import Findings
from armillary.domain.shell.invocation import Result
from armillary.domain.shell.paths import UNKNOWN, is_literal
from armillary.domain.shell.scope import Scope
from armillary.domain.shell.syntax import Arithmetic, Block, For, Node, Simple, While, bare

Run = Callable[[Node, Scope, str], Result]
_COUNTING = re.compile(r"(\w{1,40})=(\d{1,6});\1<(=?)(\d{1,6});(?:\1\+\+|\+\+\1|\1\+=1)", re.A)


def _unroll(name: str, values: list[str], body: Node, scope: Scope, run: Run) -> Result:
    certain, outputs = scope.certain, []
    for value in values:
        scope.variables[name] = (value,)
        if is_literal(value):
            status, output = run(body, scope, UNKNOWN)
        else:
            status, output = _any_times(body, scope, run)
        outputs.append(output)
        if status in ("exit", "return"):
            return Result(status)
        if status == "break":
            break
    if certain and not scope.certain:
        # It may have been left early.
        scope.variables.pop(name, None)
    scope.certain = certain
    return Result("ok", "".join(outputs))


def _any_times(body: Node, scope: Scope, run: Run) -> Result:
    """A trial pass, whose uses are dropped, shows what one turn changes for the next."""
    findings = scope.findings
    kept: Findings = replace(findings, uses=dict(findings.uses))
    findings.spend(len(kept.uses) // 32)
    for last in (False, True):
        turn = scope.fork(certain=False)
        run(body, turn, UNKNOWN)
        before = scope.cwd, len(scope.variables)
        scope.join([scope, turn])
        if last or before == (scope.cwd, len(scope.variables)):
            break
        findings.uses, findings.unnamed, findings.unread = kept.uses, kept.unnamed, kept.unread
    return Result()


def run_for(node: For, scope: Scope, run: Run, expander: Expander) -> Result:
    head = node.name[0]
    if not isinstance(head, Arithmetic):
        values = list(scope.value("@")) if node.values is None else expander.fields(node.values)
        return _unroll(bare(node.name), values if len(values) <= MAX_ITEMS else [UNKNOWN], node.body, scope, run)
    if counting := _COUNTING.fullmatch(expander.text(head.expression).replace(" ", "")):
        numbers = range(int(counting[2]), int(counting[4]) + len(counting[3]))
        if len(numbers) <= MAX_ITEMS:
            result = _unroll(counting[1], [str(number) for number in numbers], node.body, scope, run)
            scope.variables.pop(counting[1], None)
            return result
    expander.text(node.name)
    return _any_times(node.body, scope, run)


def run_while(node: While, scope: Scope, stdin: str, run: Run) -> Result:
    words = [bare(word) for word in node.condition.words] if isinstance(node.condition, Simple) else []
    match [word for word in words if word not in ("IFS=", "-r")]:
        case ["read", name] if name and is_literal(stdin) and stdin.count("\n") <= MAX_ITEMS:
            lines = [line if "IFS=" in words else line.strip() for line in stdin.split("\n")[:-1]]
            result = _unroll(name, lines, node.body, scope, run)
            scope.variables.pop(name, None)
            return result
    run(node.condition, scope, UNKNOWN)
    return _any_times(Block([node.body, node.condition]), scope, run)
