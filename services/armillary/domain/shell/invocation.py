"""One run of a command, as its entry in the table of verbs sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from armillary.domain.shell.findings import Access, Activity
from armillary.domain.shell.options import Arguments, option_marks, split_arguments
from armillary.domain.shell.paths import GLOB, UNKNOWN, is_literal, names_a_file
from armillary.domain.shell.scope import Scope

Status = Literal["ok", "true", "false", "maybe", "exit", "return", "break", "continue"]
"""`ok`: an ordinary command, which is taken to succeed. `maybe`: a test, which is there because it may fail."""


class Result(NamedTuple):
    status: Status = "ok"
    output: str = UNKNOWN


class Shell(Protocol):
    def script(self, text: str, scope: Scope, stdin: str = UNKNOWN) -> Result: ...

    def program(self, argv: list[str], scope: Scope, stdin: str = UNKNOWN) -> Result: ...

    def not_understood(self, name: str) -> None: ...


@dataclass
class Invocation:
    name: str
    arguments: list[str]
    scope: Scope
    stdin: str
    shell: Shell

    def does(self, activity: Activity) -> None:
        self.scope.findings.activities.add(activity)

    def split(self, syntax: str = "", *, in_order: bool = False, last: str = "") -> Arguments:
        """Also records the files that options name."""
        found, marks = split_arguments(self.arguments, syntax, in_order=in_order, last=last), option_marks(syntax)
        for name, value in found.options:
            if marks.get(name) == "<":
                self.read(value)
            elif marks.get(name) == ">":
                self.write(value)
        return found

    def given(self, arguments: list[str], scope: Scope | None = None) -> "Invocation":
        return Invocation(self.name, arguments, scope or self.scope, self.stdin, self.shell)

    def inside(self, *folders: str | None) -> Scope:
        """The scope of a process that starts in another folder, as with `git -C`."""
        scope = self.scope.child()
        for folder in filter(None, folders):
            scope.move(folder)
        return scope

    def read(self, *values: str) -> None:
        for value in values:
            self.scope.use(value, "read")

    def write(self, *values: str) -> None:
        for value in values:
            self.scope.use(value, "write")

    def within(self, values: list[str], access: Access) -> None:
        """Each is a file, or a folder of which some files are used."""
        for value in values:
            whole = names_a_file(value) or not is_literal(value) or value in ("-", "")
            self.scope.use(value if whole else f"{value}/{GLOB}**", access)

    def named(self, values: list[str], access: Access) -> None:
        """Among operands of several sorts, those that are plainly files."""
        for value in values:
            if value == UNKNOWN or (names_a_file(value) and "=" not in value):
                self.scope.use(value, access)

    def unnamed(self) -> None:
        self.scope.findings.unnamed += 1


Verb = Callable[[Invocation], Result | None]
