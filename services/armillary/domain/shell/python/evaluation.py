"""Follows a Python program far enough to know the names of its files. Nothing in it is run."""

import ast
import warnings
from collections.abc import Iterable

from armillary.domain.shell.invocation import Invocation, Shell
from armillary.domain.shell.parsing import MAX_SCRIPT
from armillary.domain.shell.paths import GLOB, UNKNOWN
from armillary.domain.shell.python.calls import FILE_CALLS, Call, call_function, call_method
from armillary.domain.shell.python.values import Imported, PathValue, Value, combined, path_attribute, text_of
from armillary.domain.shell.scope import Scope

_SOURCE = "<an agent's inline program>"
_MAX_CALL_DEPTH = 8
_BUILTINS = ("open", "str", "range", "sorted", "list", "tuple")
_MUTATES = ("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse")
# The parser warns of bad escapes, and would fill the log with other people's code.
warnings.filterwarnings("ignore", module=_SOURCE)


def read_python(code: str, argv: list[str], run: Invocation) -> None:
    findings = run.scope.findings
    findings.spend(min(len(code), MAX_SCRIPT) // 8)
    try:
        if code.strip() == UNKNOWN or len(code) > MAX_SCRIPT:
            raise ValueError
        # Outside a string, what the shell left unknown has to be a name for the program to parse.
        tree = ast.parse(code.replace(GLOB, "").replace(UNKNOWN, _Program.HOLE), _SOURCE)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        findings.unread += 1
        run.does("run")
        return
    writes = sum(use.access == "write" for use in findings.uses)
    program = _Program(run.scope.child(), run.shell, tuple(argv))
    program.block(tree.body)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node not in program.followed:
            findings.unnamed += getattr(node.func, "id", getattr(node.func, "attr", "")) in FILE_CALLS
    run.does("edit" if sum(use.access == "write" for use in findings.uses) > writes else "run")


class _Program:
    HOLE = "_not_known_to_the_shell_"

    def __init__(self, scope: Scope, shell: Shell, argv: tuple[str, ...]) -> None:
        self.scope, self.shell, self.argv = scope, shell, argv
        self.names: dict[str, Value] = {"__name__": "__main__", **{name: Imported(name) for name in _BUILTINS}}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.followed: set[ast.Call] = set()
        self.depth = 0

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def forget(self, nodes: Iterable[ast.AST]) -> None:
        for node in (inner for outer in nodes for inner in ast.walk(outer)):
            self.scope.findings.spend()
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.names.pop(node.id, None)

    def perhaps(self, nodes: Iterable[ast.AST]) -> None:
        """Code that may not run. What it changes is unknown afterwards."""
        self.scope.findings.spend(len(self.names) // 32)
        before, certain, cwd = dict(self.names), self.scope.certain, self.scope.cwd
        self.scope.certain = False
        for node in nodes:
            self.any(node)
        self.names = {
            name: value
            for name, value in self.names.items()
            if isinstance(value, Imported) or before.get(name) is value
        }
        self.scope.certain, self.scope.cwd = certain, cwd if cwd == self.scope.cwd else None

    def any(self, node: ast.AST) -> None:
        if isinstance(node, ast.stmt):
            self.statement(node)
        elif isinstance(node, ast.expr):
            self.value(node)
        else:
            for child in ast.iter_child_nodes(node):
                self.any(child)

    def bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Tuple) and isinstance(value, tuple) and len(value) == len(target.elts):
            for inner, item in zip(target.elts, value, strict=True):
                self.bind(inner, item)
        elif isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name):
            self.names.pop(target.value.id, None)
        else:
            self.forget([target])

    def loop(self, target: ast.expr, over: ast.expr, body: list[ast.stmt] | list[ast.AST]) -> None:
        items = self.value(over)
        inside = [node for outer in body for node in ast.walk(outer)]
        self.scope.findings.spend(len(inside) // 8)
        leaves = any(isinstance(node, ast.Break | ast.Continue) for node in inside)
        if not isinstance(items, tuple):
            self.forget([target, *body])
            return self.perhaps(body)
        for item in items:
            self.bind(target, item)
            if leaves or GLOB in text_of(item):
                self.perhaps(body)
            else:
                for node in body:
                    self.any(node)
        return self.forget([target] if leaves else [])

    def statement(self, node: ast.stmt) -> None:
        self.scope.findings.spend()
        match node:
            case ast.Import():
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    self.names[alias.asname or top] = Imported(alias.name if alias.asname else top)
            case ast.ImportFrom():
                for alias in node.names:
                    self.names[alias.asname or alias.name] = Imported(f"{node.module}.{alias.name}")
            case ast.Assign():
                value = self.value(node.value)
                for target in node.targets:
                    self.bind(target, value)
            case ast.AnnAssign(value=ast.expr() as given):
                self.bind(node.target, self.value(given))
            case ast.AugAssign():
                self.bind(node.target, self.value(ast.BinOp(node.target, node.op, node.value)))
            case ast.For():
                self.loop(node.target, node.iter, node.body)
                self.perhaps(node.orelse)
            case ast.While():
                self.forget(node.body)
                self.perhaps([node.test, *node.body, *node.orelse])
            case ast.If(test=ast.Compare(left=ast.Name("__name__"), ops=[ast.Eq()])):
                self.block(node.body)
            case ast.If():
                self.value(node.test)
                before = dict(self.names)
                self.perhaps(node.body)
                after, self.names = self.names, before
                self.perhaps(node.orelse)
                self.names = {name: value for name, value in after.items() if name in self.names or name not in before}
            case ast.With():
                for item in node.items:
                    self.value(item.context_expr)
                    self.forget([item.optional_vars] if item.optional_vars else [])
                self.block(node.body)
            case ast.Try():
                self.block(node.body)
                self.perhaps([*node.handlers, *node.orelse])
                self.block(node.finalbody)
            case ast.FunctionDef():
                self.names.pop(node.name, None)
                self.functions[node.name] = node
            case ast.Expr() | ast.Return() | ast.Assert() | ast.Raise():
                for child in ast.iter_child_nodes(node):
                    self.any(child)
            case _:
                self.forget([node])

    def value(self, node: ast.expr) -> Value:
        value = self._value(node)
        self.scope.findings.spend(1 + len(text_of(value)) // 64 + (len(value) // 8 if isinstance(value, tuple) else 0))
        return value

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=str() as text):
                return text.replace(self.HOLE, UNKNOWN)
            case ast.Constant(value=int() as number) if abs(number) < 2**31:
                return number
            case ast.Name():
                return self.names.get(node.id, UNKNOWN)
            case ast.List() | ast.Tuple():
                items = tuple(self.value(item) for item in node.elts)
                return UNKNOWN if any(isinstance(item, ast.Starred) for item in node.elts) else items
            case ast.JoinedStr():
                return "".join(text_of(self.value(piece)) for piece in node.values)
            case ast.FormattedValue(conversion=-1, format_spec=None):
                return self.value(node.value)
            case ast.BinOp():
                return combined(self.value(node.left), node.op, self.value(node.right))
            case ast.Attribute():
                return self.attribute(self.value(node.value), node.attr)
            case ast.Subscript():
                return self.item(self.value(node.value), self.value(node.slice))
            case ast.Call():
                return self.call(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() if len(node.generators) == 1:
                each = node.generators[0]
                body: ast.stmt = ast.Expr(node.elt)
                for test in each.ifs:
                    body = ast.If(test, [body], [])
                self.loop(each.target, each.iter, [body])
                self.forget([each.target])
            case ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                pass
            case ast.IfExp() | ast.BoolOp():
                self.perhaps(ast.iter_child_nodes(node))
            case ast.NamedExpr():
                self.bind(node.target, self.value(node.value))
            case _:
                for child in ast.iter_child_nodes(node):
                    self.any(child)
        return UNKNOWN

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Imported):
            return self.argv if (owner.name, name) == ("sys", "argv") else Imported(f"{owner.name}.{name}")
        return path_attribute(owner.text, name) if isinstance(owner, PathValue) else UNKNOWN

    def item(self, owner: Value, key: Value) -> Value:
        if owner == Imported("os.environ"):
            return "".join(self.scope.value(text_of(key)))
        return owner[key] if isinstance(owner, tuple) and isinstance(key, int) and key < len(owner) else UNKNOWN

    def call(self, node: ast.Call) -> Value:
        self.followed.add(node)
        function = node.func
        owner = self.value(function.value if isinstance(function, ast.Attribute) else function)
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        call = Call([self.value(argument) for argument in node.args], keywords, self.scope, self.shell)
        if isinstance(function, ast.Attribute):
            if isinstance(owner, Imported):
                return call_function(f"{owner.name}.{function.attr}", call)
            if isinstance(owner, tuple) and function.attr in _MUTATES and isinstance(function.value, ast.Name):
                self.names.pop(function.value.id, None)
            return call_method(owner, function.attr, call)
        if isinstance(owner, Imported):
            return call_function(owner.name, call)
        if isinstance(function, ast.Name) and function.id in self.functions and self.depth < _MAX_CALL_DEPTH:
            self.enter(self.functions[function.id], call)
        return UNKNOWN

    def enter(self, function: ast.FunctionDef, call: Call) -> None:
        self.scope.findings.spend(len(self.names) // 32)
        outer, self.names = self.names, dict(self.names)
        parameters = [parameter.arg for parameter in function.args.posonlyargs + function.args.args]
        defaults = [self.value(default) for default in function.args.defaults]
        self.names.update({each.arg: UNKNOWN for each in ast.walk(function.args) if isinstance(each, ast.arg)})
        self.names.update(zip(reversed(parameters), reversed(defaults), strict=False))
        self.names.update(zip(parameters, call.arguments, strict=False))
        self.names.update(call.keywords)
        self.depth += 1
        self.block(function.body)
        self.depth -= 1
        changed = {name for node in function.body if isinstance(node, ast.Global) for name in node.names}
        self.names = {name: value for name, value in outer.items() if name not in changed}
