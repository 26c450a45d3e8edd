import pytest

from armillary.domain.memory import curating
from armillary.domain.memory.actors import PERSON, Actor
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Adjustment, Fact, Remember
from armillary.domain.memory.syncing import sync
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.visibility import current
from armillary.domain.memory.writing import remember
from armillary.domain.upkeep import history
from armillary.domain.upkeep.listing import list_proposals
from armillary.domain.upkeep.maintenance import run_maintenance
from armillary.domain.upkeep.schemas import Ruling, Verdict
from armillary.domain.upkeep.settling import settle
from armillary.infra.db import transaction
from armillary.scheduler import upkeep
from tests.domain.search.conftest import use_model, vault  # noqa: F401


class Memory:
    """Its `agent` works in the project `shop`."""

    agent = Actor(Authority.AGENT, "laptop", "codex", "s1", "shop")

    def __init__(self, notes, folder):
        self.notes, self.folder = notes, folder

    def add(self, text, actor=agent, **fields):
        with transaction() as db:
            return remember(db, actor, Remember(text=text, topic="ops", **fields)).id

    def adjust(self, fact_id, **wanted):
        with transaction() as db:
            curating.adjust(db, fact_id, Adjustment(**wanted))

    def edit(self, old, new):
        file = self.folder / "ops.md"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def fact(self, fact_id):
        with transaction() as db:
            return Fact.of(db.get_one(FactRow, fact_id))

    def texts(self):
        with transaction() as db:
            sync(db)
            return sorted(fact.text for fact in db.query(FactRow).filter(current()))

    def tend(self):
        """All that the scheduler would get round to. Returns the open proposals."""
        self.texts()
        while upkeep.do_round(upkeep.chores()):
            pass
        with transaction() as db:
            return list_proposals(db, None, 200).proposals

    def settle(self, proposal, verdict="accept", **fields):
        with transaction() as db:
            return history.describe(db, [settle(db, PERSON, proposal.id, Ruling(verdict=verdict, **fields))])[0]

    def maintain(self, *verdicts, actor=agent):
        with transaction() as db:
            return run_maintenance(db, actor, [Verdict(**{"verdict": "accept", **each}) for each in verdicts])

    def actions(self):
        with transaction() as db:
            return history.list_actions(db, 200).actions

    def undo(self, action):
        with transaction() as db:
            return history.undo(db, action.id)


@pytest.fixture
def memory(vault, configure, tmp_path, monkeypatch):  # noqa: F811
    def fail(*_, **__):
        raise

    # The scheduler logs a failed step and goes on, which would hide it from a test.
    monkeypatch.setattr(upkeep.log, "exception", fail)
    monkeypatch.setattr("armillary.domain.upkeep.proposing.log.exception", fail)
    configure(memory_dir=tmp_path / "memory")
    vault.restart()
    return Memory(vault, tmp_path / "memory")
