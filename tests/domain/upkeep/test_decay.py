from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update

from armillary.domain.memory.actors import PERSON
from armillary.domain.upkeep.decay import IDLE_DAYS
from armillary.domain.upkeep.models import Standing
from armillary.domain.whisper.feedback import give_feedback
from armillary.domain.whisper.models import Consultation, FactUsage
from armillary.domain.whisper.uses import Use, record_uses
from armillary.infra.db import transaction
from armillary.infra.errors import ConflictError

YEAR = 365 * 86_400_000


def consult(days):
    """On each of that many days before today."""
    today = datetime.now(UTC).date()
    with transaction() as db:
        for ago in range(1, days + 1):
            db.merge(Consultation(project="shop", day=today - timedelta(ago)))


def age():
    with transaction() as db:
        db.execute(update(Standing).values(since=Standing.since - YEAR))
        db.execute(update(FactUsage).values(last_at=FactUsage.last_at - YEAR))


def use(actor, fact_id, times=1):
    with transaction() as db:
        for _ in range(times):
            record_uses(db, actor, "recalled", [Use("fact", fact_id)])


def test_only_an_agents_fact_that_had_its_chances_decays_and_that_can_be_undone(memory):
    idle, fresh, proven = map(memory.add, ("Idle", "Used lately", "Once much used"))
    memory.add("Written by the person", PERSON, project="shop")
    memory.add("In a resting project", replace(memory.agent, project="blog"))
    memory.adjust(memory.add("Pinned"), pinned=True)
    memory.adjust(memory.add("Promoted"), promoted=True)
    use(memory.agent, proven, 5)
    before = memory.texts()
    memory.tend()
    age()
    use(memory.agent, fresh)
    consult(IDLE_DAYS - 1)
    memory.tend()
    assert memory.texts() == before

    consult(IDLE_DAYS)
    memory.tend()
    assert set(before) - set(memory.texts()) == {"Idle"}
    assert "Idle" in (memory.folder / "archive" / "ops.md").read_text()
    (action,) = memory.actions()
    assert (action.kind, action.by, [fact.id for fact in action.facts]) == ("decay", "scheduler", [idle])

    memory.undo(action)
    memory.tend()
    assert (memory.texts(), memory.fact(idle).path) == (before, "ops.md")


def test_a_fact_that_is_new_to_the_database_starts_afresh_and_one_said_again_comes_back(memory):
    consult(3 * IDLE_DAYS)
    memory.add("Idle")
    memory.tend()
    assert memory.texts() == ["Idle"]
    age()
    memory.tend()
    assert memory.texts() == []
    memory.add("Idle")
    memory.tend()
    assert memory.texts() == ["Idle"]
    with pytest.raises(ConflictError, match="nothing to undo"):
        memory.undo(*memory.actions())


def test_importance_rises_with_use_and_links_and_falls_with_bad_feedback(memory):
    memory.notes.write({"Redis.md": ""})
    plain, broken, linked, used, unhelpful = map(memory.add, ("A", "B [[Nowhere]]", "C [[Redis]]", "D", "E"))
    use(memory.agent, used, 3)
    use(memory.agent, unhelpful, 3)
    with transaction() as db:
        give_feedback(db, memory.agent, unhelpful, helpful=False)
    memory.tend()
    with transaction() as db:
        weight = dict(db.execute(select(Standing.fact_id, Standing.importance)).all())
    assert 0 == weight[plain] == weight[broken] == weight[unhelpful] < weight[linked] < weight[used] < 1
