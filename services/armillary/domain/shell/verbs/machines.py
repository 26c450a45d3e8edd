"""Commands that act on another machine or in a container. What they use there is filed under its name."""

import re

from armillary.domain.shell.invocation import Invocation, Result, Verb
from armillary.domain.shell.paths import GLOB, UNKNOWN, absolute, is_windows, names_a_file
from armillary.domain.shell.scope import Scope
from armillary.domain.shell.verbs.shapes import family, plain
from armillary.domain.shell.verbs.toolchains import apply_manifests

_SSH = "-b= -B= -c= -D= -e= -E= -F= -i= -I= -J= -l= -L= -m= -o= -O= -p= -Q= -R= -S= -w= -W="
_RSYNC = (
    "-e= -f= -B= -T= --rsh= --exclude= --include= --filter= --exclude-from< --include-from< --files-from< --chmod= "
    "--chown= --port= --bwlimit= --timeout= --link-dest= --backup-dir= --rsync-path= --log-file> --max-size="
)
_CONTAINER = (
    "-e= -u= -w= -v= -p= -m= -h= -l= --env= --env-file< --user= --workdir= --volume= --mount= --publish= --name= "
    "--network= --net= --entrypoint= --platform= --memory= --cpus= --gpus= --hostname= --label= --restart= --device= "
    "--add-host= --cap-add= --cap-drop= --security-opt= --tmpfs= --shm-size= --ulimit= --pull= --index= --link= "
    "--volumes-from= --pid= --ipc= --dns= --expose= --log-driver= --log-opt= --health-cmd="
)
_KUBECTL = "-n= -c= --namespace= --container= --context= --kubeconfig="
_FAR = re.compile(r"(?:[^/:@]*@)?(\[[^\]/]*\]|[^/:]+):(.*)", re.S)


def _ssh_scope(run: Invocation, destination: str) -> Scope:
    return run.scope.elsewhere(f"ssh:{destination.removeprefix('ssh://').rpartition('@')[2]}", "~")


def _ssh(run: Invocation) -> None:
    found = run.split(_SSH, in_order=True)
    if not found.operands or found.has("-N -V -G -O -W"):
        return
    run.does("run")
    scope = _ssh_scope(run, found.operands[0])
    # ssh joins its arguments into one line for the shell at the other end.
    if command := run.given(found.operands[1:]).split(_SSH, in_order=True).operands:
        run.shell.script(" ".join(command), scope, run.stdin)
    elif run.stdin != UNKNOWN:
        run.shell.script(run.stdin, scope)


def _end(run: Invocation, operand: str, kind: str) -> tuple[Scope, str]:
    is_drive = is_windows(run.scope.cwd) and is_windows(operand)
    if not is_drive and (far := _FAR.fullmatch(operand)):
        if kind == "ssh":
            return _ssh_scope(run, far[1]), far[2].replace("*", f"{GLOB}*") or "."
        return run.scope.elsewhere(f"{kind}:{far[1]}"), far[2]
    if kind == "pod" and (far := re.fullmatch(r"([\w-]+/[\w-]+):(.*)", operand)):
        return run.scope.elsewhere(f"pod:{far[1]}"), far[2]
    return run.scope, operand


def _transfer(kind: str, syntax: str) -> Verb:
    def verb(run: Invocation) -> None:
        found = run.split(syntax)
        if len(found.operands) < 2 or (run.name == "rsync" and found.has("-n --dry-run --list-only")):
            return
        *sources, (there, target) = [_end(run, operand, kind) for operand in found.operands]
        run.does("deploy" if there.machine != run.scope.machine else "edit")
        names = []
        for scope, source in sources:
            contents = scope.is_folder(source)
            scope.use(f"{source}/{GLOB}**" if contents else source, "read")
            names.append("." if contents else source)
            if found.has("--remove-source-files"):
                scope.use(f"{source}/{GLOB}**" if contents else source, "write")
        is_tree = run.name == "rsync" and found.has("-a -r --archive --recursive") and not all(map(names_a_file, names))
        for path in there.landing(names, target, into_folder=is_tree):
            there.use(path, "write")

    return verb


def _enter(run: Invocation, machine: str, folder: str | None, argv: list[str]) -> Result:
    """The command arrives as arguments: no shell reads it again."""
    run.does("run")
    scope = run.scope.elsewhere(machine)
    scope.cwd = absolute(folder or "", None)
    return Result("ok", run.shell.program(argv, scope, run.stdin).output)


def _in_container(run: Invocation) -> Result:
    found = run.split(_CONTAINER, in_order=True)
    name, *argv = found.operands or [UNKNOWN]
    program = found.values("--entrypoint")[-1:]
    # Arguments that start with an option are for the image's own entry point.
    argv = program + argv if program or not "".join(argv[:1]).startswith("-") else []
    return _enter(run, f"container:{found.value('--name') or name}", found.value("-w --workdir"), argv)


def _in_pod(run: Invocation) -> Result:
    found = run.split(_KUBECTL)
    name, *argv = found.operands or [UNKNOWN]
    return _enter(run, f"pod:{name}", None, argv)


_IN_DOCKER: dict[str, Verb] = {
    "exec run": _in_container,
    "cp": _transfer("container", ""),
    "build buildx": plain("build", "none", "-f< --file< -t= --build-arg="),
    "up down push start stop restart rm kill stack": plain("deploy"),
    "pull": plain("install"),
    "save export": plain("other", "none", "-o> --output>"),
    "load": plain("install", "none", "-i< --input<"),
}
_COMPOSE = family("-f< -p= --file< --project-name= --env-file< --profile=", plain("observe"), _IN_DOCKER)

VERBS: dict[str, Verb] = {
    "ssh": _ssh,
    "scp": _transfer("ssh", "-c= -F= -i= -J= -l= -o= -P= -S="),
    "rsync": _transfer("ssh", _RSYNC),
    "docker podman nerdctl": family(
        "-H= -c= -l= --host= --context= --config=",
        plain("observe"),
        {**_IN_DOCKER, "compose": _COMPOSE, "container": family("", plain("observe"), _IN_DOCKER)},
    ),
    "docker-compose podman-compose": _COMPOSE,
    "kubectl oc": family(
        _KUBECTL,
        plain("observe"),
        {
            "exec": _in_pod,
            "cp": _transfer("pod", _KUBECTL),
            "apply create replace delete patch rollout scale set": apply_manifests,
        },
    ),
}
