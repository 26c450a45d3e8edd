"""Splits a command's arguments into options and operands.

A command's options are written as in `-n= --lines= -f< -o> -i? --arg==`: `=` takes a value, `<` a file to read,
`>` a file to write, `?` a value only if attached, and `==` two values. All other options stand alone, and need
listing only if they are long with one dash, as `-name`.
"""

from dataclasses import dataclass, field
from functools import cache


@dataclass
class Arguments:
    options: list[tuple[str, str]] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    dashes: int | None = None
    """How many operands came before `--`."""

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.options if name in wanted]

    def value(self, names: str) -> str | None:
        return next(reversed(self.values(names)), None)


@cache
def option_marks(syntax: str) -> dict[str, str]:
    return {(name := each.rstrip("=<>?")): each[len(name) :] for each in syntax.split()}


def split_arguments(arguments: list[str], syntax: str, *, in_order: bool = False, last: str = "") -> Arguments:
    """`in_order`: options end at the first operand. They also end after any option in `last`."""
    marks, found, rest = option_marks(syntax), Arguments(), iter(arguments)

    def take(name: str, attached: str | None) -> None:
        mark = marks.get(name, "?")
        value = attached if attached is not None else "" if mark in ("?", "") else next(rest, "")
        found.options.append((name, next(rest, "") if mark == "==" else value))

    for argument in rest:
        name, equals, attached = argument.partition("=")
        if argument == "--":
            found.dashes = len(found.operands)
            break
        if argument == "-" or not argument.startswith("-"):
            found.operands.append(argument)
            if in_order:
                break
        elif argument.startswith("--") or (len(name) > 2 and name in marks):
            take(name, attached if equals else None)
        else:
            for at, letter in enumerate(argument[1:64], 2):
                if marks.get(f"-{letter}"):
                    take(f"-{letter}", argument[at:] or None)
                    break
                found.options.append((f"-{letter}", ""))
        if last and found.options and found.options[-1][0] in last.split():
            break
    found.operands += rest
    return found
