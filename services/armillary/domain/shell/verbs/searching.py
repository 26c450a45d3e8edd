"""Searches, and commands that run another for each thing found."""

from armillary.domain.shell.braces import MAX_ITEMS
from armillary.domain.shell.invocation import Invocation, Result, Verb
from armillary.domain.shell.paths import UNKNOWN, is_literal
from armillary.domain.shell.verbs.filters import after_program

_GREP = (
    "-e= -f< -m= -A= -B= -C= -d= -D= --regexp= --file< --max-count= --after-context= --before-context= --context= "
    "--include= --exclude= --exclude-dir= --exclude-from< --label= --binary-files="
)
_RIPGREP = (
    "-e= -f< -m= -A= -B= -C= -g= -t= -T= -r= -j= -M= -E= -d= -G= --regexp= --file< --max-count= --after-context= "
    "--before-context= --context= --glob= --iglob= --type= --type-not= --type-add= --replace= --max-depth= "
    "--max-columns= --max-filesize= --color= --colors= --sort= --sortr= --threads= --encoding= --ignore= --pre="
)


def _grep(run: Invocation) -> Result:
    everywhere = run.name in ("rg", "ag", "ack")
    found = run.split(_RIPGREP if everywhere else _GREP)
    files = after_program(run, found, "-e -f --regexp --file")
    recursive = everywhere or run.name == "rgrep" or found.has("-r -R --recursive --dereference-recursive")
    if files or recursive:
        run.does("search")
    if not found.has("--files --version --help"):
        if recursive:
            run.within(files or ["."] * (not everywhere), "read")
        else:
            run.read(*files)
    return Result("maybe" if found.has("-q --quiet") else "ok")


def _each_found(run: Invocation, argv: list[str], *, elsewhere: bool = False) -> None:
    scope = run.inside(UNKNOWN if elsewhere else None)
    scope.certain = False
    run.shell.program([argument.replace("{}", UNKNOWN) for argument in argv], scope)


def _find(run: Invocation) -> None:
    run.does("search")
    rest = iter(run.arguments)
    for argument in rest:
        if argument in ("-exec", "-execdir", "-ok", "-okdir"):
            argv: list[str] = []
            for word in rest:
                if word == ";" or (word == "+" and argv[-1:] == ["{}"]):
                    break
                argv.append(word)
            _each_found(run, argv, elsewhere=argument.endswith("dir"))
        elif argument == "-delete":
            run.does("edit")
            run.unnamed()
        elif argument in ("-fprint", "-fprint0", "-fprintf", "-fls"):
            run.write(next(rest, ""))


def _fd(run: Invocation) -> None:
    run.does("search")
    for at, argument in enumerate(run.arguments):
        if argument in ("-x", "-X", "--exec", "--exec-batch"):
            argv = [UNKNOWN if "{" in word else word for word in run.arguments[at + 1 :] if word != ";"]
            return _each_found(run, argv if UNKNOWN in argv else [*argv, UNKNOWN])
    return None


def _xargs(run: Invocation) -> None:
    found = run.split(
        "-I= -J= -n= -L= -P= -s= -d= -E= -a< -i? -l? -e? --max-args= --max-procs= --delimiter= --arg-file<",
        in_order=True,
    )
    argv, text = found.operands or ["echo"], run.stdin
    known = is_literal(text) and not set(text) & set("'\"\\") and not found.has("-0 -d -a --null --delimiter -L -l")
    known = known and len(text.split()) <= MAX_ITEMS
    if found.has("-I -J -i --replace"):
        mark = found.value("-I -J -i --replace") or "{}"
        items = [line.strip() for line in text.split("\n") if line.strip()] if known else [UNKNOWN]
        run.scope.findings.spend(sum(word.count(mark) for word in argv) * (len(text) // 64 + len(items)))
        batches = ([word.replace(mark, item) for word in argv] for item in items)
    else:
        size = found.value("-n --max-args") or ""
        items = text.split() if known else [UNKNOWN]
        step = max(1, int(size[:6]) if size.isdecimal() else len(items))
        batches = (argv + items[at : at + step] for at in range(0, len(items), step))
    for batch in batches:
        run.scope.findings.spend(sum(map(len, batch)) // 64)
        scope = run.inside()
        scope.certain &= known
        run.shell.program(batch, scope)


VERBS: dict[str, Verb] = {
    "grep egrep fgrep rgrep zgrep zegrep bzgrep xzgrep ggrep rg ag ack": _grep,
    "find gfind": _find,
    "fd fdfind": _fd,
    "xargs": _xargs,
}
