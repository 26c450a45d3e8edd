"""Remembering and forgetting, each as far as the actor's authority goes."""

from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.memory import guarding
from armillary.domain.memory.actors import MAX_PROJECT, Actor, label
from armillary.domain.memory.admission import admitted_text, check_quota, refuse_secrets
from armillary.domain.memory.deciding import deciding, find_fact
from armillary.domain.memory.deriving import entry_of
from armillary.domain.memory.editing import revise
from armillary.domain.memory.entries import Entry, Hand, new_id
from armillary.domain.memory.models import FactRow, FileRow
from armillary.domain.memory.quarantine import is_quarantined
from armillary.domain.memory.schemas import Fact, Remember, Remembered
from armillary.domain.memory.terms import Authority, Outcome, State
from armillary.domain.memory.topics import is_archived, is_conflict_copy, topic_path
from armillary.domain.memory.visibility import current
from armillary.domain.memory.wording import gist, seal, tidy
from armillary.domain.vault.decoding import fold
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError, ForbiddenError, InvalidInputError


def ended(fact: FactRow, end: State, hand: Hand, successor: str | None = None) -> tuple[FactRow, Entry]:
    """A change for `revise`."""
    return fact, replace(entry_of(fact), end=end, ender=hand, successor=successor, held=False, back=False)


def may_change(actor: Actor, fact: FactRow) -> bool:
    """Whether the actor may replace or forget it outright."""
    if actor.is_person:
        return True
    outranked = Authority(fact.authority).rank > actor.authority.rank
    return not (outranked or fact.pinned or fact.promoted or fact.project not in (None, actor.project))


def expect(fact: FactRow, text: str | None, *states: State) -> None:
    if fact.state not in states:
        then = f" by {fact.successor_id}" if fact.successor_id and fact.state != State.REMOVED else ""
        raise ConflictError(f"The fact {fact.id} has changed: its state is now {fact.state}{then}. Look it up again.")
    if text is not None and tidy(text) != fact.text:
        raise ConflictError(f"The fact {fact.id} has changed: its text is not the one expected. Look it up again.")


def file_for(db: Session, path: str) -> str:
    """An existing file whose name differs only in case is the same topic, as it would be on a Mac."""
    alike = [known for known in db.scalars(select(FileRow.path)) if fold(known) == fold(path)]
    return path if path in alike else min(alike, default=path)


@dataclass
class _Write:
    db: Session
    actor: Actor
    request: Remember
    text: str
    path: str

    def decide(self) -> Remembered:
        db, request = self.db, self.request
        target = find_fact(db, request.target_id) if request.target_id else None
        if target:
            expect(target, request.expected_text, State.CURRENT)
        if self.actor.is_person:
            if target and target.text == self.text:
                return self._adopt(target)
            twin = self._twin(besides=target)
            return self._replace(target, twin) if target else self._adopt(twin) if twin else self._add()
        if is_quarantined(self.actor):
            return self._set_aside(Outcome.QUARANTINED, request.target_id or self._disputed())
        twin = self._twin()
        if twin and (target is None or twin is target) and not self._undoes_an_edit(twin, target):
            if not self._outlasts(twin):
                return Remembered(id=twin.id, outcome=Outcome.DUPLICATE)
            target = twin
        if target and not may_change(self.actor, target):
            return self._set_aside(Outcome.CHALLENGED, target.id)
        if disputed := self._disputed():
            return self._set_aside(Outcome.CHALLENGED, disputed)
        if target:
            return self._replace(target, twin if twin is not target else None)
        return self._revive() or self._add()

    def _disputed(self) -> str | None:
        db, project = self.db, self.actor.project
        return guarding.withdrawn(db, self.text, project) or guarding.contradicted(db, self.text, project)

    def _outlasts(self, twin: FactRow) -> bool:
        """As a mere duplicate, it would be lost when the twin expires."""
        ends, wanted = twin.expires_at, self.request.expires_at
        return ends is not None and (wanted is None or wanted > ends) and may_change(self.actor, twin)

    def _twin(self, besides: FactRow | None = None) -> FactRow | None:
        """A current fact that says the same, and that counts wherever this one would."""
        alike = select(FactRow).where(
            FactRow.gist == gist(self.text), current(), FactRow.id != (besides.id if besides else "")
        )
        project = self.request.project if self.actor.is_person else self.actor.project
        found = [
            fact
            for fact in self.db.scalars(alike.order_by(FactRow.revision))
            if fact.project == project
            or fact.promoted
            or fact.id == self.request.target_id
            or (fact.project is None and fact.authority != Authority.AGENT)
            or (self.actor.is_person and project is None)
        ]
        return max(found, key=lambda f: (f.id == self.request.target_id, Authority(f.authority).rank), default=None)

    def _undoes_an_edit(self, twin: FactRow, target: FactRow | None) -> bool:
        """A change of case or punctuation counts when a person made it, or when it is asked for by name."""
        if twin.text == self.text:
            return False
        earlier = select(FactRow.id).where(FactRow.successor_id == twin.id, FactRow.text == self.text)
        corrected = twin.authority == Authority.HUMAN and self.db.scalar(earlier.where(FactRow.state == State.REPLACED))
        return bool(target or corrected or guarding.edited_away(self.db, self.text, self.actor.project, exactly=True))

    def _entry(self) -> Entry:
        request = self.request
        project = request.project if self.actor.is_person else self.actor.project or request.project
        hand = self.actor.hand()
        return Entry(new_id(), self.text, seal(self.text), hand, project, request.pinned, expires=request.expires_at)

    def _beside(self, fact: FactRow | None) -> str:
        fit = fact and fact.state != State.REMOVED and not is_archived(fact.path) and not is_conflict_copy(fact.path)
        return fact.path if fact and fit else file_for(self.db, self.path)

    def _add(self) -> Remembered:
        check_quota(self.db, self.actor)
        entry = self._entry()
        revise(self.db, added=[(self._beside(None), entry)])
        return Remembered(id=entry.id, outcome=Outcome.ADDED)

    def _adopt(self, twin: FactRow) -> Remembered:
        """A person who says what an agent said makes it their own."""
        old, request = entry_of(twin), self.request
        new = replace(
            old,
            writer=replace(old.writer, by=Authority.HUMAN),
            project=request.project or (old.project if request.target_id or old.promoted else None),
            pinned=old.pinned or request.pinned,
            expires=request.expires_at or (old.expires if old.authority is Authority.HUMAN else None),
        )
        if new != old:
            revise(self.db, [(twin, new)])
        return Remembered(id=twin.id, outcome=Outcome.DUPLICATE)

    def _replace(self, target: FactRow, twin: FactRow | None) -> Remembered:
        hand, request = self.actor.hand(), self.request
        settled = twin and twin.authority == self.actor.authority and twin.project == target.project
        if twin and settled and not (target.pinned or target.promoted or request.pinned or request.expires_at):
            revise(self.db, [ended(target, State.REPLACED, hand, twin.id)])
            return Remembered(id=twin.id, outcome=Outcome.REPLACED, target_id=target.id)
        check_quota(self.db, self.actor)
        entry = replace(
            self._entry(),
            project=request.project or target.project,
            pinned=request.pinned or target.pinned,
            promoted=target.promoted and not request.project,
        )
        revise(self.db, [ended(target, State.REPLACED, hand, entry.id)], [(self._beside(target), entry)])
        return Remembered(id=entry.id, outcome=Outcome.REPLACED, target_id=target.id)

    def _set_aside(self, outcome: Outcome, target_id: str | None) -> Remembered:
        held = outcome is Outcome.QUARANTINED
        same = select(FactRow.id).where(FactRow.gist == gist(self.text), FactRow.target_id == target_id)
        # Saying it again adds no line, and does not reopen a challenge that was settled.
        states = [State.QUARANTINED] if held else [State.CHALLENGE, State.DISMISSED]
        if (known := self.db.scalar(same.where(FactRow.state.in_(states)).limit(1))) is None:
            check_quota(self.db, self.actor)
            entry = replace(self._entry(), disputed=target_id is not None, target=target_id, held=held)
            revise(self.db, added=[(self._beside(self.db.get(FactRow, target_id) if target_id else None), entry)])
            known = entry.id
        return Remembered(id=known, outcome=outcome, target_id=target_id)

    def _revive(self) -> Remembered | None:
        """What was merged lives on in its successor, and what had decayed is of use again."""
        alike = select(FactRow).where(FactRow.gist == gist(self.text), FactRow.project == self.actor.project)
        for fact in self.db.scalars(alike.where(FactRow.state.in_([State.MERGED, State.ARCHIVED]))).all():
            if fact.state == State.MERGED:
                if heir := self.db.scalar(select(FactRow.id).where(FactRow.id == fact.successor_id, current())):
                    return Remembered(id=heir, outcome=Outcome.DUPLICATE)
            elif fact.authority == self.actor.authority and may_change(self.actor, fact) and fact.expires_at is None:
                revise(self.db, [(fact, entry_of(fact))], moved={fact.id: f"{fact.topic}.md"})
                return Remembered(id=fact.id, outcome=Outcome.DUPLICATE)
        return None


def remember(db: Session, actor: Actor, request: Remember) -> Remembered:
    """Raises `ConflictError` if the target is no longer current, or its text is not the one expected."""
    text, path = admitted_text(request.text), topic_path(request.topic)
    refuse_secrets(request.topic or "")
    if not actor.is_person and (request.pinned or request.project):
        raise ForbiddenError("Only a person may pin a fact or choose its project.")
    if request.expected_text is not None and not request.target_id:
        raise InvalidInputError("expectedText needs the targetId of the fact that has that text.")
    if request.expires_at is not None and request.expires_at <= now_ms():
        raise InvalidInputError("expiresAt has passed. It is a time in milliseconds since 1970.")
    fields = {"project": label(request.project, MAX_PROJECT), "target_id": label(request.target_id)}
    writer = replace(actor, authority=Authority.PULLED) if request.pulled else actor
    return deciding(db, _Write(db, writer, request.model_copy(update=fields), text, path).decide)


def forget(db: Session, actor: Actor, fact_id: str, expected_text: str | None = None) -> Fact:
    """Strikes it through. Forgetting it again changes nothing."""

    def decide() -> Fact:
        fact = find_fact(db, fact_id)
        if not actor.is_person and is_quarantined(actor):
            raise ForbiddenError("This host or session is in quarantine, and may forget nothing.")
        if not may_change(actor, fact) or not (actor.is_person or fact.state in (State.CURRENT, State.FORGOTTEN)):
            raise ForbiddenError(
                "An agent may forget only current facts of agents in its own project, that are not pinned or promoted. "
                "To dispute this one, call remember with it as the target."
            )
        if fact.state != State.FORGOTTEN:
            expect(fact, expected_text, State.CURRENT, State.CHALLENGE, State.QUARANTINED, State.ARCHIVED)
            end = State.DISMISSED if fact.state == State.CHALLENGE else State.FORGOTTEN
            revise(db, [ended(fact, end, actor.hand())])
        return Fact.of(fact)

    return deciding(db, decide)
