"""What an agent is told with a prompt."""

from contextlib import suppress
from typing import Annotated

import anyio
import structlog
from fastapi import APIRouter, Query, Request
from sqlalchemy.orm import Session

from armillary.domain.access.scopes import Caller
from armillary.domain.memory.actors import Actor, actor_for
from armillary.domain.whisper import answering, feedback, journal
from armillary.domain.whisper.answering import Deadline
from armillary.domain.whisper.schemas import Trial, TrialRequest, Whisper, WhisperLog, WhisperRequest, WhisperVote
from armillary.gateway.gate import caller_of
from armillary.infra.db import OUTAGES, transaction

log = structlog.get_logger()
router = APIRouter(prefix="/api/whisper", tags=["memory"])
COMMIT_SECONDS = 0.2
"""An answer that was ready by the deadline has this long to be recorded."""


def _asker(db: Session, caller: Caller, body: WhisperRequest) -> Actor:
    answering.bound_statements(db, max(body.wait_ms / 1000, 1))
    return actor_for(db, caller, as_agent=True, session_id=body.session_id, cwd=body.cwd, remote=body.remote)


def _context(caller: Caller, body: WhisperRequest, deadline: Deadline) -> str:
    try:
        with transaction() as db:
            return answering.whisper(db, _asker(db, caller, body), body, deadline)
    except (TimeoutError, *OUTAGES):
        pass
    except Exception:
        log.exception("a whisper failed")
    with suppress(*OUTAGES), transaction() as db:
        answering.log_outcome(db, _asker(db, caller, body), body, deadline, "late" if deadline.left <= 0 else "failed")
    return ""


@router.post("")
async def whisper(body: WhisperRequest, request: Request) -> Whisper:
    """What to add to this prompt. When it runs out of time, or anything fails, it says nothing."""
    deadline, context = Deadline(body.wait_ms / 1000), ""
    with anyio.move_on_after(deadline.seconds + COMMIT_SECONDS):
        context = await anyio.to_thread.run_sync(_context, caller_of(request), body, deadline, abandon_on_cancel=True)
    return Whisper(context=context)


@router.post("/trial")
def try_whisper(body: TrialRequest) -> Trial:
    """What a new session in that project would be told, and why. Nothing is recorded."""
    with transaction() as db:
        return answering.try_prompt(db, body)


@router.get("/log")
def whisper_log(
    spoke: bool | None = None,
    before: Annotated[int | None, Query(ge=0, lt=2**53)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 30,
) -> WhisperLog:
    with transaction() as db:
        return journal.read_log(db, spoke=spoke, before=before, limit=limit)


@router.post("/feedback", status_code=204)
def whisper_feedback(body: WhisperVote) -> None:
    """The person's vote on a candidate, for prompts that share those words with it."""
    with transaction() as db:
        feedback.person_feedback(db, body)
