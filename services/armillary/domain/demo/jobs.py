"""A few jobs with a week of history. They belong to the demo's hosts, and go with them."""

from dataclasses import dataclass, field
from itertools import takewhile
from random import Random
from zoneinfo import ZoneInfo

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from armillary.domain.crons.jobs import save_job
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.schedules import parse, slots_after
from armillary.domain.crons.schemas import Ending, Expectations, Job
from armillary.domain.crons.slots import new_run
from armillary.domain.demo.fleet import HOME, HOSTS

WEEK_MS = 7 * 24 * 3_600_000
_LAPTOP, _DESKTOP, _SERVER = HOSTS
_AWAY: tuple[Ending, str] = ("missed", "Its host was away, or its runner was not running.")


@dataclass(frozen=True)
class _Part:
    job: Job
    seconds: int
    output: str
    mishaps: dict[int, tuple[Ending, str]] = field(default_factory=dict)
    """By how many runs ago."""


_PARTS = (
    _Part(
        Job(
            id="demo-triage",
            name="Morning triage",
            schedule="daily@07:30",
            prompt="Read the issues opened since yesterday, label each, and list those that need an answer.",
            host=_LAPTOP,
            cwd=f"{HOME}/code/tide-tables",
            expect=Expectations(output_matches=r"Labelled \d+"),
        ),
        95,
        "Reading the issues opened since yesterday.\n\nLabelled 4 issues. One needs an answer:\n"
        "- High water is an hour early on the day the clocks change.\n",
        {3: _AWAY},
    ),
    _Part(
        Job(
            id="demo-backups",
            name="Check the backups",
            schedule="0 */2 * * *",
            prompt="Check that the newest snapshot is under three hours old and that one file restores from it.",
            host=_SERVER,
            agent="gemini-cli",
            cwd=f"{HOME}/code/homelab",
            timeout_ms=300_000,
        ),
        25,
        "Listing the snapshots.\n\nThe newest is 41 minutes old. A file restored from it matches the original.\n",
        {17: ("timed-out", "It was stopped at its limit of 5 minutes.")},
    ),
    _Part(
        Job(
            id="demo-audit",
            name="Audit dependencies",
            schedule="0 18 * * 1,3,5",
            prompt="Check the dependencies for known faults, and open a branch that updates any that has one.",
            host=_DESKTOP,
            agent="codex",
            cwd=f"{HOME}/code/seed-ledger",
        ),
        210,
        "Reading the lock file.\n\nNone of the 63 packages has a known fault.\n",
        {2: ("failed", "The model's API answered 529: overloaded.")},
    ),
)


def add_jobs(db: Session, now: int) -> None:
    random = Random(0)
    for part in _PARTS:
        # Nothing of the person's own may be replaced, or be mixed with made-up runs.
        if db.get(JobRow, part.job.id) or db.scalar(select(exists().where(RunRow.job_id == part.job.id))):
            continue
        job = save_job(db, part.job, now)
        past = slots_after(parse(job.schedule), ZoneInfo(job.slot_zone), now - WEEK_MS)
        for ago, slot in enumerate(reversed(list(takewhile(lambda slot: slot <= now, past)))):
            run = new_run(job, "schedule", slot)
            run.state, run.reason = part.mishaps.get(ago, ("ok", None))
            ms = job.timeout_ms if run.state == "timed-out" else round(part.seconds * random.uniform(700, 1300))
            run.ended_at = min(slot + ms, now)
            if run.state != "missed":
                output = part.output if run.state == "ok" else part.output.partition("\n")[0]
                run.started_at, run.output, run.output_size = slot, output, len(output)
            db.add(run)
