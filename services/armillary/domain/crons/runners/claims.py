"""Hands runs to hosts, and takes in what becomes of them. A host reaches a run only by its own ticket."""

from sqlalchemy import ColumnElement, false, select
from sqlalchemy.orm import Session

from armillary.domain.crons import runs
from armillary.domain.crons.models import JobRow, RunRow
from armillary.domain.crons.runners.journal import READING, Reading, read_lines
from armillary.domain.crons.runners.models import ClaimRow, RunnerRow
from armillary.domain.crons.runners.protocol import Answer, Assignment, Claim, Ending, Progress, Standing
from armillary.domain.crons.runners.roster import note_heard, set_offer
from armillary.domain.crons.runners.sessions import tell_ending, tell_steps
from armillary.domain.crons.runs import Outcome
from armillary.infra.errors import InvalidInputError, TooLargeError
from armillary_companion.running.journal import HEAD_BYTES, TAIL_BYTES
from armillary_companion.scrubbing import scrub_text

_MAX_JOURNAL = 2 * (HEAD_BYTES + TAIL_BYTES)


def _waiting_for(runner: RunnerRow) -> ColumnElement[bool]:
    its = (RunRow.host_id == runner.host_id) | (RunRow.host_id.is_(None) if runner.is_servers else false())
    return its & (RunRow.state == "queued") & (RunRow.kind == "agent") & ~RunRow.demo


def _held(db: Session, host_id: int, ticket: str) -> tuple[RunRow, ClaimRow] | None:
    query = select(RunRow, ClaimRow).join(ClaimRow).where(ClaimRow.host_id == host_id, ClaimRow.ticket == ticket)
    found = db.execute(query.with_for_update()).first()
    return (found[0], found[1]) if found else None


def _assignment(run: RunRow) -> Answer:
    task = run.task
    given = Assignment(job=run.job_id, agent=task.agent, prompt=task.prompt, cwd=task.cwd, timeout_ms=task.timeout_ms)
    return Answer(run=given)


def _again(db: Session, run: RunRow, claim: ClaimRow, now: int) -> Answer:
    """A host asks with the same ticket only if the answer never reached it."""
    if claim.received or claim.reported:
        return Answer(spent=True)
    if run.state == "running" and not run.cancel_requested:
        runs.renew(db, run, now)
        return _assignment(run)
    if run.cancel_requested:
        runs.finish(db, run, Outcome("cancelled", "It was cancelled before it reached its host."), now)
    else:
        runs.finish(db, run, Outcome("lost", "It never reached its host, and did not run.", ended_at=run.ended_at), now)
    return Answer(spent=True)


def claim_run(db: Session, host_id: int, claim: Claim, now: int) -> Answer:
    # The lock makes a repeat of this request wait for its outcome.
    db.execute(select(RunnerRow.host_id).where(RunnerRow.host_id == host_id).with_for_update(key_share=True))
    runner = set_offer(db, host_id, claim.offer)
    note_heard(db, runner, now)
    if held := _held(db, host_id, claim.ticket):
        return _again(db, *held, now)
    oldest = select(RunRow).where(_waiting_for(runner)).order_by(RunRow.due_at, RunRow.id).limit(1)
    run = db.scalar(oldest.with_for_update(skip_locked=True))
    if run is None:
        return Answer()
    runs.begin(db, run, claim.ticket, now)
    db.add(ClaimRow(run_id=run.id, host_id=host_id, ticket=claim.ticket))
    return _assignment(run)


def has_work(db: Session, host_id: int) -> bool:
    runner = db.get(RunnerRow, host_id)
    return runner is not None and db.scalar(select(RunRow.id).where(_waiting_for(runner)).limit(1)) is not None


def _outcome(ending: Ending, reading: Reading) -> Outcome:
    reason, at = ending.reason and scrub_text(ending.reason), reading.last.at if reading.last else None
    match ending.how:
        case "exited":
            fault = reading.account.fault(ending.exit_code)
            return Outcome("failed" if fault else "ok", fault, ending.exit_code, ended_at=at)
        # Nobody asked for a stopped runner's run to end, so it must come to the owner's notice.
        case "refused" | "stopped":
            return Outcome("failed", reason, ended_at=at)
        case "overlap":
            return Outcome("skipped", reason, ended_at=at)
        case _:
            return Outcome(ending.how, reason, ended_at=at)


def take_progress(db: Session, host_id: int, progress: Progress, skew: int, now: int) -> Standing:
    """Safe to repeat. Lines that do not start where the last ended are left, and the answer says where that is."""
    if progress.lines[-1:] not in ("", "\n"):
        raise InvalidInputError("lines must end with a newline.")
    held = _held(db, host_id, progress.ticket)
    if held is None or held[1].reported:
        return Standing(received=progress.offset, closed=True)
    run, claim = held
    if run.state == "lost" and db.get(JobRow, run.job_id) is None:
        run.cancel_requested = True
    runs.renew(db, run, now)
    ending = progress.ending if progress.offset == claim.received else None
    lines = progress.lines if progress.offset == claim.received else ""
    if claim.received + len(lines) > _MAX_JOURNAL:
        raise TooLargeError(f"A run may send {_MAX_JOURNAL >> 20} MiB.")
    if run.state == "running":
        claim.shown_as, claim.settled = None, False
    if lines or ending:
        reading = READING.validate_json(claim.reading)
        output, happenings = read_lines(reading, run.task.agent, lines, claim.received, skew, now)
        runs.append_output(db, run, run.output_size, output)
        tell_steps(db, run, claim, reading, happenings)
        if ending:
            claim.reported = True
            runs.finish(db, run, _outcome(ending, reading), now)
            tell_ending(db, run, claim, reading)
        claim.received, claim.reading = claim.received + len(lines), READING.dump_json(reading).decode()
    cancel = not claim.reported and (run.cancel_requested or run.state != "running")
    return Standing(received=claim.received, cancel=cancel, closed=claim.reported)
