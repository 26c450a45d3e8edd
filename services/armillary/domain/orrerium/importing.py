"""Brings over all of an install, in the order in which its parts refer to each other."""

from pathlib import Path

from pydantic import ValidationError

from armillary.domain.icons.assignments import IconChoice, assign_icon
from armillary.domain.icons.models import IconRow
from armillary.domain.orrerium.conversations import import_conversations
from armillary.domain.orrerium.crons import import_jobs, import_runs
from armillary.domain.orrerium.events import import_events
from armillary.domain.orrerium.ledger import enter_new, key_of, take_turn
from armillary.domain.orrerium.reading import Source
from armillary.domain.orrerium.report import Report
from armillary.infra.db import transaction
from armillary.infra.errors import InvalidInputError

_ICONS = "icon-assignments.json"
_PARTS = ("agent-events", "crons.json", "cron-runs", _ICONS, "ask-conversations.json")


def data_folder(install: Path) -> Path:
    """The data folder itself will do, and so will an install that has only a `config.json`."""
    try:
        for folder in (install / "data", install):
            if any((folder / part).exists() for part in _PARTS):
                return folder
        if (install / "config.json").exists() or (install / "data").is_dir():
            return install / "data"
    except OSError as error:
        raise InvalidInputError(f"Cannot read {install} ({error.strerror}). Check its permissions.") from None
    what = "holds nothing of Orrerium's" if install.is_dir() else "is not a folder"
    raise InvalidInputError(f"{install} {what}. Give the folder that has its `data` folder.")


def _import_icons(source: Source) -> None:
    report = source.report
    with transaction() as db:
        take_turn(db)
        for agent, icon in source.mapping(_ICONS).items():
            try:
                choice = IconChoice(agent=agent, icon=icon or "")
            except ValidationError:
                report.skipped.add(f"{_ICONS} {agent[:60]}", "The agent's id or the icon's name is not valid")
                continue
            if enter_new(db, "icon", [key_of(agent)]) and db.get(IconRow, agent) is None:
                assign_icon(db, choice)
                report.added["icons"] += 1
            else:
                report.known["icons"] += 1


def import_data(folder: Path, report: Report, now: int) -> None:
    source = Source(folder, report)
    import_events(source, now)
    import_jobs(source, now)
    import_runs(source, now)
    _import_icons(source)
    import_conversations(source, now)
