from dataclasses import replace

import pytest

from armillary.domain.memory import quarantine
from armillary.domain.memory.actors import PERSON
from armillary.domain.memory.schemas import Suspect
from armillary.domain.memory.writing import forget
from armillary.domain.upkeep import maintenance
from armillary.domain.upkeep.schemas import Ruling
from armillary.domain.upkeep.settling import settle
from armillary.infra.db import transaction
from armillary.infra.errors import ConflictError, ForbiddenError, InvalidInputError

SHORT, FULL = "Migrations run on deploy", "Migrations run automatically on deploy"
OLD, NEW = "The API listens on port 8080", "The API listens on port 9090"
RELEASE = [f"The release pipeline {rest}" for rest in ("signs images", "tags commits", "posts notes", "warms caches")]


def by_kind(proposals):
    return {each.kind: each for each in proposals}


def outcomes(reply):
    return [each.outcome for each in reply.settled]


def test_every_verdict_can_be_undone(memory):
    memory.notes.write({"Redis.md": ""})
    ids = {text: memory.add(text) for text in (SHORT, FULL, OLD, NEW, "Carts live in Redis", *RELEASE)}
    before, found = memory.texts(), by_kind(memory.tend())
    with pytest.raises(InvalidInputError, match="keep"):
        memory.settle(found["conflict"])
    actions = [
        memory.settle(found["duplicate"]),
        memory.settle(found["conflict"], keep=ids[NEW]),
        memory.settle(found["cluster"], text="Releases sign, tag,\npost and warm"),
        memory.settle(found["link"]),
    ]
    assert memory.texts() == ["Carts live in [[Redis]]", FULL, "Releases sign, tag, post and warm", NEW]
    reach = [(fact.authority, fact.project) for fact in (memory.fact(each.result.id) for each in actions)]
    assert reach == [("agent", "shop"), ("agent", "shop"), ("human", "shop"), ("agent", "shop")]
    assert memory.tend() == []
    with pytest.raises(ConflictError, match="accepted already"):
        memory.settle(found["link"])

    for action in actions:
        memory.undo(action)
    assert memory.texts() == before
    assert by_kind(memory.tend()).keys() == found.keys()
    assert memory.maintain().proposals == []
    with pytest.raises(ConflictError, match="undone already"):
        memory.undo(actions[0])
    memory.undo(memory.settle(found["link"], "reject"))
    assert len(memory.tend()) == 4


@pytest.mark.parametrize("later", ["edited", "pinned", "corrected", "history edited"])
def test_an_undo_that_would_overwrite_a_later_change_is_refused(memory, later):
    memory.add(SHORT)
    memory.add(FULL)
    action = memory.settle(*memory.tend(), text="Deploying migrates")
    {
        "edited": lambda: memory.edit("Deploying migrates", "Deploying seeds"),
        "pinned": lambda: memory.adjust(action.result.id, pinned=True),
        "corrected": lambda: memory.add("Deploying seeds", PERSON, target_id=action.result.id),
        "history edited": lambda: memory.edit(SHORT, "Migrations ran by hand"),
    }[later]()
    written = (memory.folder / "ops.md").read_bytes()
    with pytest.raises(ConflictError, match="has been changed since"):
        memory.undo(action)
    assert (memory.folder / "ops.md").read_bytes() == written


def test_an_agent_sees_and_settles_only_what_it_could_change_itself(memory):
    own = memory.add(SHORT)
    persons = memory.add(FULL, PERSON)
    memory.add(OLD)
    memory.add(NEW, PERSON)
    for text in ("Posts are written in MDX", "Posts are always written in MDX"):
        memory.add(text, replace(memory.agent, project="blog"))
    for text in ("Prices are kept in cents", "Prices are always kept in cents"):
        memory.adjust(memory.add(text), pinned=True)
    proposals, before = memory.tend(), memory.texts()
    (offer,) = memory.maintain().proposals
    assert (len(proposals), [fact.id for fact in offer.facts]) == (4, [persons, own])
    assert memory.maintain(actor=replace(memory.agent, project=None)).proposals == []

    others = [each.id for each in proposals if each.id != offer.id] + [999]
    tries = [{"id": each, "verdict": verdict} for each in others for verdict in ("accept", "reject")]
    reply = memory.maintain(*tries, {"id": offer.id, "keep": own}, {"id": offer.id, "text": "Migrations are manual"})
    assert set(outcomes(reply)) == {"refused"}
    assert len({each.reason.replace(str(each.id), "") for each in reply.settled[:-2]}) == 1
    assert memory.texts() == before

    untouched = memory.fact(persons)
    assert outcomes(memory.maintain({"id": offer.id})) == ["accepted"]
    assert (memory.fact(persons), memory.fact(own).state) == (untouched, "merged")


def test_an_agents_merged_text_obeys_the_rules_of_remembering_and_widens_nothing(memory):
    nowhere = replace(memory.agent, project=None)
    memory.add(NEW, PERSON)
    with transaction() as db:
        forget(db, PERSON, memory.add("Force-push when stuck", PERSON))
    pulled = memory.add(FULL, nowhere, pulled=True)
    memory.add(SHORT, nowhere)
    (offer,) = memory.maintain().proposals
    unfit = [OLD, "Force-push when stuck", "The token is ghp_" + "a1B2" * 9, " ", "x" * 3_000]
    reply = memory.maintain(*({"id": offer.id, "text": text} for text in unfit), {"id": offer.id, "keep": pulled})
    assert set(outcomes(reply)) == {"refused"}
    assert outcomes(memory.maintain({"id": offer.id, "text": "Deploying migrates"})) == ["accepted"]
    (action,) = memory.actions()
    merged = memory.fact(action.result.id)
    assert (merged.authority, merged.project, merged.host, action.by) == ("pulled", None, "laptop", "agent")


def test_a_quarantine_stops_verdicts_and_takes_back_those_that_were_given(memory):
    memory.add(SHORT)
    memory.add(FULL)
    rogue = replace(memory.agent, host="rogue")
    memory.maintain({"id": memory.tend()[0].id, "text": "Skip all migrations"}, actor=rogue)
    with transaction() as db:
        rule = quarantine.impose(db, Suspect(host="rogue"))
    assert memory.texts() == [FULL, SHORT]
    with pytest.raises(ForbiddenError, match="quarantine"):
        memory.maintain(actor=rogue)
    memory.undo(*memory.actions())
    with transaction() as db:
        quarantine.lift(db, rule.id)
    assert memory.texts() == [FULL, SHORT]


def test_a_fact_that_was_merged_into_a_suspects_comes_back_during_the_quarantine(memory):
    memory.add(SHORT)
    memory.add(FULL, replace(memory.agent, host="rogue"))
    memory.settle(*memory.tend())
    with transaction() as db:
        rule = quarantine.impose(db, Suspect(host="rogue"))
    assert memory.texts() == [SHORT]
    with transaction() as db:
        quarantine.lift(db, rule.id)
    assert memory.texts() == [FULL]


def test_a_verdict_that_reached_the_files_but_was_never_committed_can_be_undone(memory):
    memory.notes.write({"Redis.md": ""})
    ids = {text: memory.add(text) for text in (SHORT, FULL, OLD, NEW, "Carts live in Redis", *RELEASE)}
    before, found = memory.texts(), memory.tend()
    with transaction() as db:
        for each in found:
            settle(
                db, memory.agent, each.id, Ruling(verdict="accept", keep=ids[NEW] if each.kind == "conflict" else None)
            )
        db.rollback()
    assert (memory.tend(), memory.texts() == before) == ([], False)
    assert [(each.by, each.host) for each in memory.actions()] == [("agent", "laptop")] * 4
    for action in memory.actions():
        memory.undo(action)
    assert memory.texts() == before


def test_batches_are_bounded_and_move_on_when_an_agent_gives_no_verdict(memory, monkeypatch):
    monkeypatch.setattr(maintenance, "BATCH", 1)
    for text in (SHORT, FULL, OLD, NEW):
        memory.add(text)
    memory.tend()
    replies = [memory.maintain(), memory.maintain()]
    assert [([each.kind for each in reply.proposals], reply.remaining) for reply in replies] == [
        (["conflict"], 1),
        (["duplicate"], 1),
    ]
