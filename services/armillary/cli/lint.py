"""`armillary lint`."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from armillary.cli.attach import DataDir
from armillary.cli.local.data_folder import DataFolder
from armillary.infra.errors import ArmillaryError, InvalidInputError
from armillary.infra.settings import PREFIX, Settings, get_settings, load_settings

if TYPE_CHECKING:
    from armillary.domain.lint.checking import Outcome
    from armillary.domain.lint.corpus import Corpus
    from armillary.domain.lint.schemas import LintReport, RuleId

BAD_USE = 2
_RULES_HELP = "Rules, or `faults` or `hints`, separated by commas."


def lint(
    vault: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of notes. [default: the running stack's]")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="RULES", help=f"What to run. {_RULES_HELP}")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="RULES", help="What to leave out, in the same way.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on hints too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Check a vault for broken links, secrets, conflicts and more. It needs no stack, and writes nothing.

    Exits 1 if it finds a fault. Hints are listed, and fail it only with `--strict`.
    """
    from armillary.domain.lint.printing import report_lines

    try:
        rules = _chosen(only, skip)
        settings, no_activity = _settings(vault, data_dir)
        report = _report(settings, rules, no_activity)
    except ArmillaryError as error:
        print(f"armillary: {error}", file=sys.stderr)
        raise typer.Exit(BAD_USE) from None
    if as_json:
        print(json.dumps(report.model_dump(mode="json"), indent=2))
    else:
        encoding = sys.stdout.encoding or "utf-8"
        text = "\n".join(report_lines(report, _prefix(settings.vault), whole=bool(only)))
        if not encoding.lower().startswith("utf"):
            text = text.replace("“", '"').replace("”", '"')
        print(text.encode(encoding, "backslashreplace").decode(encoding))
    raise typer.Exit(int(any(strict or one.level == "fault" for one in report.findings)))


def _chosen(only: list[str] | None, skip: list[str] | None) -> set["RuleId"]:
    from armillary.domain.lint.findings import RULES

    def named(values: list[str]) -> set["RuleId"]:
        found = set()
        for name in (name.strip() for value in values for name in value.split(",")):
            if not (rules := {id_ for id_, rule in RULES.items() if name in (id_, f"{rule.level}s")}):
                raise InvalidInputError(f"No rule is named {name!r}. Choose from faults, hints, {', '.join(RULES)}.")
            found |= rules
        return found

    if not (chosen := (named(only) if only else set(RULES)) - named(skip or [])):
        raise InvalidInputError("--skip leaves no rule to run.")
    return chosen


def _settings(vault: Path | None, data_dir: Path | None) -> tuple[Settings, str | None]:
    """Those of the stack that serves this vault, if one does. Otherwise also why there is no activity to check."""
    settings = load_settings(vault=vault, data_dir=data_dir)
    given = "vault" in settings.model_fields_set
    try:
        variables = DataFolder(settings.data_dir).running_stack()
    except InvalidInputError:
        variables = None
    served = variables[f"{PREFIX}VAULT"] if variables else os.environ.get(f"{PREFIX}VAULT")
    why = None
    if not variables and not (settings.secrets_dir and served):
        if not given:
            raise InvalidInputError("Say which folder to check, as in `armillary lint --vault .`")
        why = f"No stack is running from {settings.data_dir}."
    elif given and os.path.realpath(served or "") != os.path.realpath(settings.vault):
        why = "The stack that is running has another vault."
    else:
        os.environ.update(variables or {})
        get_settings.cache_clear()
        settings = get_settings()
    try:
        os.scandir(settings.vault).close()
    except OSError as error:
        raise InvalidInputError(f"Cannot read the folder {settings.vault}: {error.strerror}.") from None
    return settings, why


def _report(settings: Settings, rules: set["RuleId"], no_activity: str | None) -> "LintReport":
    from armillary.domain.lint.checking import check, report_of
    from armillary.domain.lint.findings import ACTIVITY_RULES
    from armillary.domain.lint.survey import Survey

    corpus = Survey(settings).refresh()
    outcome = check(corpus, rules)
    if wanted := rules & ACTIVITY_RULES:
        if no_activity is None and (active := _with_activity(outcome, corpus, rules)):
            outcome = active
        else:
            why = no_activity or "The stack's database did not answer."
            outcome = replace(outcome, skipped=outcome.skipped | dict.fromkeys(wanted, why))
    return report_of(outcome, outcome.found, rules)


def _with_activity(outcome: "Outcome", corpus: "Corpus", rules: set["RuleId"]) -> "Outcome | None":
    from armillary.domain.lint.activity import with_activity
    from armillary.infra.db import OUTAGES, transaction

    try:
        with transaction(snapshot=True) as db:
            return with_activity(db, outcome, corpus, rules)
    except OUTAGES:
        return None


def _prefix(vault: Path) -> str:
    """Makes each path one that an editor can open from the current folder."""
    try:
        below = vault.resolve().relative_to(Path.cwd())
    except (ValueError, OSError):
        return f"{vault}/"
    return f"{below}/" if below.parts else ""
