"""Setting the demo's hosts up, and taking them away with all that they sent."""

from dataclasses import dataclass
from itertools import permutations

from sqlalchemy import delete, exists, or_, select, update
from sqlalchemy.orm import Session

from armillary.domain.crons import runs
from armillary.domain.crons.slots import lock_jobs
from armillary.domain.demo.fleet import HOME, HOSTS, PROJECTS
from armillary.domain.demo.jobs import add_jobs
from armillary.domain.hosts import roster
from armillary.domain.hosts.joining import invite, join
from armillary.domain.hosts.models import Host
from armillary.domain.hosts.protocol import JoinRequest
from armillary.domain.projects.atlas import Claim
from armillary.domain.projects.lookup import SURVEY_TOPIC, current_atlas
from armillary.domain.projects.spelling import plain_path
from armillary.domain.sessions import derived_rows
from armillary.domain.sessions.signals import Repo
from armillary.domain.sessions.store import lock_hosts
from armillary.domain.vault.models import EdgeRow, NoteRow
from armillary.infra import bus
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError
from armillary.infra.schema import ApiModel
from armillary.infra.settings import get_settings


class Demo(ApiModel):
    present: bool


@dataclass(frozen=True)
class Cast:
    tokens: dict[str, str]
    """By the name of the host."""
    repos: list[Repo]
    notes: list[list[str]]
    """For each repo, the paths of some notes that its project links to."""


def demo_status(db: Session) -> Demo:
    return Demo(present=db.scalars(select(exists().where(Host.demo))).one())


def _checkout(claim: Claim) -> Repo:
    folder = next(filter(None, map(plain_path, claim.dirs)), f"~/code/{claim.node}")
    return Repo(HOME + folder[1:] if folder.startswith("~") else folder, next(iter(claim.repos), None))


def _projects(db: Session) -> list[Claim]:
    """The vault's own projects where it has some, so that it is the person's graph that lights up."""
    of_the_vault = (str(get_settings().vault),)
    claims = {claim.node: claim for claim in current_atlas(db).chart.claims if claim.dirs != of_the_vault}
    spare = (claim for node, claim in claims.items() if node not in PROJECTS)
    return [claims.get(name) or next(spare, Claim(name)) for name in PROJECTS]


def _notes_about(db: Session, project: Claim) -> list[str]:
    ends = or_(
        *(
            (one == project.node) & (other == NoteRow.id)
            for one, other in permutations((EdgeRow.source, EdgeRow.target))
        )
    )
    linked = select(NoteRow.path).where(
        exists().where(ends), NoteRow.type != "project", NoteRow.path.regexp_match("^[^@.].*/")
    )
    return list(db.scalars(linked.order_by(NoteRow.type != "lesson", NoteRow.path).limit(4)))


def remove_demo(db: Session) -> None:
    hosts = list(db.scalars(select(Host.id).where(Host.demo)))
    lock_jobs(db)
    lock_hosts(db, hosts)
    db.execute(delete(Host).where(Host.id.in_(hosts)))
    for topic in (roster.TOPIC, runs.TOPIC, SURVEY_TOPIC, bus.SYNC):
        bus.announce(db, topic)
    bus.announce(db, derived_rows.TOPIC, [])


def set_up_demo(db: Session) -> Cast:
    """Replaces any earlier demo. Its hosts join as real ones do."""
    remove_demo(db)
    if taken := db.scalar(select(Host.name).where(Host.name.in_(HOSTS))):
        raise ConflictError(f"The demo needs the name {taken}, which one of your hosts has. Rename that host.")
    tokens = {name: join(db, JoinRequest(code=invite(db, name, "").code)).token for name in HOSTS}
    db.execute(update(Host).where(Host.name.in_(HOSTS)).values(demo=True))
    add_jobs(db, now_ms())
    projects = _projects(db)
    return Cast(tokens, list(map(_checkout, projects)), [_notes_about(db, project) for project in projects])
