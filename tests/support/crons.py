"""Jobs in this process, on a clock that the test moves."""

from datetime import datetime

from armillary.domain.crons import history, jobs, listing, runs, ticking
from armillary.domain.crons.models import RunRow
from armillary.domain.crons.schemas import Job
from armillary.domain.needs.kinds.crons import CRON
from armillary.infra.db import transaction

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000


def at(moment):
    return int(datetime.fromisoformat(moment).timestamp()) * 1000


def do(step, *arguments, **options):
    with transaction() as db:
        return step(db, *arguments, **options)


class Desk:
    """Works on the job `job` unless told otherwise. It stands in for the runner too."""

    def __init__(self, monkeypatch, now):
        self.now = now
        monkeypatch.setattr(ticking, "now_ms", lambda: self.now)

    def save(self, schedule="every 1h", **fields):
        do(jobs.save_job, Job(**{"name": "Job", "prompt": "Look.", "schedule": schedule, **fields}), self.now)

    def tick(self, later=0):
        self.now += later
        for step in (ticking.collect_answers, ticking.sweep_runs, ticking.claim_slots, ticking.put_questions):
            do(step)

    def runs(self, job="job"):
        """Oldest first."""
        return do(history.find_runs, RunRow.job_id == job)[::-1]

    def states(self, job="job"):
        return [run.state for run in self.runs(job)]

    def job(self, job="job"):
        return next(each for each in do(listing.list_jobs).jobs if each.id == job)

    def detail(self, run, job="job"):
        return do(history.run_detail, job, run)

    def needs(self):
        return do(lambda db: list(CRON.find(db, self.now)))

    def on(self, run, step, *arguments):
        return do(lambda db: step(db, runs.lock_run(db, run), *arguments))

    def take(self, job="job"):
        (run,) = (each.id for each in self.runs(job) if each.state == "queued")
        self.on(run, runs.begin, "a runner", self.now)
        return run

    def end(self, run, state="ok", reason=None):
        return self.on(run, runs.finish, runs.Outcome(state, reason), self.now)
