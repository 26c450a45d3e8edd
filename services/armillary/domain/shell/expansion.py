"""Turns words into the arguments that a command would get."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from armillary.domain.shell.braces import expand_braces
from armillary.domain.shell.paths import GLOB, UNKNOWN, is_literal
from armillary.domain.shell.scope import Scope, Values
from armillary.domain.shell.syntax import Arithmetic, Array, Node, Part, Substitution, Text, Variable, Word

_WILDCARD = re.compile(r"[*?]|\[(?=[^\]\[]{1,64}\])")
_SUM = re.compile(r"\s*(\w{1,12})\s*(?:([-+*])\s*(\w{1,12})\s*)?", re.A)
_ASSIGNS = re.compile(r"(\w{1,64})\s*(?:\+\+|--|[-+*/%]?=(?!=))|(?:\+\+|--)(\w{1,64})")
_TILDE = re.compile(r"~([\w+-]*)(?=/|\Z)")
_MAX_EDITED = 256


def _wild(text: str) -> str:
    return _WILDCARD.sub(GLOB + r"\g<0>", text)


def _trim(value: str, operator: str, pattern: str) -> str:
    lengths = range(len(value), -1, -1) if len(operator) == 2 else range(len(value) + 1)
    for length in lengths:
        cut = length if operator[0] == "#" else len(value) - length
        gone, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
        if fnmatchcase(gone, pattern):
            return kept
    return value


def _edit(value: str, operator: str, operand: str) -> str:
    """`${name<operator><operand>}` for a name that is set."""
    if not is_literal(value):
        return UNKNOWN
    if operator.lstrip(":") in ("-", "=", "?"):
        return value if value or operator[0] != ":" else operand
    if operator in ("+", ":+"):
        return operand if value or operator == "+" else ""
    if UNKNOWN in operand or max(len(value), len(operand)) > _MAX_EDITED:
        return UNKNOWN
    if operator[:1] in ("#", "%"):
        return _trim(value, operator, operand)
    if operator[:1] == "/" and not re.search(r"\A[#%/]|[*?\[&]|/.*/", operand):
        old, _, new = operand.partition("/")
        return value.replace(old, new, -1 if operator == "//" else 1) if old else value
    if operator in ("^^", ",,") and not operand:
        return value.upper() if operator == "^^" else value.lower()
    if not operator and (piece := re.fullmatch(r":(\d{1,4})(?::(\d{1,4}))?", operand)):
        return value[int(piece[1]) :][: int(piece[2] or _MAX_EDITED)]
    return UNKNOWN


@dataclass
class Expander:
    scope: Scope
    output_of: Callable[[Node, Scope], str]

    def fields(self, words: list[Word] | tuple[Word, ...]) -> list[str]:
        findings = self.scope.findings
        return [field for word in words for each in expand_braces(word, findings) for field in self._split(each)]

    def text(self, word: Word) -> str:
        """With no splitting and no wildcards, as in an assignment or a heredoc."""
        return "".join(" ".join(self._values(part)) for part in self._at_home(word))

    def _at_home(self, word: Word) -> Word:
        first = word[0] if word else None
        if isinstance(first, Text) and not first.quoted and (tilde := _TILDE.match(first.text)):
            name = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(tilde[1], "")
            return (Variable(name, quoted=True), Text(first.text[tilde.end() :], quoted=False), *word[1:])
        return word

    def _split(self, word: Word) -> list[str]:
        fields: list[list[str]] = [[]]
        for part in self._at_home(word):
            values = self._values(part)
            if isinstance(part, Text):
                values = values if part.quoted else (_wild(part.text),)
            elif isinstance(part, Variable | Substitution) and not part.quoted:
                usual = "IFS" not in self.scope.variables
                values = tuple(re.split(r"[ \t\n]+", _wild(" ".join(values)))) if usual else (UNKNOWN,)
                self.scope.findings.spend(len(values))
            keeps_empty = getattr(part, "quoted", True)
            for at, value in enumerate(values):
                if at:
                    fields.append([])
                if value or keeps_empty:
                    fields[-1].append(value)
        return ["".join(pieces) for pieces in fields if pieces]

    def _values(self, part: Part) -> Values:
        match part:
            case Text():
                values: Values = (part.text,)
            case Variable():
                values = self._variable(part)
            case Substitution():
                output = self.output_of(part.body, self.scope).rstrip("\n")
                values = ("/dev/fd/63" if part.as_file else output,)
            case Arithmetic():
                values = (self._sum(self.text(part.expression)),)
            case Array():
                self.fields(part.items)
                values = (UNKNOWN,)
        self.scope.findings.spend(max(1, len(values)) + sum(map(len, values)) // 64)
        return values

    def _variable(self, part: Variable) -> Values:
        values = self.scope.value(part.name)
        if part.index.isdecimal():
            at = int(part.index)
            values = (UNKNOWN,) if not all(map(is_literal, values[:at])) else values[at : at + 1] or ("",)
        elif "*" in (part.name, part.index):
            values = (" ".join(values),)
        elif "@" not in (part.name, part.index):
            values = (UNKNOWN,) if part.index else values[:1]
        if not (part.operator or part.operand):
            return values
        operand = self.text(part.operand)
        if not part.operator and "@" in (part.name, part.index):
            return (UNKNOWN,)
        self.scope.findings.spend(sum(min(len(value), _MAX_EDITED) for value in values) // 4)
        edited = tuple(_edit(value, part.operator, operand) for value in values or ("",))
        if part.operator.endswith("="):
            self.scope.variables[part.name] = edited
        return edited

    def _sum(self, expression: str) -> str:
        self.scope.findings.spend(len(expression) // 4)
        for before, after in _ASSIGNS.findall(expression):
            self.scope.variables.pop(before or after, None)
        if not (match := _SUM.fullmatch(expression)):
            return UNKNOWN
        terms = [term if term.isdigit() else "".join(self.scope.value(term)) for term in (match[1], match[3] or "0")]
        if not all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", term) for term in terms):
            return UNKNOWN
        left, right = map(int, terms)
        return str({"-": left - right, "*": left * right}.get(match[2], left + right))
