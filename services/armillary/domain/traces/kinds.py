"""The kind of each of a session's steps."""

from functools import lru_cache
from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.files.kinds import StepKind, step_kind
from armillary.domain.files.models import CommandKindRow
from armillary.domain.files.tools import COMMANDS
from armillary.domain.sessions.account import CallStep

_MOST_PARSED = 100


@lru_cache(maxsize=2_000)
def _by_title(tool: str, detail: str) -> StepKind:
    return step_kind(tool, {"command": detail})


def kinds_of(db: Session, session: int, calls: list[CallStep]) -> dict[int, StepKind]:
    """A command's kind is stored a moment after it ends. Until then, the latest are judged by their titles."""
    stored = select(CommandKindRow.call, CommandKindRow.kind).where(CommandKindRow.session_id == session)
    kinds = cast("dict[int, StepKind]", dict(db.execute(stored).all()))
    parsed = 0
    for call in reversed(calls):
        if call.tool not in COMMANDS:
            kinds[call.number] = _by_title(call.tool, "")
            continue
        if call.number not in kinds:
            parsed += 1
            kinds[call.number] = _by_title(call.tool, call.detail) if parsed <= _MOST_PARSED else "other"
        if kinds[call.number] == "other":
            kinds[call.number] = "run"
    return kinds
