"""Commands that change the shell itself."""

from armillary.domain.shell.invocation import Invocation, Result, Status, Verb
from armillary.domain.shell.options import split_arguments
from armillary.domain.shell.paths import UNKNOWN


def _cd(run: Invocation) -> Result:
    scope, operands = run.scope, run.split().operands
    target = operands[0] if operands else "".join(scope.value("HOME"))
    if run.name == "pushd":
        scope.pushed = (*scope.pushed[-32:], scope.cwd)
        target = UNKNOWN if not operands or target.startswith("+") else target
    scope.move("".join(scope.value("OLDPWD")) if target == "-" else target or ".")
    return Result("ok", "" if run.name == "cd" and target != "-" else UNKNOWN)


def _popd(run: Invocation) -> None:
    scope = run.scope
    scope.move(scope.pushed[-1] or UNKNOWN if scope.pushed and not run.arguments else UNKNOWN)
    scope.pushed = scope.pushed[:-1]


def _forget(run: Invocation) -> Result:
    """`read` and its like give their variables values from outside the script."""
    found = split_arguments(run.arguments, "-a= -d= -n= -N= -p= -u= -i=")
    for name in (*found.operands, *found.values("-a")):
        run.scope.variables.pop(name.partition("=")[0].rstrip("+-"), None)
    return Result("maybe")


def _unset(run: Invocation) -> Result:
    for name in run.split().operands:
        run.scope.functions.pop(name, None)
        if name == "IFS":
            run.scope.variables.pop(name, None)
        else:
            run.scope.variables[name.partition("[")[0]] = (UNKNOWN,) if "[" in name else ("",)
    return Result("ok", "")


def _set(run: Invocation) -> Result:
    arguments = run.arguments
    if "--" in arguments:
        run.scope.variables["@"] = tuple(arguments[arguments.index("--") + 1 :])
    elif arguments and not arguments[0].startswith(("-", "+")):
        run.scope.variables["@"] = tuple(arguments)
    return Result("ok", "" if arguments else UNKNOWN)


def _shift(run: Invocation) -> Result:
    count, given = "".join(run.arguments[:1]) or "1", run.scope.value("@")
    known = count.isdecimal() and len(count) < 5 and UNKNOWN not in given[: int(count)]
    run.scope.variables["@"] = given[int(count) :] if known else (UNKNOWN,)
    return Result("ok", "")


def _source(run: Invocation) -> None:
    run.read(*run.arguments[:1])


def _eval(run: Invocation) -> Result:
    text = " ".join(run.arguments)
    # `eval "$(ssh-agent)"` and its like set variables, and do not move.
    return run.shell.script(text, run.scope.fork() if text == UNKNOWN else run.scope, run.stdin)


def _command(run: Invocation) -> Result:
    found = run.split("-a=", in_order=True)
    if found.has("-v -V"):
        return Result("maybe")
    return run.shell.program(found.operands, run.scope, run.stdin)


def _trap(run: Invocation) -> None:
    if len(operands := run.split(in_order=True).operands) > 1 and operands[0] != "-":
        later = run.scope.fork(certain=False)
        run.shell.script(operands[0], later)


def _status(status: Status) -> Verb:
    return lambda _run: Result(status, "")


VERBS: dict[str, Verb] = {
    "cd pushd": _cd,
    "popd": _popd,
    "read mapfile readarray getopts let": _forget,
    "unset": _unset,
    "set": _set,
    "shift": _shift,
    "source .": _source,
    "eval": _eval,
    "command builtin exec": _command,
    "trap": _trap,
    "true :": _status("true"),
    "false": _status("false"),
    "test [ [[": _status("maybe"),
    "exit logout": _status("exit"),
    "return": _status("return"),
    "break": _status("break"),
    "continue": _status("continue"),
    "alias unalias shopt umask ulimit wait jobs fg bg disown hash type history dirs bind complete compgen help "
    "times deactivate": lambda _run: Result(),
}
BUILTINS = frozenset(name for names in VERBS for name in names.split()) | {"printf"}
