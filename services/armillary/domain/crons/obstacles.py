"""Why a job cannot run as things stand. A host that is only asleep is no obstacle."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.ask.models import RecipientRow
from armillary.domain.ask.schemas import Recipient
from armillary.domain.crons.models import JobRow
from armillary.domain.crons.runners.roster import Runner, list_runners
from armillary.domain.orrerium.host import STAND_IN
from armillary.infra.clock import now_ms

_NO_SERVER_RUNNER = (
    "The server has no runner. Choose a host that has one, or start the server's: "
    "`docker compose --profile runner up -d`, or set `ARMILLARY_RUNNER_FOLDER` for `armillary up`."
)
_NO_HOST_RUNNER = (
    "Its host has no runner. Run `python3 ~/.armillary/companion.pyz runner enable --folder DIR --service` there."
)
NEEDS_A_HOST = "This job came from Orrerium, which ran it on its own machine. Give it a host, and then switch it on."
_NO_MODEL = "No model is set up, so each answer will be the passages that match best. Set `ARMILLARY_AI_PROVIDER`."


def no_runner(job: JobRow) -> str:
    return _NO_SERVER_RUNNER if job.host_id is None else _NO_HOST_RUNNER


def _of_agent(job: JobRow, runners: list[Runner]) -> str | None:
    its_own = (each for each in runners if (each.is_servers if job.host_id is None else each.host_id == job.host_id))
    runner = next(its_own, None)
    if runner is None:
        return no_runner(job)
    if runner.heard_at is None:
        return f"The runner on {runner.host} is enabled, but has never been started."
    if job.agent not in runner.agents:
        return f"The runner on {runner.host} does not run {job.agent}."
    # Only the host can follow links, or expand `~`.
    cwd = job.cwd or ""
    if cwd.startswith("/") and not any(f"{cwd}/".startswith(f"{each.rstrip('/')}/") for each in runner.folders):
        return f"{cwd} is not below a folder that {runner.host} allows: {', '.join(runner.folders)}."
    return None


def _of_ask(db: Session) -> str | None:
    reported = db.scalar(select(RecipientRow.recipient))
    if reported is None:
        return None
    recipient = Recipient(**reported)
    return _NO_MODEL if recipient.provider == "none" else recipient.problem


def obstacles(db: Session, jobs: Sequence[JobRow]) -> dict[str, str | None]:
    """By job id. Commands in the text stand between backticks."""
    runners, of_ask = list_runners(db, now_ms()), _of_ask(db)
    found = {job.id: of_ask if job.kind == "ask" else _of_agent(job, runners) for job in jobs if not job.demo}
    stand_in = db.scalar(select(STAND_IN))
    return found | {job.id: NEEDS_A_HOST for job in jobs if stand_in and job.host_id == stand_in}
