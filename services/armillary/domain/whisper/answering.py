"""From a prompt to what an agent is told. A trial takes the same steps, and keeps nothing."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import Host
from armillary.domain.hosts.protocol import Report
from armillary.domain.memory.actors import Actor
from armillary.domain.memory.terms import Authority
from armillary.domain.whisper import journal
from armillary.domain.whisper.candidates import gather
from armillary.domain.whisper.fence import write_whisper
from armillary.domain.whisper.gate import Candidate, judge
from armillary.domain.whisper.prompts import own_words, parts_of, why_idle
from armillary.domain.whisper.repeats import still_known
from armillary.domain.whisper.schemas import Outcome, Trial, TrialRequest, WhisperRequest
from armillary.domain.whisper.uses import Use, record_consultation, record_uses

AFTER_THE_MODEL = 0.4
"""What is kept of the deadline for matching words, when the model is still loading."""
TRIAL_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Deadline:
    seconds: float
    began: float = field(default_factory=time.monotonic)

    @property
    def spent(self) -> float:
        return time.monotonic() - self.began

    @property
    def left(self) -> float:
        return self.seconds - self.spent


@dataclass(frozen=True, slots=True)
class _Answer:
    outcome: Outcome
    context: str = ""
    judged: Sequence[Candidate] = ()
    lexical: str | None = None


def _answer(db: Session, actor: Actor, prompt: str, folders: Sequence[str], deadline: Deadline) -> _Answer:
    if idle := why_idle(text := own_words(prompt)):
        return _Answer(idle)
    if not (parts := parts_of(text)):
        return _Answer("unrelated")
    found = gather(db, parts, actor.project, folders, lambda: max(deadline.left - AFTER_THE_MODEL, 0))
    passing = {each.subject for each in found.candidates if each.margin >= 0}
    judged = judge(found.candidates, still_known(db, actor, passing))
    context = write_whisper(judged)
    quiet: Outcome = "repeat" if any(each.verdict == "repeat" for each in judged) else "unrelated"
    return _Answer("spoke" if context else quiet, context, judged, found.lexical)


def bound_statements(db: Session, seconds: float) -> None:
    db.execute(select(func.set_config("statement_timeout", str(max(round(seconds * 1000), 1)), True)))


def _keeps_words(db: Session, actor: Actor, request: WhisperRequest) -> bool:
    report = db.scalar(select(Host.report).where(Host.id == actor.host_id)) or {}
    return not (request.metadata_only or Report.model_validate(report).metadata_only)


def whisper(db: Session, actor: Actor, request: WhisperRequest, deadline: Deadline) -> str:
    """Raises TimeoutError if the agent has stopped waiting, so that nothing counts as given."""
    answer = _answer(db, actor, request.prompt, request.folders, deadline)
    if deadline.left <= 0:
        raise TimeoutError
    if not _keeps_words(db, actor, request):
        for each in answer.judged:
            each.words = frozenset()
    if answer.outcome in ("spoke", "repeat", "unrelated"):
        record_consultation(db, actor)
    given = [each for each in answer.judged if each.verdict == "given"]
    record_uses(db, actor, "whispered", [Use(each.kind, each.subject, each.mark, sorted(each.words)) for each in given])
    log_outcome(db, actor, request, deadline, answer.outcome, answer.judged, answer.lexical)
    return answer.context


def log_outcome(
    db: Session,
    actor: Actor,
    request: WhisperRequest,
    deadline: Deadline,
    outcome: Outcome,
    judged: Sequence[Candidate] = (),
    lexical: str | None = None,
) -> None:
    prompt = own_words(request.prompt) if _keeps_words(db, actor, request) else None
    journal.add(db, actor, journal.Entry(prompt, outcome, lexical, round(deadline.spent * 1000), judged))


def try_prompt(db: Session, request: TrialRequest) -> Trial:
    """As a new session in that project. It waits for the model, as a second prompt would not have to."""
    actor = Actor(Authority.AGENT, project=request.project or None)
    answer = _answer(db, actor, request.prompt, (), Deadline(TRIAL_SECONDS))
    weighed = journal.weighed(answer.judged, journal.TRIED)
    journal.mark_up(db, weighed)
    return Trial(context=answer.context, outcome=answer.outcome, lexical=answer.lexical, candidates=weighed)
