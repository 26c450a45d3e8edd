"""Makes each run one session.

The session has the agent's own id, so hooks and transcripts find the same one. Its steps come from the result stream
only while neither of those has told of it, and its usage is a total that their responses are taken out of.
"""

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.access.models import Token
from armillary.domain.crons.models import RunRow
from armillary.domain.crons.runners.journal import READING, Happening, Moment, Reading
from armillary.domain.crons.runners.models import ClaimRow, RunnerRow
from armillary.domain.crons.runs import TOPIC
from armillary.domain.hosts.models import Host
from armillary.domain.sessions.derive import STATE, Checkpoint
from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.run import MARK
from armillary.domain.sessions.events import Event
from armillary.domain.sessions.identity import SessionKey, find_sessions
from armillary.domain.sessions.models import SessionRow
from armillary.domain.sessions.signals import Repo
from armillary.domain.sessions.store import lock_hosts, store_events
from armillary.domain.usage import recording
from armillary.domain.usage.models import StatementRow
from armillary.domain.usage.spending import Report, Statement
from armillary.domain.usage.totals import session_total
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary_companion.scrubbing import scrub_text

_SKEW_DRIFT_MS = 5_000
"""A total covers only the responses before it, and each is timed by another measure of the host's clock."""
_FOLLOWED_MS = 10 * 60_000
"""How long after a run its transcript may still change its cost."""
_HOW = {"ok": "done", "checking": "done", "cancelled": "interrupted", "lost": "lost"}


def _host_of_session(db: Session, claim: ClaimRow, reading: Reading) -> int:
    """The server's machine may have joined as a host too, whose hooks and transcripts then tell of the same session."""
    machine, home = fields.text(reading.start, "machine"), fields.text(reading.start, "home")
    if not (machine and db.scalar(select(RunnerRow.is_servers).where(RunnerRow.host_id == claim.host_id))):
        return claim.host_id
    same = select(Host.id).join(Token).where(Host.home == home, Host.report["machine"].astext == machine)
    return db.scalar(same.order_by(Host.joined_at.desc()).limit(1)) or claim.host_id


def _store(db: Session, claim: ClaimRow, reading: Reading, key: SessionKey, happenings: list[Happening]) -> None:
    found = fields.mapping(reading.start, "repo")
    repo = Repo(root, fields.text(found, "remote")) if (root := fields.text(found, "root")) else None
    shared = {MARK: claim.run_id, "cwd": fields.folder(reading.start), "model": reading.account.model}
    events = [
        Event(
            key.host_id,
            f"run:{claim.ticket}:{name}",
            key.source,
            key.agent_session_id,
            *moment,
            {**shared, **payload},
            repo,
        )
        for name, moment, payload in happenings
    ]
    store_events(db, events)


def _find(db: Session, key: SessionKey) -> Checkpoint | None:
    """None if it was deleted."""
    lock_hosts(db, [key.host_id])
    return find_sessions(db, [key]).get(key)


def _open(db: Session, run: RunRow, claim: ClaimRow, reading: Reading, first: Moment) -> SessionKey:
    if reading.session:
        return SessionKey(*reading.session)
    key = SessionKey(claim.host_id, "cron", f"cron-{run.job_id}-{run.started_at}")
    if reading.account.session:
        key = SessionKey(_host_of_session(db, claim, reading), run.task.agent, reading.account.session)
    reading.session, prompt = key, {"event": "prompt", "prompt": scrub_text(run.task.prompt)}
    _store(db, claim, reading, key, [Happening("!0", first, {"event": "began"}), Happening("!1", first, prompt)])
    if session := _find(db, key):
        run.session_id = db.scalar(select(SessionRow.public_id).where(SessionRow.id == session.id))
        bus.announce(db, TOPIC)
    return key


def tell_steps(db: Session, run: RunRow, claim: ClaimRow, reading: Reading, happenings: list[Happening]) -> None:
    if not (reading.account.session and reading.first):
        return
    key = _open(db, run, claim, reading, reading.first)
    # The fold would pass them over, so they are not stored either.
    session = _find(db, key) if happenings else None
    if session and not (session.transcribed or STATE.validate_json(session.state).has_own_hooks):
        _store(db, claim, reading, key, happenings)


def _record_totals(db: Session, session: Checkpoint, reading: Reading, at: int) -> None:
    spent = {model: total for model, total in reading.account.spent.items() if any(total.tokens)}
    stated = select(StatementRow.session_id).where(StatementRow.session_id == session.id)
    # A transcript's own statement is the same or later.
    if spent and not (session.transcribed and db.scalar(stated)):
        recording.record(db, session.id, {}, Statement([Report(at + _SKEW_DRIFT_MS, spent)]))


def _update_cost(db: Session, run: RunRow) -> None:
    session = db.scalar(select(SessionRow.id).where(SessionRow.public_id == run.session_id))
    if session is None:
        return
    # A run has no way to say "at least", and the part with a known price may be a tiny one.
    cost = total.cost_usd if (total := session_total(db, session)).complete else None
    if cost != run.cost_usd:
        run.cost_usd = cost
        bus.announce(db, TOPIC)


def tell_ending(db: Session, run: RunRow, claim: ClaimRow, reading: Reading) -> None:
    """Again whenever the run's state changes after its end. The last telling stands."""
    claim.shown_as = run.state
    # A run that was lost before it named its session may yet name it, and must not have two.
    if run.state == "skipped" or not (reading.first and reading.last and (reading.session or claim.reported)):
        return
    key, reading.verdicts = _open(db, run, claim, reading, reading.first), reading.verdicts + 1
    verdict = {"event": "ended", "how": _HOW.get(run.state, "failed"), "reason": run.reason}
    _store(db, claim, reading, key, [Happening(f"end.{reading.verdicts:06}", reading.last, verdict)])
    if session := _find(db, key):
        _record_totals(db, session, reading, reading.last.at)
        _update_cost(db, run)


def follow_ended_runs(db: Session) -> None:
    """For what happens without the host: a lapsed lease, a note that never changed, a transcript that comes late."""
    query = select(RunRow, ClaimRow).join(ClaimRow).where(~ClaimRow.settled, RunRow.state != "running")
    ended = db.execute(query.order_by(RunRow.id).limit(200).with_for_update(skip_locked=True)).all()
    untold = {run.id: READING.validate_json(claim.reading) for run, claim in ended if claim.shown_as != run.state}
    lock_hosts(db, (reading.session[0] for reading in untold.values() if reading.session))
    for run, claim in ended:
        if reading := untold.get(run.id):
            tell_ending(db, run, claim, reading)
            claim.reading = READING.dump_json(reading).decode()
        _update_cost(db, run)
        claim.settled = run.state != "checking" and now_ms() > (run.leased_until or 0) + _FOLLOWED_MS
