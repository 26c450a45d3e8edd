from dataclasses import replace

import pytest
from sqlalchemy import func, select

from armillary.domain.memory.actors import PERSON
from armillary.domain.memory.syncing import sync
from armillary.domain.upkeep import proposing
from armillary.domain.upkeep.models import Standing
from armillary.infra.db import transaction
from armillary.infra.errors import ConflictError
from tests.support.stack import write_files

SHORT, FULL = "Migrations run on deploy", "Migrations run automatically on deploy"
RELEASE = [f"The release pipeline {rest}" for rest in ("signs images", "tags commits", "posts notes", "warms caches")]


def listed(proposals):
    return sorted((each.kind, *(fact.text for fact in each.facts)) for each in proposals)


def test_each_kind_is_proposed_by_words_alone_and_never_across_projects(memory):
    memory.notes.write({"ops/payment-gateway.md": "# Payments"})
    for text in (SHORT, FULL, "The API listens on port 8080", "Refunds go by the Payment Gateway", *RELEASE):
        memory.add(text)
    memory.add("The API listens on port 9090")
    memory.add("The API listens on port 7070", replace(memory.agent, project="blog"))
    found = {each.kind: each for each in memory.tend()}
    assert len(memory.tend()) == 4
    assert [fact.text for fact in found["duplicate"].facts] == [FULL, SHORT]
    assert {fact.text[-4:] for fact in found["conflict"].facts} == {"8080", "9090"}
    assert sorted(found["cluster"].text.rstrip(".").split(". ")) == sorted(RELEASE)
    assert found["link"].text == "Refunds go by the [[payment-gateway|Payment Gateway]]"


def test_a_rejected_proposal_stays_away_and_one_whose_fact_changes_lapses(memory):
    short = memory.add(SHORT)
    for text in (FULL, *RELEASE):
        memory.add(text)
    for proposal in memory.tend():
        memory.settle(proposal, "reject")
    memory.adjust(short, expires_at=4 * 10**12)
    memory.add("The release pipeline pings owners")
    with transaction() as db:
        sync(db, anew=True)
    assert memory.tend() == []

    memory.add("Invoices are sent as PDF")
    memory.add("Invoices are sent monthly as PDF")
    (proposal,) = memory.tend()
    memory.edit("sent monthly as PDF", "due in thirty days")
    with pytest.raises(ConflictError, match="lapsed"):
        memory.settle(proposal)
    assert memory.tend() == []


def test_work_follows_what_changed_and_not_all_pairs(memory, monkeypatch):
    compared, relation = [], proposing.relation
    monkeypatch.setattr(proposing, "NEIGHBOURS", 12)
    monkeypatch.setattr(proposing, "relation", lambda *pair: compared.append(pair) or relation(*pair))
    write_files(memory.folder, {"ops.md": "".join(f"- Shard {number} is sealed\n" for number in range(40))})
    memory.tend()
    assert 0 < len(compared) <= 40 * proposing.NEIGHBOURS
    compared.clear()
    with transaction() as db:
        sync(db, anew=True)
    memory.tend()
    assert compared == []
    memory.add("Shard 7 is sealed for good", PERSON)
    assert listed(memory.tend()) == [("duplicate", "Shard 7 is sealed for good", "Shard 7 is sealed")]
    assert len(compared) == proposing.NEIGHBOURS


def test_a_match_is_found_behind_many_facts_that_share_more_words(memory):
    one, other = "The staging database listens on port 6543", "The staging db is on port 1111"
    crowd = [f"{text} also, after shard {n}" for text in (one, other) for n in range(13)]
    write_files(memory.folder, {"ops.md": "".join(f"- {text}\n" for text in (one, other, *crowd))})
    assert any({fact.text for fact in each.facts} == {one, other} for each in memory.tend())


def test_every_pair_has_its_turn_even_past_the_limit_on_neighbours_and_after_a_failure(memory, monkeypatch):
    monkeypatch.setattr(proposing, "NEIGHBOURS", 1)
    for port in range(8080, 8084):
        memory.add(f"The API listens on port {port}")
    with monkeypatch.context() as broken:
        broken.setattr(proposing, "relation", lambda *_: 1 / 0)
        broken.setattr(proposing.log, "exception", lambda *_, **__: None)
        broken.setattr("armillary.scheduler.upkeep.retry_failed", lambda _: None)
        assert memory.tend() == []
    memory.tend()
    seen = []
    while proposals := memory.tend():
        seen += [frozenset(fact.id for fact in each.facts) for each in proposals if each.kind == "conflict"]
        for proposal in proposals:
            memory.settle(proposal, "reject")
    assert len(seen) == len(set(seen)) == 6


def test_a_fact_is_compared_again_once_it_has_a_vector(memory, use_model):
    memory.add("The auto stays parked", PERSON)
    memory.add("The car stays parked", PERSON)
    assert memory.tend() == []
    memory.notes.embed(use_model())
    assert [each.kind for each in memory.tend()] == ["duplicate"]
    with transaction() as db:
        assert db.scalar(select(func.bool_and(Standing.embedded)))


def test_a_later_note_is_offered_as_a_link_but_never_a_private_one(memory):
    memory.add("Ask about Layoffs and Redis in tests")
    memory.notes.write({"Layoffs.md": "---\nprivate: true\n---\n", "tests.md": ""})
    assert memory.tend() == []
    memory.notes.write({"db/cache.md": "---\naliases: [Redis]\n---\n"})
    (proposal,) = memory.tend()
    assert proposal.text == "Ask about Layoffs and [[cache|Redis]] in tests"

    # The index has yet to see this.
    write_files(memory.notes.root, {"db/cache.md": "---\nprivate: true\n---\n"})
    reply = memory.maintain({"id": proposal.id})
    assert (reply.settled[0].outcome, reply.proposals) == ("refused", [])
    memory.notes.write({})
    assert memory.tend() == []
