"""Git, as far as it uses files of the working tree by name. Staging a file neither shows nor changes it."""

from armillary.domain.shell.invocation import Invocation, Verb
from armillary.domain.shell.options import Arguments
from armillary.domain.shell.paths import GLOB, UNKNOWN, names_a_file
from armillary.domain.shell.verbs.filters import apply_diff

_VALUES = "-m= -b= -B= -s= -L= -U? -S= -G= -n? --message= --source= --author= --output>"


def _paths(run: Invocation, found: Arguments, *, all_are_paths: bool) -> list[str]:
    """Before `--` an operand may be a revision, and counts only if it is plainly a file."""
    if found.dashes is not None:
        paths = found.operands[found.dashes :]
    elif all_are_paths:
        paths = found.operands
    else:
        paths = [each for each in found.operands if each == "." or (names_a_file(each) and not _is_revision(each))]
    paths = [UNKNOWN if path.startswith(":") else path.replace("*", f"{GLOB}*") for path in paths]
    return [f"{path}/{GLOB}**" if run.scope.is_folder(path) else path for path in paths]


def _is_revision(operand: str) -> bool:
    return ":" in operand or ".." in operand.replace("../", "") or operand.endswith(".x")


def _git(run: Invocation) -> None:
    run.does("git")
    top = run.split("-C= -c= --git-dir= --work-tree=", in_order=True)
    command, *arguments = top.operands or [""]
    run = run.given(arguments, run.inside(*top.values("-C"), UNKNOWN if top.has("--work-tree") else None))
    found = run.split("-m= -F< -C= -c= --message= --file<" if command in ("commit", "tag") else _VALUES)
    match command:
        case "diff" | "blame" | "annotate":
            run.read(*_paths(run, found, all_are_paths=found.has("--no-index")))
        case "checkout" if not found.has("-b -B"):
            run.write(*(_paths(run, found, all_are_paths=False) or [UNKNOWN]))
        case "restore" if found.has("-W --worktree") or ("--staged" not in arguments and "-S" not in arguments):
            run.write(*_paths(run, found, all_are_paths=True))
        case "rm" if not found.has("--cached -n --dry-run"):
            run.write(*_paths(run, found, all_are_paths=True))
        case "mv" if len(found.operands) > 1:
            *sources, target = found.operands
            run.write(*sources, *run.scope.landing(sources, target))
        case "apply" | "am":
            run.read(*found.operands)
            if not found.has("--check --stat --numstat --cached"):
                as_written = not found.operands and not any(each.startswith(("-p", "--dir")) for each in arguments)
                apply_diff(run, run.stdin if as_written else UNKNOWN, 1)
        case "grep":
            run.does("search")
        case "reset" if found.has("--hard"):
            run.unnamed()
        case "stash" if found.operands[:1] not in (["list"], ["show"], ["drop"]):
            run.unnamed()
        case "pull" | "merge" | "rebase" | "cherry-pick" | "revert" | "switch" | "clean" | "clone":
            run.unnamed()


VERBS: dict[str, Verb] = {"git": _git}
