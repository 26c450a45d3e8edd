"""Commands that run another command."""

from armillary.domain.shell.invocation import Invocation, Result, Verb
from armillary.domain.shell.paths import UNKNOWN
from armillary.domain.shell.verbs.shapes import wrapper

_SUDO = "-u= -g= -p= -C= -D= -h= -r= -t= -T= -U= --user= --group= --chdir="


def _sudo(run: Invocation) -> Result | None:
    """The command gets another user's environment, and with `-i` that user's folder."""
    found, scope = run.split(_SUDO, in_order=True), run.scope.child()
    if not found.has("-E --preserve-env"):
        scope.variables = {}
    if found.has("-i --login"):
        scope.cwd = None
    return wrapper(_SUDO, moves="-D --chdir", idle_with="-l -e")(run.given(run.arguments, scope))


def _su(run: Invocation) -> Result:
    found, scope = run.split("-c= -s= -g= -u= --command= --shell="), run.scope.child()
    scope.variables = {}
    if "-" in found.operands or found.has("-l --login"):
        scope.cwd = None
    return run.shell.script(found.value("-c --command") or run.stdin, scope)


def _env(run: Invocation) -> Result | None:
    syntax = "-u= -C= -S= --unset= --chdir="
    found, scope = run.split(syntax, in_order=True), run.scope.child()
    for name in list(scope.variables) if found.has("-i --ignore-environment") else found.values("-u --unset"):
        scope.variables.pop(name, None)
    if line := found.value("-S"):
        return run.shell.script(" ".join([line, *found.operands]), scope)
    return wrapper(syntax, moves="-C --chdir")(run.given(run.arguments, scope))


def _watch(run: Invocation) -> Result:
    found = run.split("-n= -d? --interval=", in_order=True)
    return run.shell.script(" ".join(found.operands), run.scope.child())


def _flock(run: Invocation) -> Result:
    command = run.split("-w= -E= --timeout= --wait=", in_order=True).operands[1:]
    if command[:1] in (["-c"], ["--command"]):
        return run.shell.script("".join(command[1:2]), run.scope.child(), run.stdin)
    return run.shell.program(command, run.scope.child(), run.stdin)


def _parallel(run: Invocation) -> None:
    operands = run.split("-j= -n= -N= -P= -I= -S= -a< --jobs= --colsep=", in_order=True).operands
    command = operands[: next((at for at, each in enumerate(operands) if each.startswith(":::")), None)]
    words = [UNKNOWN if "{" in word else word for word in " ".join(command).split(" ")]
    scope = run.scope.child()
    scope.certain = False
    run.shell.script(" ".join(words if UNKNOWN in words else [*words, UNKNOWN]), scope)


VERBS: dict[str, Verb] = {
    "sudo doas": _sudo,
    "su": _su,
    "env": _env,
    "watch": _watch,
    "flock": _flock,
    "parallel": _parallel,
    "timeout gtimeout": wrapper("-s= -k= --signal= --kill-after=", skip=1),
    "time": wrapper("-f= -o> --format= --output>"),
    "nice": wrapper("-n= --adjustment="),
    "ionice": wrapper("-c= -n=", idle_with="-p"),
    "stdbuf": wrapper("-i= -o= -e="),
    "taskset chrt": wrapper(skip=1, idle_with="-p"),
    "strace ltrace": wrapper("-e= -o> -s= -p= -u= -E= -P="),
    "xvfb-run": wrapper("-s= -n= -e> --server-args="),
    "caffeinate": wrapper("-t= -w="),
    "dotenv": wrapper("-e<"),
    "nohup setsid unbuffer chronic busybox valgrind cross-env noglob winpty": wrapper(),
    "sshpass": wrapper("-p= -f<"),
}
