"""Jobs, and their runs with their logs."""

import re
from itertools import count, islice
from typing import Any

from pydantic import ValidationError
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from armillary.domain.crons import runs
from armillary.domain.crons.checking import MAX_ID, id_for
from armillary.domain.crons.jobs import save_job
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.schemas import MAX_TIMEOUT_MS, Job, Trigger
from armillary.domain.crons.slots import lock_jobs, new_run
from armillary.domain.orrerium.host import imported_host
from armillary.domain.orrerium.ledger import Repeats, enter_new, key_of, mark_of, set_mark, take_turn
from armillary.domain.orrerium.reading import Record, Source, moment
from armillary.domain.sessions.dialects.fields import text
from armillary.domain.sessions.models import SessionRow
from armillary.domain.vault.decoding import shown_path
from armillary.infra import bus
from armillary.infra.db import transaction
from armillary.infra.errors import ArmillaryError
from armillary.infra.schema import SLUG
from armillary_companion.masking import mask
from armillary_companion.scrubbing import storable

_RUNS = "cron-runs"
_AT_ONCE = 200
_FIELDS = ("name", "schedule", "prompt", "cwd", "skill", "timeoutMs", "catchUp")
_TRIGGERS: dict[str | None, Trigger] = {"manual": "manual", "catch-up": "catch-up"}


def _free_id(db: Session, theirs: str, prompt: Any = None) -> str:
    """Nothing of the owner's is replaced. A job with this id and prompt is the same job, brought over by hand."""
    slug = theirs if re.fullmatch(SLUG, theirs) and len(theirs) <= MAX_ID else id_for(storable(theirs))
    for n in count():
        ours = f"{slug[: MAX_ID - 15]}-orrerium{f'-{n}' * (n > 1)}" if n else slug
        job = db.get(JobRow, ours)
        if job.prompt == prompt if job else not db.scalar(select(exists().where(RunRow.job_id == ours))):
            break
    return ours


def _import_job(db: Session, source: Source, place: str, record: Record, theirs: str, now: int) -> None:
    report, key = source.report, key_of(theirs)
    if mark_of(db, "job", key):
        report.known["crons"] += 1
        return
    # Its runs may have come before it, while it was not valid.
    ours = mark_of(db, "job-id", key) or _free_id(db, theirs, record.get("prompt"))
    if db.get(JobRow, ours):
        report.known["crons"] += 1
    else:
        fields = {name: record[name] for name in _FIELDS if name in record}
        if isinstance(limit := fields.get("timeoutMs"), int | float) and limit > MAX_TIMEOUT_MS:
            fields["timeoutMs"] = MAX_TIMEOUT_MS
            report.changed.add(place, "Its time limit was cut to a week")
        save_job(db, Job(**fields, id=ours, enabled=False, host=imported_host(db, now).name), now)
        report.added["crons"] += 1
        if ours != theirs:
            report.changed.add(f"{theirs[:60]} is now {ours}", "A job's id was taken or not valid")
    set_mark(db, "job", key, ours)
    set_mark(db, "job-id", key, ours)


def import_jobs(source: Source, now: int) -> None:
    seen = set[str]()
    for place, record in source.items("crons.json"):
        theirs = str(record.get("id") or id_for(storable(str(record.get("name")))))
        if theirs in seen:
            source.report.skipped.add(place, "An earlier job has the same id")
            continue
        seen.add(theirs)
        if ".." in re.split(r"[/\\]", theirs):
            source.report.skipped.add(theirs[:60], f"The runs of a job whose id leads out of {_RUNS}")
        try:
            with transaction() as db:
                take_turn(db)
                lock_jobs(db)
                _import_job(db, source, place, record, theirs, now)
        except ValidationError as error:
            fault = error.errors()[0]
            source.report.skipped.add(place, f"The job's {fault['loc'][0]} is not valid ({fault['msg']})")
        except ArmillaryError as error:
            source.report.skipped.add(place, f"The job cannot be saved ({str(error).rstrip('.')})")


def _job_for(db: Session, theirs: str, now: int) -> JobRow:
    """What its runs are shown to have run. Runs outlive their job, there as here."""
    ours = mark_of(db, "job-id", key_of(theirs))
    if ours is None:
        set_mark(db, "job-id", key_of(theirs), ours := _free_id(db, theirs))
    gone = {"name": ours, "kind": "agent", "agent": "claude-code", "prompt": "", "schedule": "", "slot_zone": "UTC"}
    return db.get(JobRow, ours) or JobRow(id=ours, timeout_ms=600_000, expect={}, **gone)


def _run(job: JobRow, record: Record, began: int, log: str | None, now: int) -> RunRow:
    run = new_run(job, _TRIGGERS.get(text(record, "trigger"), "schedule"), began)
    # Orrerium's slots are not ours, and must not take the place of one.
    run.slot, run.kind, run.demo, run.started_at = None, "agent", False, began
    run.ended_at = max(began, moment(record.get("endedAt"), now)[0] or began)
    code = record.get("exitCode")
    run.exit_code = code if type(code) is int and abs(code) < 2**63 else None
    run.state = "ok" if record.get("status") == "ok" else "failed"
    if run.state == "failed":
        said = "timed out or could not start" if code == -1 else f"exited with {run.exit_code}" if code else "failed"
        run.reason = f"It {said} under Orrerium."
    output = log or text(record, "outputTail") or ""
    # Masking starts before the cut, so that a secret which lies across it is known.
    run.output = storable(mask(output[-2 * runs.MAX_OUTPUT :]))[-runs.MAX_OUTPUT :]
    run.output_size = len(output) if len(output) > runs.MAX_OUTPUT else len(run.output)
    return run


def _import_runs(db: Session, source: Source, folder: str, batch: dict[str, tuple[str, Record]], now: int) -> None:
    theirs, report = shown_path(folder).removeprefix(f"{_RUNS}/"), source.report
    take_turn(db)
    host, job = imported_host(db, now), _job_for(db, theirs, now)
    dated = {key: moment(record.get("startedAt"), now) for key, (_, record) in batch.items()}
    new = enter_new(db, "run", [key for key, (began, _) in dated.items() if began])
    for key, (place, record) in batch.items():
        began, remark = dated[key]
        if began is None:
            report.skipped.add(place, str(remark))
        elif key not in new:
            report.known["runs"] += 1
        else:
            if remark:
                report.changed.add(place, remark)
            run = _run(job, record, began, source.text(f"{folder}/{record['startedAt']}.log"), now)
            session = re.sub(r"[^A-Za-z0-9._-]", "-", f"cron-{theirs}-{record['startedAt']}")[:128]
            its_own = select(SessionRow.public_id).filter_by(host_id=host.id, source="cron", agent_session_id=session)
            run.host_id, run.session_id = host.id, db.scalar(its_own)
            db.add(run)
            report.added["runs"] += 1
    if new:
        bus.announce(db, runs.TOPIC)


def import_runs(source: Source, now: int) -> None:
    """After the events, so that each run finds its session."""
    for name in source.logs_in(_RUNS):
        folder, repeats = name.removesuffix(".ndjson"), Repeats()
        keyed = ((repeats.key_of(folder, each[1].get("startedAt")), each) for each in source.records(name))
        while batch := dict(islice(keyed, _AT_ONCE)):
            with transaction() as db:
                _import_runs(db, source, folder, batch, now)
