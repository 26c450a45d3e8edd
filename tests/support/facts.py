"""A memory folder for tests in this process, and short ways to act on it."""

from pathlib import Path

from sqlalchemy import select

from armillary.domain.memory import writing
from armillary.domain.memory.actors import Actor
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Fact, Remember
from armillary.domain.memory.syncing import sync
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.visibility import current
from armillary.infra.db import transaction

SHOP = "github.com/me/shop"


def agent(host="laptop", session="s1", project=SHOP, **more):
    return Actor(Authority.AGENT, host, "claude", session, project, **more)


def do(function, *arguments, **options):
    with transaction() as db:
        return function(db, *arguments, **options)


class Memory:
    def __init__(self, folder: Path) -> None:
        self.folder, self.ops = folder, folder / "ops.md"

    def remember(self, actor, text, topic="ops", **more):
        return do(writing.remember, actor, Remember(text=text, topic=topic, **more))

    def save(self, text, name="ops.md"):
        """As a person's editor does, followed by the indexer."""
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        do(sync)

    def edit(self, old, new):
        text = self.ops.read_text()
        assert old in text
        self.save(text.replace(old, new))

    def facts(self, *conditions):
        with transaction() as db:
            return {row.id: Fact.of(row) for row in db.scalars(select(FactRow).where(*conditions))}

    def fact(self, fact_id):
        return self.facts()[fact_id]

    def texts(self, condition=None):
        return sorted(fact.text for fact in self.facts(current() if condition is None else condition).values())
