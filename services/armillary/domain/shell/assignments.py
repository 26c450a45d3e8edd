"""`name=value`, and the commands that take assignments as their arguments."""

import re

from armillary.domain.shell.expansion import Expander
from armillary.domain.shell.paths import UNKNOWN
from armillary.domain.shell.syntax import Array, Text, Word, bare

DECLARERS = frozenset({"export", "local", "declare", "typeset", "readonly"})
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)(\[[^\]]*\])?(\+?)=")


def _head(word: Word) -> re.Match[str] | None:
    return _ASSIGNMENT.match(word[0].text) if isinstance(word[0], Text) and not word[0].quoted else None


def is_assignment(word: Word) -> bool:
    return bool(word and _head(word))


def assign(word: Word, expander: Expander) -> str:
    """Returns the name."""
    if (head := _head(word)) is None:
        return ""
    name, scope, rest = head[1], expander.scope, head.string[head.end() :]
    value: Word = (Text(rest, quoted=False), *word[1:]) if rest else word[1:]
    before = scope.value(name) if head[3] else ()
    if value and isinstance(value[0], Array):
        values = (*before, *expander.fields(value[0].items))
    else:
        values = ("".join(before[:1]) + expander.text(value), *before[1:])
    scope.findings.spend(len(values) + sum(map(len, values)) // 64)
    scope.variables[name] = (UNKNOWN,) if head[2] else values
    return name


def declare(command: str, words: list[Word], expander: Expander, local_names: set[str]) -> None:
    scope = expander.scope
    flags = "".join(bare(word) for word in words if bare(word).startswith("-"))
    for word in words:
        if is_assignment(word):
            name = assign(word, expander)
        else:
            name, equals, value = expander.text(word).partition("=")
            if equals or command == "local":
                scope.variables[name] = (value,)
        if set(flags) & set("Ainlu"):
            scope.variables.pop(name, None)
        if command == "export" or "x" in flags:
            scope.findings.spend(len(scope.exported) // 32)
            scope.exported |= {name}
        elif command != "readonly" and "g" not in flags:
            local_names.add(name)
