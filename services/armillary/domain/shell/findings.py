"""What reading a script finds, and the budget that bounds the reading."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Access = Literal["read", "write"]
Activity = Literal[
    "deploy", "delegate", "test", "build", "check", "install", "edit", "git", "web", "query", "run", "search", "read",
    "observe", "other",
]  # fmt: skip
"""In the order that they name a script which does several."""

MAX_USES = 1_000
BUDGET = 40_000
"""A step is a command, a word, a Python expression or a few characters of text."""


class SpentError(Exception):
    """The budget is used up. What was found until then stands."""


class Use(NamedTuple):
    path: str
    access: Access
    machine: str | None = None
    """`ssh:NAME`, `container:NAME` or `pod:NAME`. None is the machine that the script was given to."""
    pattern: bool = False
    """The path has wildcards: which files they matched is not known."""


class Command(NamedTuple):
    name: str
    understood: bool


@dataclass
class Findings:
    uses: dict[Use, bool] = field(default_factory=dict)
    """True where the use is certain; False where it lies in a branch that may not have run."""
    activities: set[Activity] = field(default_factory=set)
    accesses: set[Access] = field(default_factory=set)
    """Of named and unnamed files alike."""
    commands: dict[object, Command] = field(default_factory=dict)
    """One for each simple command as written, however often a loop runs it."""
    unnamed: int = 0
    """Files that were used, but whose names only running the script would tell."""
    unread: int = 0
    """Scripts, nested ones included, that were refused or left unfinished."""
    budget: int = BUDGET

    @property
    def unknown_commands(self) -> int:
        return sum(not command.understood for command in self.commands.values())

    def spend(self, steps: int = 1) -> None:
        self.budget -= steps
        if self.budget < 0:
            raise SpentError

    def add(self, use: Use, *, certain: bool) -> None:
        if use in self.uses or len(self.uses) < MAX_USES:
            self.uses[use] = certain or self.uses.get(use, False)
        else:
            self.unnamed += 1
