"""Filters whose first operand is a program or a position, and editors of files in place."""

import re

from armillary.domain.shell.findings import Access
from armillary.domain.shell.invocation import Invocation, Verb
from armillary.domain.shell.options import Arguments
from armillary.domain.shell.patches import patched_files, unified_diff_files
from armillary.domain.shell.paths import GLOB, UNKNOWN, names_a_file

_SED_FILE = re.compile(r"(?:\A|[\n;{]|[/$][gpI]{0,3}|\d) ?([rw]) +([\w./~-]{1,200})[ \t]*$", re.M)
_SED_TEXT = re.compile(r"(?:\A|[\n;{/$\d]) ?[aic](?:\\| )")
_AWK_FILE = re.compile(r'(\bprintf?\b[^;{}<>\n]{0,200}>>?|\bgetline\b[^;{}<>\n]{0,40}<) *("[^"\n]{1,200}" *[;})\n])?')


def after_program(run: Invocation, found: Arguments, given_by: str) -> list[str]:
    """The operands that are files: all but the first, unless an option gave the program."""
    if found.has(given_by) or not found.operands:
        return found.operands
    first, *files = found.operands
    if first == UNKNOWN and len(files) > 1 and not names_a_file(files[0]):
        # As in `grep $FLAGS word file`: what is unknown may be options, and the program come next.
        run.unnamed()
        return files[1:]
    return files


def rewrite(run: Invocation, files: list[str], backup: str) -> None:
    run.does("edit")
    run.write(*files)
    if backup and "*" not in backup:
        run.write(*(file + backup for file in files))


def _sed(run: Invocation) -> None:
    arguments = list(run.arguments)
    if "-i" in arguments[:-2] and re.fullmatch(r"|\.\w+", arguments[(at := arguments.index("-i")) + 1]):
        # BSD's sed takes the suffix as the next argument.
        arguments[at] += arguments.pop(at + 1)
    found = run.given(arguments).split("-e= -f< -l= -i? --expression= --file< --line-length=")
    files = after_program(run, found, "-e -f --expression --file")
    if found.has("-i --in-place"):
        rewrite(run, files, found.value("-i --in-place") or "")
    else:
        run.read(*files)
    for script in found.values("-e --expression") or found.operands[: not found.has("-f --file")]:
        if not _SED_TEXT.search(script):
            for command, file in _SED_FILE.findall(script):
                if not re.search(r"/[gpI]*\Z", file):
                    run.scope.use(file, "read" if command == "r" else "write", certain=False)


def _awk(run: Invocation) -> None:
    found = run.split("-F= -v= -f< -e= -i= --field-separator= --assign= --file< --source= --include=", in_order=True)
    files = [file for file in after_program(run, found, "-f -e --file --source") if not re.match(r"\w+=", file)]
    if "inplace" in found.values("-i --include"):
        rewrite(run, files, "")
    else:
        run.read(*files)
    for statement, target in _AWK_FILE.findall("" if found.has("-f --file") else "".join(found.operands[:1])):
        if statement.count('"') % 2 == 0 and statement.count("(") == statement.count(")"):
            access: Access = "read" if statement.endswith("<") else "write"
            run.scope.use(target.split('"')[1] if target else UNKNOWN, access, certain=False)


def _jq(run: Invocation) -> None:
    found = run.split("--arg== --argjson== --slurpfile== --rawfile== --indent= -L= -f< --from-file<")
    run.read(*found.values("--slurpfile --rawfile"))
    if not found.has("--args --jsonargs"):
        run.read(*after_program(run, found, "-f --from-file"))


def _yq(run: Invocation) -> None:
    operands = (found := run.split("-o= -p= -I= --output-format= --input-format= --indent= --arg==")).operands
    operands = operands[1:] if operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]) else operands
    only_a_file = len(operands) == 1 and re.fullmatch(r"[\w/][\w./-]*\.(?:ya?ml|json)", operands[0])
    files = operands if only_a_file else operands[1:]
    if found.has("-i --inplace --in-place"):
        rewrite(run, files[:1], "")
    run.read(*files)


def _pager(run: Invocation) -> None:
    syntax = "-n= -c= -s= --lines= --bytes= --pid= --sleep-interval=" if run.name == "tail" else "-p= -x= -P= -o>"
    run.read(*(file for file in run.split(syntax).operands if not file.startswith("+")))


def _shuf(run: Invocation) -> None:
    found = run.split("-n= -i= -o> --head-count= --input-range= --output>")
    if not found.has("-e --echo"):
        run.read(*found.operands)


def _split(run: Invocation) -> None:
    operands = run.split("-a= -b= -C= -l= -n= -t= --bytes= --lines= --number= --additional-suffix=").operands
    run.read(*operands[:1])
    run.write(f"{operands[1] if len(operands) > 1 else 'x'}{GLOB}*")


def _diff(run: Invocation) -> None:
    found = run.split(
        "-U= -C= -x= -I= -W= -L= -F= -S= -D= -X< --exclude= --label= --width= --ignore-matching-lines= --from-file< "
        "--to-file< --exclude-from<"
    )
    if found.has("-r --recursive"):
        run.within(found.operands, "read")
    else:
        run.read(*found.operands)


def _ed(run: Invocation) -> None:
    files = run.split("-p= -c=").operands[:1]
    if re.search(r"^(?:wq?|x)$", run.stdin, re.M):
        rewrite(run, files, "")
    elif UNKNOWN in run.stdin:
        run.unnamed()
    run.read(*files)


def apply_diff(run: Invocation, diff: str, strip: int | None) -> None:
    run.does("edit")
    run.write(*(unified_diff_files(diff, strip) or [UNKNOWN]))


def _patch(run: Invocation) -> None:
    syntax = "-p= -d= -i= -o= -r= -F= -B= -z= --strip= --directory= --input= --output= --fuzz="
    found = run.split(syntax)
    run = run.given([], run.inside(found.value("-d --directory")))
    diffs = found.values("-i --input") + found.operands[1:2]
    run.read(*diffs)
    if found.has("--dry-run"):
        run.read(*found.operands[:1])
    elif targets := found.values("-o --output") or found.operands[:1]:
        rewrite(run, targets, "")
    else:
        strip = found.value("-p --strip") or ""
        apply_diff(run, UNKNOWN if diffs else run.stdin, int(strip[:3]) if strip.isdecimal() else None)


def _apply_patch(run: Invocation) -> None:
    run.does("edit")
    run.write(*(patched_files(run.arguments[0] if run.arguments else run.stdin) or [UNKNOWN]))


def _dd(run: Invocation) -> None:
    run.read(*(each[3:] for each in run.arguments if each.startswith("if=")))
    run.write(*(each[3:] for each in run.arguments if each.startswith("of=")))


def _openssl(run: Invocation) -> None:
    for option, value in zip(run.arguments, run.arguments[1:], strict=False):
        if option in ("-in", "-key", "-inkey", "-CA", "-CAkey", "-CAfile", "-config", "-signkey", "-extfile"):
            run.read(value)
        elif option in ("-out", "-keyout"):
            run.write(value)


def _ssh_keygen(run: Invocation) -> None:
    found = run.split("-t= -b= -C= -N= -P= -f= -R= -F= -E= -m=")
    key = found.value("-f") or UNKNOWN
    if found.has("-l -y -F -e"):
        run.read(key)
    else:
        run.write(key, *([] if found.has("-R -p") else [f"{key}.pub"]))


def _sqlite(run: Invocation) -> None:
    run.does("query")
    found = run.split("-cmd= -init< -separator= -c= -header -column -csv -json -line -readonly -batch -box -table")
    database, *statements = found.operands or [""]
    text = " ".join(statements + found.values("-c -cmd")) or run.stdin
    changes = re.search(r"(?i)(?:\A|[;\n]) {0,40}(?:insert|update|delete|create|drop|alter|vacuum|\.import)\b", text)
    if database != ":memory:":
        run.scope.use(database, "write" if changes else "read")


VERBS: dict[str, Verb] = {
    "sed gsed": _sed,
    "awk gawk mawk nawk": _awk,
    "jq": _jq,
    "yq": _yq,
    "tail less more most": _pager,
    "shuf": _shuf,
    "split": _split,
    "diff sdiff": _diff,
    "ed ex": _ed,
    "patch": _patch,
    "apply_patch applypatch": _apply_patch,
    "dd": _dd,
    "openssl": _openssl,
    "ssh-keygen": _ssh_keygen,
    "sqlite duckdb": _sqlite,
}
