"""Each way by which a fact reaches an agent or a provider keeps back the same things."""

from types import SimpleNamespace

import pytest
from sqlalchemy import update

from armillary.domain.access.scopes import Caller, Scope
from armillary.domain.ask.facts import relevant_facts
from armillary.domain.briefing.briefing import brief
from armillary.domain.memory.listing import Browse
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import RememberRequest
from armillary.domain.search.public import left_in_the_open
from armillary.domain.upkeep.maintenance import run_maintenance
from armillary.domain.whisper.answering import try_prompt
from armillary.domain.whisper.schemas import TrialRequest
from armillary.gateway.mcp import facts as tools
from armillary.gateway.mcp.calls import Call, Origin
from armillary.gateway.routes import memory as routes
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError
from tests.support.facts import agent, do

CALLER = Caller(Scope.AGENT)
CALL, REQUEST = Call(CALLER, Origin(), None), SimpleNamespace(state=SimpleNamespace(caller=CALLER))
LINKED = "The kiln controller needs a restart, see [[Zebra Affair Diary]]."
MASKED = "The kiln controller needs a restart, see (a private note)."
PRIVATE = "---\nprivate: true\n---\n"


@pytest.fixture
def folder(vault, configure, tmp_path):
    (memory := tmp_path / "memory").mkdir()
    configure(memory_dir=memory)
    vault.restart()
    vault.write({"Zebra Affair Diary.md": PRIVATE})
    return memory


def searched(query):
    return [
        do(tools.recall, CALL, tools.Recall(query=query)).model_dump_json(),
        routes.facts(Browse(q=query), REQUEST).model_dump_json(),
        do(try_prompt, TrialRequest(prompt=query)).context,
        str(do(relevant_facts, query, [], None)),
    ]


def listed():
    return [
        do(tools.memory_changes, CALL, tools.Since()).model_dump_json(),
        routes.facts(Browse(), REQUEST).model_dump_json(),
        do(brief, agent(), None),
    ]


def test_a_link_to_a_private_note_is_neither_shown_nor_confirmed(folder, add_facts):
    add_facts(LINKED, pinned=True, session="another-session")
    told = searched("restart the kiln controller") + listed()
    assert [MASKED in each for each in told] == [True] * 7
    assert "another-session" not in "".join(told)
    assert searched("Zebra Affair Diary") == searched("Walrus Matter Ledger")
    assert routes.facts(Browse(q="zeb"), REQUEST).facts == []
    # An agent's own text comes back as it is, whether or not it guessed right.
    do(lambda db: db.execute(update(FactRow).values(authority="agent", promoted=True)))
    assert [LINKED in each for each in searched("restart the kiln controller") + listed()] == [True] * 7


def test_a_topic_file_is_private_before_the_index_knows(folder, add_facts):
    add_facts("The kiln controller needs a restart.", pinned=True, path="glazes.md", topic="glazes")
    (folder / "glazes.md").write_text(PRIVATE)
    told = "".join(searched("restart the kiln controller") + listed())
    assert ("kiln" in told, "glazes" in told) == (False, False)


def test_a_correction_expects_the_masked_text_and_a_right_guess_fails(folder):
    owner = SimpleNamespace(state=SimpleNamespace(caller=Caller(Scope.OWNER)))
    target = routes.remember(RememberRequest(text=LINKED), owner).id
    for correct in (
        lambda **given: routes.remember(RememberRequest(**given), REQUEST),
        lambda **given: do(tools.remember, CALL, tools.Remembering(**given)),
    ):
        assert correct(text="It needs none.", target_id=target, expected_text=MASKED).outcome == "challenged"
        with pytest.raises(ConflictError):
            correct(text="It needs none.", target_id=target, expected_text=LINKED)


def test_maintenance_does_not_tell_an_agent_that_it_guessed_a_private_name(folder):
    for text in (LINKED, LINKED.replace("a restart", "a full restart")):
        do(tools.remember, CALL, tools.Remembering(text=text))
    (offer,) = do(run_maintenance, agent(project=None)).proposals
    assert LINKED in [fact.text for fact in offer.facts]


def test_a_briefing_masks_secrets_as_a_whisper_does(add_facts):
    add_facts("The kiln takes password=hunter2hunter2", pinned=True)
    assert "The kiln takes password=[redacted]" in do(brief, agent(), None)


def test_a_note_that_has_gone_is_harmless_unless_it_may_be_a_private_one(folder, vault):
    vault.write({"kept.md": "Still here."})
    paths, later = {"kept.md", "deleted.md", "moved/Zebra Affair Diary.md"}, now_ms() + 60_000
    assert do(left_in_the_open, paths, later) == {"deleted.md"}
    assert do(left_in_the_open, paths, 0) == set()
