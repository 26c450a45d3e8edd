"""The few shapes that most commands have."""

from typing import Literal

from armillary.domain.shell.findings import Activity
from armillary.domain.shell.invocation import Invocation, Result, Verb

Operands = Literal["none", "read", "write", "named", "rewrite", "in-out", "unnamed"]
"""`named` reads those that are plainly files, and `rewrite` writes them. `in-out` reads one and writes the next.
`unnamed` changes files that its arguments do not name."""


def plain(activity: Activity, operands: Operands = "none", syntax: str = "", *, skip: int = 0) -> Verb:
    """`skip` counts the leading operands that are not files."""

    def verb(run: Invocation) -> None:
        run.does(activity)
        found = run.split(syntax)
        files = found.operands[skip:]
        if found.has("--help --version"):
            return
        match operands:
            case "read":
                run.read(*files)
            case "write":
                run.write(*files)
            case "named":
                run.named([file.partition("::")[0] for file in files], "read")
            case "rewrite":
                run.within([file for file in files if "..." not in file] or ["."], "write")
            case "in-out":
                run.read(*files[:1])
                run.write(*files[1:2])
            case "unnamed":
                run.unnamed()

    return verb


def fixer(syntax: str, *, writes_with: str = "", unless: str = "") -> Verb:
    """A linter or formatter: it rewrites its files if given one of `writes_with`, or none of `unless`."""

    def verb(run: Invocation) -> Result | None:
        found = run.split(syntax)
        writes = found.has(writes_with) if writes_with else not found.has(unless)
        return plain("check", "rewrite" if writes else "named", syntax)(run)

    return verb


def family(syntax: str, otherwise: Verb, members: dict[str, Verb]) -> Verb:
    """A command with subcommands, after options of its own."""
    by_name = {name: member for names, member in members.items() for name in names.split()}

    def verb(run: Invocation) -> Result | None:
        found = run.split(syntax, in_order=True)
        scope = run.inside(found.value("-C --cwd --dir --directory --prefix -chdir"))
        name, *rest = found.operands or [""]
        return by_name[name](run.given(rest, scope)) if name in by_name else otherwise(run.given(found.operands, scope))

    return verb


def wrapper(syntax: str = "", *, skip: int = 0, moves: str = "", idle_with: str = "", python: bool = False) -> Verb:
    """Runs the rest of its arguments as a command, in the folder that an option in `moves` names."""

    def verb(run: Invocation) -> Result | None:
        found = run.split(syntax, in_order=True)
        if found.has(idle_with):
            return Result("maybe")
        argv, scope = found.operands[skip:], run.inside(found.value(moves))
        while argv and argv[0].partition("=")[0].isidentifier() and "=" in argv[0]:
            scope.export(*argv.pop(0).split("=", 1))
        if python and (found.has("-m") or "".join(argv[:1]).endswith(".py")):
            argv = ["python", *["-m"] * found.has("-m"), *argv]
        return run.shell.program(argv, scope, run.stdin)

    return verb
