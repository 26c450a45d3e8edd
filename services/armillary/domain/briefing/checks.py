"""Tests, builds and linters: how a run of one ended, and which earlier failures a pass puts right."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from armillary.domain.briefing.runs import Run
from armillary.domain.shell.paths import GLOB, UNKNOWN, absolute
from armillary.domain.shell.verbs import find_verb

KINDS = ("test", "build", "check")
Locate = Callable[[str], str | None]
"""From an absolute path to one inside the project, where the root is `.`. None if it lies outside."""

_NEVER_RAN = {124, 126, 127, 130, 137, 143}
"""Not found, or stopped from outside."""
_PYTEST_RAN_NOTHING = {4, 5}
_EVERY_WORD_A_TASK = {"make", "gmake", "just", "task", "rake", "gradle", "gradlew", "mvn", "mvnw", "ninja", "sbt"}
_FIRST_WORD_A_TASK = {
    *("npm", "pnpm", "yarn", "bun", "deno", "cargo", "go", "dotnet", "swift", "mix", "zig", "flutter", "bazel"),
    *("ruff", "biome", "playwright", "docker", "composer", "turbo", "nx", "vite", "next", "uv", "poetry"),
}
_TAKE_A_VALUE = {
    *("-k", "-m", "-t", "-g", "-p", "-n", "-j", "-c", "-C", "-run", "--grep", "--tb", "--maxfail", "--color"),
    *("--timeout", "--ignore", "--deselect", "--prefix", "--filter", "--reporter", "--config", "--durations"),
}
_COSMETIC = re.compile(
    r"-[qvxsl]+|-r[a-zA-Z]|-[nj][\d ]*(?:auto)?|-count=\d+|-p no:\S+|--"
    r"|--(?:quiet|verbose|silent|(?:no-)?colou?r|tb|maxfail|timeout|durations|reporter|no-header|exitfirst|nocapture"
    r"|disable-warnings|runInBand|run|bail|watch(?:All)?=false|no-cov|cov|cov-report|coverage)(?:[= ].*)?"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_COUNTS = r"^[= ]*(?:Tests:? +)?(?:\d+ \w+(?:, | \| ))*[1-9]\d* "
_FAILED = re.compile(
    rf"{_COUNTS}(?:failed|failing|errors? in \d)|^FAILED \((?:failures|errors)=|^test result: FAILED|^FAIL\t", re.M
)
_PASSED = re.compile(rf"{_COUNTS}(?:passed|passing)|^OK(?: \(.*\))?$|^test result: ok|^ok  \t", re.M)


@dataclass(frozen=True)
class Check:
    """The same on every host, wherever the project lies there."""

    task: str
    folder: str
    targets: frozenset[str]
    options: frozenset[str]
    """Those that may change what is run."""
    shown: str = field(compare=False)

    def covers(self, other: "Check") -> bool:
        """Whether this runs all that the other does."""
        if self.task != other.task or not self.options <= other.options:
            return False
        if not other.targets and self.folder != other.folder:
            return False
        reach = self.targets or {self.folder}
        return all(any(_holds(mine, theirs) for mine in reach) for theirs in other.targets or {other.folder})


@dataclass(frozen=True)
class Verdict:
    passed: tuple[Check, ...] = ()
    failed: tuple[Check, ...] = ()
    """At least one of these failed."""


def _holds(outer: str, inner: str) -> bool:
    return outer in (".", inner) or inner.startswith((f"{outer}/", f"{outer}::", f"{outer}["))


def _words(arguments: list[str]) -> tuple[list[str], list[str]]:
    operands, options, rest = [], [], iter(arguments)
    for word in rest:
        if word.startswith("-"):
            options.append(f"{word} {next(rest, '')}".strip() if word in _TAKE_A_VALUE else word)
        else:
            operands.append(word)
    return operands, [option for option in options if not _COSMETIC.fullmatch(option)]


def _check(run: Run, locate: Locate) -> Check | None:
    if run.activities.isdisjoint(KINDS) or UNKNOWN in "".join(run.argv) or not run.cwd:
        return None
    if (folder := locate(run.cwd)) is None:
        return None
    name = find_verb(run.argv[0])[0]
    operands, options = _words([word.replace(GLOB, "") for word in run.argv[1:]])
    if operands[:1] == ["run"]:
        del operands[0]
    count = len(operands) if name in _EVERY_WORD_A_TASK else int(name in _FIRST_WORD_A_TASK)
    targets = [locate(absolute(word.removesuffix("..."), run.cwd) or "") for word in operands[count:]]
    inside = [target for target in targets if target]
    if len(inside) < len(targets):
        return None
    task = [posixpath.basename(name), *operands[:count]]
    # Another machine's folders, and the values of options, are nothing that a briefing needs.
    said = [option if option[:3] in ("-k ", "-t ", "-m ") else re.split("[= /]", option)[0] for option in options]
    where = [posixpath.relpath(f"/{target}", f"/{folder}") for target in inside]
    shown = " ".join([shlex.join([*task, *where]), *said])
    return Check(" ".join(task), folder, frozenset(inside), frozenset(options), shown)


def _summary(output: str) -> bool | None:
    """Whether the last lines of a well-known test runner say that it passed."""
    tail = _COLOUR.sub("", output[-3_000:]).replace("\r", "")
    return False if _FAILED.search(tail) else True if _PASSED.search(tail) else None


def judge(runs: list[Run], exit_code: int | None, output: str, locate: Locate) -> Verdict:
    """Goes by the exit code. Where a pipe hides that or the client does not report it, by a test runner's summary."""
    found = [(run, check) for run in runs if (check := _check(run, locate))]
    is_pytest = bool(found) and found[-1][1].task == "pytest"
    if exit_code in _NEVER_RAN or (exit_code or 0) < 0 or (is_pytest and exit_code in _PYTEST_RAN_NOTHING):
        return Verdict()
    tests = [at for at, (run, _) in enumerate(found) if "test" in run.activities]
    deciding = [at for at, (run, _) in enumerate(found) if run.decides]
    passed, failed = (deciding, []) if exit_code == 0 else ([], deciding if exit_code else [])
    summary = _summary(output) if len(tests) == 1 else None
    if summary is not None and tests[0] not in passed:
        test = tests[0]
        before, after = [at for at in deciding if at < test], [at for at in failed if at > test]
        if not summary:
            passed, failed = [*passed, *before], [test]
        elif test not in failed or found[test][0] is not runs[-1]:
            passed, failed = [*passed, *before, test], after
    return Verdict(tuple(found[at][1] for at in passed), tuple(found[at][1] for at in failed))


class Ledger:
    """Takes verdicts from the newest back, and says which failures still stand."""

    def __init__(self) -> None:
        self._passed: set[Check] = set()
        self._told: set[Check] = set()

    def standing(self, verdict: Verdict, *, tell: bool = True) -> list[Check]:
        """Those that failed and have neither passed since, nor been returned for a later failure."""
        left = [check for check in verdict.failed if not _covered(check, self._passed)]
        self._passed.update(verdict.passed)
        if not tell or self._told.issuperset(left):
            return []
        self._told.update(left)
        return left


def _covered(check: Check, passed: Iterable[Check]) -> bool:
    same_task = [each for each in passed if each.task == check.task]
    parts = [Check(check.task, check.folder, frozenset({one}), check.options, "") for one in check.targets]
    return all(any(each.covers(part) for each in same_task) for part in parts or [check])
