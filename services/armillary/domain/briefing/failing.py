"""The tests, builds and linters that failed in a place and were not seen to pass afterwards."""

import posixpath
import time
from collections.abc import Iterator
from functools import partial

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.briefing.checks import KINDS, Ledger, Verdict, judge
from armillary.domain.briefing.crew import RECENT, Member
from armillary.domain.briefing.discretion import private_paths
from armillary.domain.briefing.page import Failure
from armillary.domain.briefing.runs import runs_of
from armillary.domain.files.models import CommandKindRow
from armillary.domain.files.placing import place_file
from armillary.domain.projects.atlas import Atlas
from armillary.domain.sessions.details import call_details
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.sessions.models import ToolCallRow
from armillary.domain.shell.paths import absolute

MAX_CALLS = 200
REPEATS = 3
"""Of one command in one session. More than one, since it may have run in different folders."""
SECONDS = 0.25
"""Of this thread's processor time. Reading goes from the newest back, so stopping early invents no failure."""
_AT_ONCE = 25


def _locate(atlas: Atlas, place: str, member: Member, path: str) -> str | None:
    placed = place_file(atlas, f"{path}/x", member.site)
    return (posixpath.dirname(placed.path) or ".") if placed and placed.place.key == place else None


def _verdict(atlas: Atlas, place: str, member: Member, detail: CallDetail) -> Verdict:
    given, cwd = detail.input or {}, detail.cwd or member.site.folder
    command = given.get("command") or given.get("cmd")
    if not isinstance(command, str | list):
        return Verdict()
    if isinstance(folder := given.get("workdir") or given.get("dir_path") or given.get("directory"), str):
        cwd = absolute(folder, cwd)
    runs = runs_of(command if isinstance(command, str) else list(map(str, command)), cwd, member.home)
    return judge(runs, detail.exit_code, detail.output or "", partial(_locate, atlas, place, member))


def _calls(db: Session, sessions: list[int], since: int) -> Iterator[tuple[int, int, CallDetail]]:
    """The session, time and detail of each check, the newest first."""
    call, kind = ToolCallRow, CommandKindRow
    at = func.coalesce(call.ended_at, call.started_at)
    nth = func.row_number().over(partition_by=(call.session_id, call.detail), order_by=(at.desc(), call.seq.desc()))
    checks = select(call.session_id, call.number, at.label("at"), call.seq, nth.label("nth"))
    checks = checks.join(kind, (kind.session_id == call.session_id) & (kind.call == call.number))
    found = checks.where(kind.session_id.in_(sessions), kind.kind.in_(KINDS), at >= since).subquery().c
    latest = select(found.session_id, found.number, found.at).where(found.nth <= REPEATS)
    rows = db.execute(latest.order_by(found.at.desc(), found.seq.desc()).limit(MAX_CALLS)).all()
    for start in range(0, len(rows), _AT_ONCE):
        part = rows[start : start + _AT_ONCE]
        details = {
            session: call_details(db, session, [row.number for row in part if row.session_id == session])
            for session in {row.session_id for row in part}
        }
        yield from ((session, when, details[session].get(number, CallDetail())) for session, number, when in part)


def still_failing(db: Session, atlas: Atlas, place: str, crew: list[Member], now: int) -> list[Failure]:
    """The latest first. The asker's own failures are left out, but its passes count."""
    members, ledger, failures = {member.id: member for member in crew}, Ledger(), []
    until = time.thread_time() + SECONDS
    for session, at, detail in _calls(db, list(members), now - RECENT):
        member = members[session]
        left = ledger.standing(_verdict(atlas, place, member, detail), tell=not member.is_asker)
        if left and not private_paths(db, place, {target for check in left for target in check.targets}):
            failures.append(Failure(member.who, at, [check.shown for check in left], left[-1].folder))
        if time.thread_time() > until:
            break
    return failures
