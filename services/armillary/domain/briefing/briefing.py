"""Gathers a briefing: for a session that asks, or for the person to look at."""

from dataclasses import replace

from sqlalchemy import ColumnElement, false, func, select, text
from sqlalchemy.orm import Session

from armillary.domain.briefing.activity import activity_in
from armillary.domain.briefing.crew import crew_of
from armillary.domain.briefing.failing import still_failing
from armillary.domain.briefing.page import MAX_BYTES, Material, quotes, write_page
from armillary.domain.briefing.schemas import BriefedProject
from armillary.domain.hosts.models import DIRECT, Host
from armillary.domain.memory.actors import MAX_PROJECT, Actor, label
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.telling import Teller
from armillary.domain.memory.visibility import injectable
from armillary.domain.projects.atlas import Atlas, Match, Site
from armillary.domain.projects.lookup import current_atlas
from armillary.domain.search.public import public_notes
from armillary.domain.sessions.models import SITE, SessionRow
from armillary.domain.vault.frontmatter import split_frontmatter
from armillary.domain.vault.lookup import find_note
from armillary.domain.vault.places import in_memory
from armillary.domain.whisper.uses import Use, record_uses
from armillary.infra.clock import now_ms
from armillary.infra.errors import NotFoundError
from armillary_companion.masking import mask
from armillary_companion.scrubbing import storable

MAX_PINNED = 200
MAX_PROJECTS = 500


def _note(db: Session, note_id: str | None) -> tuple[str, str]:
    """Its path and its text. An imported document may claim a repo, but pulled text is never injected."""
    row = find_note(db, note_id) if note_id else None
    for note in public_notes(db, [row.path]) if row and not in_memory(row.path) else ():
        document = split_frontmatter(note.text)
        stated = [(key, document.properties.get(key)) for key in ("description", "status")]
        lines = [f"{key.title()}: {value}" for key, value in stated if value and isinstance(value, str)]
        # Masking runs past what a page can hold, so that a secret lying across the cut is still recognised.
        return note.path, mask("\n".join([*lines, document.body])[: 4 * MAX_BYTES])
    return "", ""


def _pinned(db: Session, project: str | None) -> list[FactRow]:
    """The project's own come first."""
    query = select(FactRow).where(FactRow.pinned, injectable(label(project, MAX_PROJECT)))
    order = (FactRow.project.is_distinct_from(project), FactRow.created_at.nulls_first(), FactRow.id)
    return list(db.scalars(query.order_by(*order).limit(MAX_PINNED)))


def _page(db: Session, atlas: Atlas, match: Match, asker: ColumnElement[bool]) -> tuple[str, list[FactRow]]:
    """With the facts that it quotes."""
    db.execute(text("SET LOCAL statement_timeout = '2s'"))
    now, place = now_ms(), match.place.key if match.place else None
    pinned, (path, note) = Teller(db).found(_pinned(db, place), ""), _note(db, match.note)
    said = [f"{mask(words)} (id {fact.id})" for fact, words in pinned]
    material = Material(pinned=said, note_path=path, note=note)
    if place and (crew := crew_of(db, atlas, place, now, asker)):
        contests, present, earlier = activity_in(db, place, crew, now)
        failures = still_failing(db, atlas, place, crew, now)
        material = replace(material, contests=contests, present=present, failures=failures, earlier=earlier)
    page = write_page(material, now)
    return page, [fact for (fact, _), words in zip(pinned, said, strict=True) if quotes(page, words)]


def _is_asker(actor: Actor) -> ColumnElement[bool]:
    if actor.session is None:
        return false()
    same_id = SessionRow.agent_session_id == actor.session
    # A token that belongs to no host may be used by an agent on any of them.
    return same_id if actor.host_id == DIRECT else same_id & (SessionRow.host_id == actor.host_id)


def brief(db: Session, actor: Actor, cwd: str | None, remote: str | None = None) -> str:
    """Empty if there is nothing to say. The session need not be known yet; if it is, its folder need not be given."""
    site, asker = Site(actor.host_id, cwd and storable(cwd), None, remote and storable(remote)), _is_asker(actor)
    own = select(*SITE).where(asker, SessionRow.host_id == actor.host_id).limit(1)
    if not site.remote and (known := db.execute(own).first()) and site.folder in (None, "", known.cwd):
        site = Site._make(known)
    atlas = current_atlas(db)
    page, facts = _page(db, atlas, atlas.match(site), asker)
    # Not as a consultation: no unpinned fact had a chance to be used, so none should come nearer to decay.
    record_uses(db, actor, "briefed", [Use("fact", fact.id, fact.text_hash) for fact in facts])
    return page


def _projects(db: Session, atlas: Atlas) -> dict[str, Match]:
    """Where sessions have worked, the latest first. Then the other checkouts, and what notes name."""
    worked = select(*SITE).join(Host).where(~Host.demo, SessionRow.started_at.is_not(None)).group_by(*SITE)
    sites = list(map(Site._make, db.execute(worked.order_by(func.max(SessionRow.last_seen).desc()).limit(5_000))))
    found: dict[str, Match] = {}
    for match in map(atlas.match, [*sites, *atlas.chart.checkouts]):
        if match.place:
            found.setdefault(match.place.key, match)
    noted = {match.note for match in found.values()}
    for claim in atlas.chart.claims:
        match = atlas.match(Site(DIRECT, next(iter(claim.dirs), None), None, next(iter(claim.repos), None)))
        if match.place and claim.node not in noted:
            found.setdefault(match.place.key, match)
    return found


def briefed_projects(db: Session) -> list[BriefedProject]:
    places = [match.place for match in _projects(db, current_atlas(db)).values() if match.place]
    return [BriefedProject(key=place.key, name=place.shown) for place in places[:MAX_PROJECTS]]


def preview(db: Session, project: str) -> str:
    """What a session that started there now would get."""
    atlas = current_atlas(db)
    if (match := _projects(db, atlas).get(project)) is None:
        raise NotFoundError(f"No session has worked in {project!r}, and no note names it.")
    return _page(db, atlas, match, false())[0]
