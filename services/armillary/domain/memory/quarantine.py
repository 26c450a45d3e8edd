"""Sets aside everything that a host or a session wrote, and undoes what it did to other facts."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ValidationError
from sqlalchemy import ColumnElement, and_, false, func, or_, select, true
from sqlalchemy.orm import Session, undefer

from armillary.domain.hosts.models import Host
from armillary.domain.memory import saving
from armillary.domain.memory.actors import Actor, label, mark_of
from armillary.domain.memory.deciding import deciding
from armillary.domain.memory.deriving import announce, entry_of
from armillary.domain.memory.editing import OvertakenError, revise, unwritable
from armillary.domain.memory.entries import Entry, Hand, new_id
from armillary.domain.memory.guarding import lineage
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Quarantine, Suspect
from armillary.domain.memory.terms import Authority, State
from armillary.domain.sessions.models import SessionRow
from armillary.infra.clock import now_ms
from armillary.infra.errors import InvalidInputError, NotFoundError, UnavailableError
from armillary.infra.settings import get_settings

PATH = "quarantine.json"


class Rule(BaseModel):
    id: str
    host: str | None = None
    mark: str | None = None
    session: str | None = None
    since: int

    def covers(self, hand: Hand) -> bool:
        on_host = self.host in (None, hand.host) or (self.mark is not None and self.mark == hand.mark)
        return bool(self.host or self.session) and on_host and self.session in (None, hand.session)

    def wrote(self) -> ColumnElement[bool]:
        marked = FactRow.line.contains(f" mark={self.mark} ", autoescape=True) if self.mark else false()
        on_host = or_(FactRow.host == self.host, marked) if self.host else true()
        return and_(on_host, FactRow.session == self.session if self.session else true())


class _Stored(BaseModel):
    version: Literal[1] = 1
    rules: list[Rule] = []


def rules() -> list[Rule]:
    """Raises if they cannot be read, since writing without them would let a suspect through."""
    try:
        content = saving.read(get_settings().memory_folder, PATH)
        return _Stored.model_validate_json(content.data.removeprefix(b"\xef\xbb\xbf")).rules if content else []
    except (OSError, ValidationError) as error:
        raise UnavailableError(
            f"{PATH} in the memory folder is unreadable, damaged or from a later version. Mend it or delete it."
        ) from error


def _save(db: Session, active: list[Rule]) -> None:
    data = _Stored(rules=active).model_dump_json(indent=2, exclude_none=True).encode() + b"\n"
    try:
        saving.replace(get_settings().memory_folder, PATH, lambda _: data)
    except saving.MovedError:
        raise OvertakenError from None
    except OSError as error:
        raise unwritable(PATH, error) from error
    announce(db)


def is_quarantined(actor: Actor) -> bool:
    return any(rule.covers(actor.hand()) for rule in rules())


def _under(db: Session, active: list[Rule], fact: FactRow) -> Entry:
    """The fact's entry as those rules would have it."""

    def suspect(hand: Hand | None) -> bool:
        return hand is not None and any(rule.covers(hand) for rule in active)

    def overtaken(link: Entry) -> bool:
        adopted = link.authority is Authority.HUMAN and suspect(link.writer)
        return adopted or (link.end is not None and not suspect(link.ender))

    def tainted(link: Entry) -> bool:
        return link.authority is not Authority.HUMAN and suspect(link.writer)

    entry = entry_of(fact)
    if entry.end is None:
        return replace(entry, held=tainted(entry))
    later = [entry_of(link) for link in lineage(db, fact) if link is not fact]
    # What was merged into a suspect's fact was never found wrong, and must not vanish with it.
    undone = suspect(entry.ender) or (entry.end is State.MERGED and any(map(tainted, later[:1])))
    return replace(entry, held=False, back=undone and not tainted(entry) and not any(map(overtaken, later)))


def enforce(db: Session, active: list[Rule]) -> None:
    """Makes every line agree with the rules. Call it within `deciding`."""
    ended_by_agent = FactRow.ended_by.in_([Authority.AGENT, Authority.PULLED])
    marked = FactRow.state.in_([State.QUARANTINED, State.MERGED]) | FactRow.line.contains(" back ")
    concerned = select(FactRow).where(or_(ended_by_agent, marked, *(rule.wrote() for rule in active)))
    facts = db.scalars(concerned.where(FactRow.state != State.REMOVED).options(undefer(FactRow.line))).all()
    revise(db, [(fact, entry) for fact in facts if (entry := _under(db, active, fact)) != entry_of(fact)])


def has_strays(db: Session, active: list[Rule]) -> bool:
    """Whether a suspect's line is in force, as after a crash or the return of an older file."""
    loose = FactRow.state.in_([State.CURRENT, State.CHALLENGE]) & (FactRow.authority != Authority.HUMAN)
    by_suspect = or_(false(), *(rule.wrote() for rule in active if rule.host or rule.session))
    return bool(active) and db.scalar(select(FactRow.id).where(loose, by_suspect).limit(1)) is not None


def describe(db: Session, rule: Rule) -> Quarantine:
    held = select(func.count()).where(FactRow.state == State.QUARANTINED, rule.wrote())
    return Quarantine(id=rule.id, host=rule.host, session=rule.session, since=rule.since, facts=db.scalar(held) or 0)


def _rule_for(db: Session, suspect: Suspect) -> Rule:
    name, session = label(suspect.host), label(suspect.session)
    if not (name or session):
        raise InvalidInputError("Name a host or a session.")
    # The dashboard knows a session by an id that may differ from the agent's own.
    session = label(db.scalar(select(SessionRow.agent_session_id).where(SessionRow.public_id == session))) or session
    mark = None
    if name and (host := db.scalar(select(Host).where(Host.name == name))):
        mark = mark_of(host)
    elif name and (fact := db.scalar(select(FactRow).where(FactRow.host == name).limit(1))):
        mark = entry_of(fact).writer.mark
    return Rule(id=new_id(), host=name, mark=mark, session=session, since=now_ms())


def impose(db: Session, suspect: Suspect) -> Quarantine:
    def decide() -> Quarantine:
        active, new = rules(), _rule_for(db, suspect)
        rule = next((rule for rule in active if (rule.host, rule.session) == (new.host, new.session)), new)
        if rule is new:
            _save(db, active := [*active, rule])
        enforce(db, active)
        return describe(db, rule)

    return deciding(db, decide)


def lift(db: Session, rule_id: str) -> None:
    def decide() -> None:
        before = rules()
        if (active := [rule for rule in before if rule.id != rule_id]) == before:
            raise NotFoundError("There is no such quarantine. It may have been lifted already.")
        # The rule goes last, so that a lifting which is cut short can be repeated.
        enforce(db, active)
        _save(db, active)

    deciding(db, decide)
