"""Commands whose output can be known, so that `$(...)`, a pipe or `xargs` can carry names."""

import posixpath
import re

from armillary.domain.shell.braces import MAX_ITEMS
from armillary.domain.shell.invocation import Invocation, Result, Verb
from armillary.domain.shell.paths import UNKNOWN, base_name, is_literal
from armillary.domain.shell.words import unescape

_CONVERSION = re.compile(r"(%[-+ #0-9.]{0,12}[a-zA-Z%])")


def _echo(run: Invocation) -> Result:
    words, flags = list(run.arguments), ""
    while words and re.fullmatch(r"-[neE]+", words[0]) and len(flags) < 16:
        flags += words.pop(0)
    text = " ".join(words)
    return Result("true", (unescape(text) if "e" in flags else text) + "\n" * ("n" not in flags))


def _converted(conversion: str, value: str) -> str:
    if conversion == "%s":
        return value
    if (width := re.fullmatch(r"%(0\d)?d", conversion)) and re.fullmatch(r"0|[1-9][0-9]*", value):
        return value.zfill(int(width[1] or 0))
    return UNKNOWN


def _printf(run: Invocation) -> Result:
    found = run.split("-v=", in_order=True)
    template, *values = found.operands or [""]
    pieces, output = _CONVERSION.split(unescape(template)), []
    values.reverse()
    while True:
        run.scope.findings.spend(len(pieces) + len(template) // 64)
        waiting = len(values)
        for at, piece in enumerate(pieces):
            if at % 2 == 0 or piece == "%%":
                output.append("%" if at % 2 else piece)
            else:
                output.append(_converted(piece, values.pop() if values else ""))
        if len(values) in (0, waiting):
            break
    if name := found.value("-v"):
        run.scope.variables[name] = ("".join(output),)
        return Result("true", "")
    return Result("true", "".join(output))


def _cat(run: Invocation) -> Result:
    found = run.split()
    run.read(*found.operands)
    return Result("ok", run.stdin if run.arguments in ([], ["-"]) else UNKNOWN)


def _seq(run: Invocation) -> Result:
    padded = run.arguments[:1] == ["-w"]
    given = run.arguments[padded:]
    if not 1 <= len(given) <= 3 or not all(re.fullmatch(r"-?[0-9]{1,9}", each) for each in given):
        return Result()
    first, last = int(given[0]) if len(given) > 1 else 1, int(given[-1])
    step = int(given[1]) if len(given) == 3 else 1
    if step == 0 or len(numbers := range(first, last + (1 if step > 0 else -1), step)) > MAX_ITEMS:
        return Result()
    width = max(map(len, given)) * padded
    return Result("true", "".join(f"{number:0{width}}\n" for number in numbers))


def _path_part(run: Invocation) -> Result:
    match run.name, run.arguments:
        case _, arguments if not all(is_literal(each) and not each.startswith("-") for each in arguments):
            return Result()
        case "dirname", [path]:
            return Result("true", (posixpath.dirname(path.rstrip("/") or path) or ".") + "\n")
        case "basename", [path, *suffix] if len(suffix) < 2:
            return Result("true", (base_name(path).removesuffix("".join(suffix)) or base_name(path)) + "\n")
    return Result()


VERBS: dict[str, Verb] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "seq": _seq,
    "dirname basename": _path_part,
    "pwd": lambda run: Result("true", (run.scope.cwd or UNKNOWN) + "\n"),
}
