"""What a shell knows at one point of a script."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from armillary.domain.shell.findings import Access, Findings, Use
from armillary.domain.shell.paths import GLOB, UNKNOWN, absolute, base_name, is_device
from armillary.domain.shell.syntax import Node

Values = tuple[str, ...]
"""A variable is an array, most often of one."""


@dataclass
class Scope:
    findings: Findings
    cwd: str | None
    variables: dict[str, Values] = field(default_factory=dict)
    """`@` holds the positional parameters. A name that is missing may be anything in the environment."""
    exported: frozenset[str] = frozenset({"HOME"})
    functions: dict[str, Node] = field(default_factory=dict)
    pushed: tuple[str | None, ...] = ()
    folders: set[str] = field(default_factory=set)
    """Paths that the script has shown to be folders. Every scope on one machine shares the set."""
    machine: str | None = None
    certain: bool = True

    def fork(self, *, certain: bool = True) -> "Scope":
        self.findings.spend((len(self.variables) + len(self.functions)) // 32)
        variables, functions = dict(self.variables), dict(self.functions)
        return replace(self, variables=variables, functions=functions, certain=self.certain and certain)

    def child(self) -> "Scope":
        """For another process, which sees only what was exported."""
        self.findings.spend(len(self.variables) // 32)
        variables = {name: value for name, value in self.variables.items() if name in self.exported}
        return replace(self, variables=variables, functions={}, pushed=())

    def elsewhere(self, machine: str, home: str | None = None) -> "Scope":
        variables: dict[str, Values] = {"HOME": (home,)} if home else {}
        name = machine.replace(UNKNOWN, "?").replace(GLOB, "")
        shown = "".join(filter(str.isprintable, name[:200]))
        return Scope(self.findings, home, variables, machine=shown, certain=self.certain)

    def join(self, outcomes: Iterable["Scope"]) -> None:
        """Any one of these came about. What they disagree on is unknown from here on."""
        first, *others = outcomes
        agreed = {k: v for k, v in first.variables.items() if all(o.variables.get(k) == v for o in others)}
        self.cwd = first.cwd if all(other.cwd == first.cwd for other in others) else None
        self.pushed = first.pushed if all(other.pushed == first.pushed for other in others) else (None,)
        self.functions = {name: body for scope in (first, *others) for name, body in scope.functions.items()}
        self.variables, self.exported = agreed, first.exported.intersection(*(other.exported for other in others))

    def value(self, name: str) -> Values:
        if name == "PWD":
            return (self.cwd or UNKNOWN,)
        if name.isdigit() and name != "0":
            given, at = self.value("@"), int(name[:6])
            return (UNKNOWN,) if UNKNOWN in given[:at] else given[at - 1 : at] or ("",)
        return self.variables.get("@" if name == "*" else name, (UNKNOWN,))

    def export(self, name: str, value: str) -> None:
        self.variables[name] = (value,)
        self.exported |= {name}

    def move(self, folder: str) -> None:
        self.variables["OLDPWD"] = (self.cwd or UNKNOWN,)
        self.cwd = None if GLOB in folder else absolute(folder, self.cwd)
        if self.cwd:
            self.folders.add(self.cwd)

    def is_folder(self, value: str) -> bool:
        if value.endswith("/") or value.rpartition("/")[2] in (".", ".."):
            return True
        path = absolute(value, self.cwd)
        known = (self.cwd, *self.value("HOME"), "/tmp", "/etc", "/opt", "/usr/bin", "/usr/local/bin", "/var/tmp")
        return path is not None and (path in self.folders or path in known)

    def landing(self, sources: list[str], target: str, *, into_folder: bool = False) -> list[str]:
        """Where each source ends up. A target counts as a folder only where the script shows that it is one."""
        if into_folder or len(sources) > 1 or any(GLOB in source for source in sources) or self.is_folder(target):
            names = [base_name(source) for source in sources]
            return [f"{target}/{GLOB}**" if name in (".", "..") else f"{target}/{name}" for name in names]
        return [target] * len(sources)

    def use(self, value: str, access: Access, *, certain: bool = True) -> None:
        self.findings.spend()
        if value in ("", "-") or is_device(value):
            return
        self.findings.accesses.add(access)
        if (path := absolute(value, self.cwd)) is None:
            self.findings.unnamed += 1
        elif not is_device(path):
            use = Use(path.replace(GLOB, ""), access, self.machine, GLOB in path)
            self.findings.add(use, certain=self.certain and certain)
