"""Shells and other interpreters. A script in a file is read, but what it does when run is not visible."""

import re

from armillary.domain.shell.findings import Activity
from armillary.domain.shell.invocation import Invocation, Result, Verb
from armillary.domain.shell.paths import UNKNOWN, base_name, names_a_file
from armillary.domain.shell.python.evaluation import read_python
from armillary.domain.shell.verbs.filters import rewrite

_TEST = re.compile(r"(?:\A|[_.-])(?:run_?)?tests?(?:\Z|[_.-])")
_USES_FILES = re.compile(r"\b(?:open|unlink|rename|system|exec|File|IO|FileUtils|fopen|file_\w+_contents|fs|Deno)\b")
_NODE_CALL = re.compile(
    r"""\.(read|write|append|unlink|rm)(?:File)?(?:Sync)?\( *(?:(['"])([^'"\\\n]{1,300})\2 *[,)])?"""
)


def script_activity(script: str) -> Activity:
    name = base_name(script)
    for activity in ("deploy", "build", "install"):
        if name.startswith(activity):
            return activity
    return "test" if _TEST.search(name) else "run"


def _script_file(run: Invocation, operands: list[str]) -> None:
    run.read(operands[0])
    run.does("test" if operands[1:2] == ["test"] else script_activity(operands[0]))


def _shell(run: Invocation) -> Result | None:
    arguments = ["-o" if each == "+o" else each for each in run.arguments]
    found = run.given(arguments).split("-o= -O= --rcfile< --init-file<", in_order=True)
    scope, operands = run.scope.child(), found.operands
    if found.has("--version --help"):
        return None
    if found.has("-n"):
        run.does("check")
        run.read(*([] if found.has("-c") else operands[:1]))
    elif found.has("-c"):
        scope.variables.update({"0": tuple(operands[1:2]) or (UNKNOWN,), "@": tuple(operands[2:])})
        return Result("ok", run.shell.script("".join(operands[:1]), scope, run.stdin).output)
    elif found.has("-s") or operands[:1] in ([], ["-"]):
        scope.variables["@"] = tuple(operands if found.has("-s") else operands[1:])
        return Result("ok", run.shell.script(run.stdin, scope).output)
    else:
        _script_file(run, operands)
    return None


def _python(run: Invocation) -> None:
    found = run.split("-c= -m= -W= -X= --source= --rcfile=", in_order=True, last="-c -m")
    operands = found.operands
    if found.has("-V --version -h --help"):
        run.does("observe")
    elif (module := found.value("-m")) == "json.tool":
        files = run.given(operands).split("--indent=").operands
        run.read(*files[:1])
        run.write(*files[1:2])
    elif module is not None:
        run.shell.program([module, *operands], run.scope.child(), run.stdin)
    elif (code := found.value("-c")) is not None:
        read_python(code, ["-c", *operands], run)
    elif operands[:1] in ([], ["-"]):
        read_python(run.stdin, operands or [""], run)
    else:
        _script_file(run, operands)


def _foreign(run: Invocation, code: str) -> None:
    """A program in a language that is not read is counted if it may use files."""
    run.does("run")
    if UNKNOWN in code or _USES_FILES.search(code):
        run.scope.findings.unread += 1


def _perl(run: Invocation) -> None:
    found = run.split("-e= -E= -I= -r= -M? -m? -F? -i? -C? -x?", in_order=True)
    code, files = found.values("-e -E"), found.operands
    if not code and files[:1] not in ([], ["-"]):
        _script_file(run, files)
        files = files[1:]
    elif not (code and found.has("-n -p -a")):
        _foreign(run, "\n".join(code) or run.stdin)
    if found.has("-i"):
        rewrite(run, files, found.value("-i") or "")
    elif found.has("-n -p -a"):
        run.read(*files)


def _node(run: Invocation) -> None:
    found = run.split("-e= -p= -r= --eval= --print= --require= --import= --loader= --env-file<", in_order=True)
    code = found.value("-e -p --eval --print")
    if found.has("-v --version"):
        run.does("observe")
    elif found.has("--test"):
        run.does("test")
        run.named(found.operands, "read")
    elif code is None and found.operands[:1] not in ([], ["-"]):
        _script_file(run, found.operands)
    elif re.search(r"\bfs\b", code := code or run.stdin) and "chdir" not in code:
        run.does("run")
        for call in _NODE_CALL.finditer(code):
            if "File" in call[0] or "Sync" in call[0]:
                run.scope.use(call[3] or UNKNOWN, "read" if call[1] == "read" else "write", certain=False)
    else:
        _foreign(run, code)


def _other(run: Invocation) -> None:
    found = run.split("-e= -r= -d= -cp= -classpath= -jar< -version")
    for code in found.values("-e -r"):
        _foreign(run, code)
    run.does("test" if found.operands[:1] == ["test"] else "run")
    run.read(*[operand for operand in found.operands[:2] if names_a_file(operand) and operand.islower()][:1])
    if run.name == "java":
        run.read(*(operand for operand in found.operands[:1] if operand.endswith(".java")))


VERBS: dict[str, Verb] = {
    "bash sh zsh dash ksh ash": _shell,
    "python pypy py ipython": _python,
    "perl ruby": _perl,
    "node nodejs tsx ts-node": _node,
    "php lua luajit Rscript julia deno java osascript": _other,
}
