"""Walks a script as a shell would, keeping track of what is certain, what is possible and what is unknown."""

import re

from armillary.domain.shell import syntax
from armillary.domain.shell.assignments import DECLARERS, assign, declare, is_assignment
from armillary.domain.shell.expansion import Expander
from armillary.domain.shell.findings import Command, Findings
from armillary.domain.shell.invocation import Invocation, Result
from armillary.domain.shell.loops import run_for, run_while
from armillary.domain.shell.parsing import MAX_SCRIPT, parse
from armillary.domain.shell.paths import GLOB, UNKNOWN, is_literal
from armillary.domain.shell.scope import Scope
from armillary.domain.shell.syntax import Node, Redirect, UnreadableError
from armillary.domain.shell.verbs import find_verb
from armillary.domain.shell.verbs.builtins import BUILTINS

MAX_DEPTH = 64
_LEAVES = ("exit", "return", "break", "continue")


class Interpreter:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.depth = 0
        self.current: object = None
        self.locals: list[set[str]] = []

    def script(self, text: str, scope: Scope, stdin: str = UNKNOWN) -> Result:
        self.findings.spend(1 + min(len(text), MAX_SCRIPT) // 8)
        try:
            if text.strip() == UNKNOWN:
                raise UnreadableError("not known")
            tree = parse(text)
        except UnreadableError:
            return self.give_up(scope)
        return self.run(tree, scope, stdin)

    def give_up(self, scope: Scope) -> Result:
        self.findings.unread += 1
        scope.cwd, scope.variables = None, {}
        return Result()

    def not_understood(self, name: str) -> None:
        self.findings.commands[self.current] = Command(name[:80].replace(UNKNOWN, "?").replace(GLOB, ""), False)

    def program(self, argv: list[str], scope: Scope, stdin: str = UNKNOWN) -> Result:
        self.findings.spend(1 + len(argv) // 4)
        if not argv:
            return Result()
        if self.depth > MAX_DEPTH:
            return self.give_up(scope)
        name, verb = find_verb(argv[0])
        self.depth += 1
        result = verb(Invocation(name, argv[1:], scope, stdin, self)) or Result()
        self.depth -= 1
        return Result("ok", result.output) if result.status in _LEAVES and name not in BUILTINS else result

    def expander(self, scope: Scope) -> Expander:
        return Expander(scope, lambda body, outer: self.run(body, outer.fork()).output)

    def run(self, node: Node, scope: Scope, stdin: str = UNKNOWN) -> Result:
        self.findings.spend()
        if self.depth > MAX_DEPTH:
            return self.give_up(scope)
        self.depth += 1
        result = self._run(node, scope, stdin)
        self.depth -= 1
        return result

    def _run(self, node: Node, scope: Scope, stdin: str) -> Result:
        match node:
            case syntax.Simple():
                return self._simple(node, scope, stdin)
            case syntax.Block():
                return self._chain([(";", item) for item in node.items], scope, stdin)
            case syntax.Chain():
                return self._chain(node.links, scope, stdin)
            case syntax.Pipeline():
                for stage in node.stages:
                    status, stdin = self.run(syntax.Subshell(stage), scope, stdin)
                return Result(status, stdin)
            case syntax.Subshell():
                status, output = self.run(node.body, scope.fork(), stdin)
                return Result("ok" if status in _LEAVES else status, output)
            case syntax.Not():
                status = self.run(node.body, scope, stdin).status
                return Result("false" if status == "true" else "true" if status == "false" else "maybe")
            case syntax.If():
                status = self.run(node.condition, scope).status
                if status in ("true", "false"):
                    return self.run(node.then if status == "true" else node.otherwise, scope)
                return self._one_of([node.then, node.otherwise], scope)
            case syntax.Case():
                self.expander(scope).text(node.subject)
                return self._one_of([*node.arms, syntax.Block([])], scope)
            case syntax.For():
                return run_for(node, scope, self.run, self.expander(scope))
            case syntax.While():
                return run_while(node, scope, stdin, self.run)
            case syntax.Function():
                scope.functions[node.name] = node.body
                return Result("true", "")
            case syntax.Redirected():
                stdin, diverted = self._redirect(node.redirects, scope, stdin)
                result = self.run(node.body, scope, stdin)
                return Result(result.status, "") if diverted else result

    def _one_of(self, arms: list[Node], scope: Scope, *, likely_left: bool = True) -> Result:
        """If an arm leaves, what follows may not run. In `cd a || exit` that is too unlikely to matter."""
        forks = [scope.fork(certain=False) for _ in arms]
        statuses = [self.run(arm, fork).status for arm, fork in zip(arms, forks, strict=True)]
        going_on = [fork for fork, status in zip(forks, statuses, strict=True) if status != "exit"]
        if not going_on:
            return Result("exit")
        scope.join(going_on)
        if likely_left and any(status in _LEAVES for status in statuses):
            scope.certain = False
        return Result()

    def _chain(self, links: list[tuple[str, Node]], scope: Scope, stdin: str) -> Result:
        status, outputs, at = Result("true").status, [], 0
        while at < len(links) and status not in _LEAVES:
            operator, node = links[at]
            at += 1
            if (operator, status) in (("&&", "false"), ("||", "true")):
                continue
            if operator == ";" or (operator, status) in (("&&", "ok"), ("&&", "true"), ("||", "false")):
                assumed = operator == "&&" and status == "ok"
                status, output = self.run(node, scope, stdin)
                if assumed and status in _LEAVES:
                    status, scope.certain = "maybe", False
                status = "ok" if assumed and status == "true" else status
                # A command that reads its input uses it up.
                stdin = stdin if output == "" else UNKNOWN
            else:
                end = at
                while operator == "&&" and end < len(links) and links[end][0] == "&&":
                    end += 1
                arm = syntax.Chain([("&&", node), *links[at:end]])
                self._one_of([arm, syntax.Block([])], scope, likely_left=status == "maybe")
                at, output, status = end, UNKNOWN, "maybe" if operator == "&&" else "ok"
            outputs.append(output)
        return Result(status, "".join(outputs))

    def _redirect(self, redirects: list[Redirect], scope: Scope, stdin: str) -> tuple[str, bool]:
        """The command's input, and whether its output goes elsewhere."""
        expander, diverted = self.expander(scope), False
        for redirect in redirects:
            operator, is_input = redirect.operator, redirect.descriptor in ("", "0")
            if operator.startswith("<<"):
                text = expander.text(redirect.target) + "\n" * (operator == "<<<")
                stdin = text if is_input else stdin
                continue
            fields = expander.fields([redirect.target])
            target = fields[0] if len(fields) == 1 else UNKNOWN
            if operator.startswith("<"):
                stdin = UNKNOWN if is_input else stdin
            else:
                diverted |= redirect.descriptor in ("", "1")
            if not (operator.endswith("&") and re.fullmatch(r"\d*-?", target)):
                scope.use(target, "read" if operator in ("<", "<&") else "write")
        return stdin, diverted

    def _simple(self, node: syntax.Simple, scope: Scope, stdin: str) -> Result:
        count = next((at for at, word in enumerate(node.words) if not is_assignment(word)), len(node.words))
        assignments, words, expander = node.words[:count], node.words[count:], self.expander(scope)
        declarer = syntax.bare(words[0]) if words and syntax.bare(words[0]) in DECLARERS else None
        argv = [] if declarer else expander.fields(words)
        stdin, diverted = self._redirect(node.redirects, scope, stdin)
        outer, self.current = self.current, node
        if words:
            self.findings.commands.setdefault(node, Command(declarer or "".join(argv[:1])[:80], True))
        if not argv:
            for word in assignments:
                assign(word, expander)
            if declarer:
                declare(declarer, words[1:], expander, self.locals[-1] if self.locals else set())
            result = Result("ok", UNKNOWN if node.redirects else "")
        elif isinstance(words[0][0], syntax.Arithmetic):
            result = Result("maybe", "")
        else:
            own = argv[0] in BUILTINS or argv[0] in scope.functions
            inner = scope if own else scope.fork()
            for word in assignments:
                name = assign(word, self.expander(inner.fork() if own else inner))
                inner.exported |= set() if own else {name}
            if is_literal(argv[0]) and argv[0] in scope.functions:
                result = self._call(scope.functions[argv[0]], argv[1:], scope, stdin)
            else:
                result = self.program(argv, inner, stdin)
        self.current = outer
        return Result(result.status, "") if diverted else result

    def _call(self, body: Node, arguments: list[str], scope: Scope, stdin: str) -> Result:
        before, certain = scope.fork().variables, scope.certain
        scope.variables["@"] = tuple(arguments)
        self.locals.append({"@"})
        status, output = self.run(body, scope, stdin)
        for name in self.locals.pop():
            scope.variables[name] = before.get(name, (UNKNOWN,))
        scope.certain = certain
        return Result("maybe" if status == "return" else status, output)
