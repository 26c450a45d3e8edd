"""Runs of kind `ask`. All that they need is in Postgres, so whichever service looks next carries them on."""

import math
import secrets
from contextlib import suppress

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from armillary.domain.ask import queue
from armillary.domain.ask.models import AskRow
from armillary.domain.ask.schemas import Answer
from armillary.domain.crons import runs
from armillary.domain.crons.models import RunRow
from armillary.domain.crons.runs import Outcome
from armillary.domain.hosts.models import DIRECT
from armillary.domain.sessions.dialects.run import MARK
from armillary.domain.sessions.events import Event
from armillary.domain.sessions.models import SessionRow
from armillary.domain.sessions.store import store_events
from armillary.domain.usage.recording import record
from armillary.domain.usage.spending import Report, Response, Spent, Statement, Tokens
from armillary.domain.usage.totals import session_total
from armillary.infra.errors import UnavailableError
from armillary_companion.scrubbing import scrub

SOURCE = "cron"
WORKER_PATIENCE_MS = 20_000
"""A worker that has lost its own lease may still come back."""
_PREFIX = "cron-"
_EVENTS = ("began", "prompt", "answered", "ended")
_HOW = {"ok": "done", "checking": "done", "cancelled": "interrupted"}


def run_of(ask_id: str) -> int | None:
    """The run that put this question, if any did."""
    return int(ask_id.split("-")[1]) if ask_id.startswith(_PREFIX) else None


def _tell(db: Session, run: RunRow, at: int, said: dict[str, dict[str, object]]) -> int | None:
    """Adds events to the run's session, and gives its key unless it was deleted."""
    name, events = f"{_PREFIX}{run.job_id}-{run.started_at}", []
    for event, fields in said.items():
        tick, payload = at * 1_000_000 + _EVENTS.index(event), scrub({MARK: run.id, "event": event, **fields})
        events.append(Event(DIRECT, f"{SOURCE}:{run.claim}:{event}", SOURCE, name, "", tick, at, at, payload))
    store_events(db, events)
    its_own = (SessionRow.host_id == DIRECT, SessionRow.source == SOURCE, SessionRow.agent_session_id == name)
    found = db.execute(select(SessionRow.id, SessionRow.public_id).where(*its_own)).first()
    run.session_id = found.public_id if found else None
    return int(found.id) if found else None


def _start(db: Session, run: RunRow, now: int) -> None:
    ask_id, prompt = f"{_PREFIX}{run.id}-{secrets.token_hex(6)}", run.task.prompt
    # With no worker it stays queued, and is tried again until it is missed.
    with suppress(UnavailableError):
        queue.submit(db, ask_id, prompt, [], awaited=False)
        runs.begin(db, run, ask_id, now)
        _tell(db, run, now, {"began": {}, "prompt": {"prompt": prompt}})


def _move_cost(db: Session, run: RunRow, session: int, answer: Answer, at: int) -> None:
    """From the question's row to the session, since Stats adds up both."""
    if not (answer.usage and answer.model and run.claim):
        return
    tokens = Tokens(**answer.usage.model_dump(by_alias=False))
    record(db, session, {run.claim: Response(None, answer.model, at, tokens)})
    listed = session_total(db, session).cost_usd
    # A local model is free, and the `cli` provider gives its own figure.
    if answer.cost_usd is not None and (listed is None or not math.isclose(listed, answer.cost_usd, abs_tol=1e-8)):
        record(db, session, {}, Statement([Report(at, {answer.model: Spent(tokens, answer.cost_usd)})]))
    db.execute(update(AskRow).where(AskRow.id == run.claim).values(model=None, usage=None, cost_usd=None))


def _end_session(db: Session, run: RunRow, answer: Answer | None, at: int) -> None:
    said: dict[str, dict[str, object]] = {"answered": {"reply": answer.answer, "model": answer.model}} if answer else {}
    session = _tell(db, run, at, said | {"ended": {"how": _HOW.get(run.state, "failed"), "reason": run.reason}})
    if session and answer:
        _move_cost(db, run, session, answer, at)


def _outcome(db: Session, run: RunRow, progress: queue.Progress, now: int) -> Outcome | None:
    ended = db.scalar(select(AskRow.ended_at).where(AskRow.id == run.claim))
    at = round(ended.timestamp() * 1000) if ended else now
    if answer := progress.answer:
        remark = "The model reached its limit before the end of its answer." if answer.truncated else None
        return Outcome("ok", remark, cost_usd=answer.cost_usd, ended_at=at)
    if progress.state == "failed":
        return Outcome("failed", progress.error or "The model gave no answer.", ended_at=at)
    if run.cancel_requested:
        return Outcome("cancelled", "It was cancelled.")
    if progress.state in ("queued", "running"):
        run.leased_until = now + WORKER_PATIENCE_MS
    elif now > (run.leased_until or 0):
        return Outcome("lost", "The ask worker was lost before its answer was collected.", ended_at=at)
    limit = run.task.timeout_ms
    if now - (run.started_at or now) >= limit:
        fault = "No ask worker was free" if progress.state == "queued" else "The answer was not complete"
        return Outcome("timed-out", f"{fault} within the limit of {limit / 1000:g} s.")
    return None


def advance(db: Session, run: RunRow, now: int) -> None:
    """Takes a locked run as far as it can go for now."""
    if run.state == "queued":
        _start(db, run, now)
    elif run.state == "running" and run.claim:
        progress = queue.look_in(db, run.claim)
        if outcome := _outcome(db, run, progress, now):
            runs.append_output(db, run, 0, progress.text)
            runs.finish(db, run, outcome, now)
            queue.close(db, run.claim)
            _end_session(db, run, progress.answer, run.ended_at or now)


def draft(db: Session, run: RunRow) -> str:
    """The answer so far of one that is running."""
    row = db.execute(select(AskRow.draft, AskRow.answer).where(AskRow.id == run.claim)).first()
    return str(row.answer["answer"] if row.answer else row.draft or "") if row else ""
