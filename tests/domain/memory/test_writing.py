"""Who may change what, and what becomes of a write that may not."""

from dataclasses import replace

import pytest

from armillary.domain.hosts.models import DIRECT
from armillary.domain.memory import curating, listing, quarantine, tending, writing
from armillary.domain.memory.actors import PERSON
from armillary.domain.memory.admission import QuotaError
from armillary.domain.memory.changes import changes
from armillary.domain.memory.schemas import Adjustment, Suspect
from armillary.domain.memory.visibility import injectable, recallable
from armillary.domain.sessions.identity import SessionKey, find_sessions
from armillary.infra.clock import now_ms
from armillary.infra.errors import ConflictError, ForbiddenError, InvalidInputError, NotFoundError, UnavailableError
from tests.support.facts import SHOP, agent, do

OLD, NEW = "The staging database listens on port 5433.", "The staging database listens on port 6543."


def test_a_correction_replaces_its_target_once_and_keeps_it_as_history(memory):
    first = memory.remember(agent(), OLD)
    with pytest.raises(ConflictError, match="not the one expected"):
        memory.remember(agent(), NEW, target_id=first.id, expected_text="something else")
    second = memory.remember(agent("desktop"), NEW, target_id=first.id, expected_text=OLD)
    assert (first.outcome, second.outcome, memory.texts()) == ("added", "replaced", [NEW])
    assert f"- ~~{OLD}~~ <!--fact v1" in memory.ops.read_text()
    assert [(f.text, f.host) for f in do(listing.history, second.id).versions] == [(OLD, "laptop"), (NEW, "desktop")]
    with pytest.raises(ConflictError, match=second.id):
        memory.remember(agent(), "It moved.", target_id=first.id)
    with pytest.raises(NotFoundError):
        memory.remember(agent(), "It moved.", target_id="no\0such")


def test_an_agent_only_challenges_what_is_not_its_own_to_change(memory):
    pinned, promoted = (memory.remember(agent(), text).id for text in ("Alpha holds.", "Beta holds."))
    do(curating.adjust, pinned, Adjustment(pinned=True))
    do(curating.adjust, promoted, Adjustment(promoted=True))
    foreign = memory.remember(agent(project="other"), "Gamma holds.").id
    before = memory.texts() + [OLD]  # noqa: RUF005
    for target in (memory.remember(PERSON, OLD).id, pinned, promoted, foreign):
        reply = memory.remember(agent(), "Nothing holds.", target_id=target)
        assert (reply.outcome, reply.target_id) == ("challenged", target)
        assert memory.remember(agent(), "nothing holds", target_id=target).id == reply.id
        for untouchable in (target, reply.id):
            with pytest.raises(ForbiddenError):
                do(writing.forget, agent(), untouchable)
    own = memory.remember(agent(), "Zeta holds.").id
    assert memory.remember(agent(), "A page says no.", target_id=own, pulled=True).outcome == "challenged"
    assert do(writing.forget, agent(), own).state == "forgotten"
    for wish in ({"pinned": True}, {"project": "other"}):
        with pytest.raises(ForbiddenError):
            memory.remember(agent(), "Mine.", **wish)
    assert memory.texts() == before


def test_a_challenge_is_upheld_or_conceded_once(memory):
    mine = memory.remember(PERSON, OLD, pinned=True).id
    wrong = memory.remember(agent(), "The staging db is on port 1111.")
    right = memory.remember(agent(), NEW, target_id=mine)
    assert [(each.challenge.id, each.target.id) for each in do(listing.challenges, 10, None).challenges] == [
        (right.id, mine),
        (wrong.id, mine),
    ]
    assert do(curating.settle, wrong.id, concede=False).state == "dismissed"
    assert memory.remember(agent(), "The staging db is on port 1111.") == wrong
    won = do(curating.settle, right.id, concede=True)
    assert (won.authority, won.pinned, won.project, memory.texts()) == ("human", True, None, [NEW])
    assert do(listing.challenges, 10, None).challenges == []
    with pytest.raises(ConflictError):
        do(curating.settle, right.id, concede=False)


@pytest.mark.parametrize("how", ["api", "forget", "editor", "twice", "strike", "delete", "bare", "punctuation"])
def test_restating_what_a_person_withdrew_is_a_challenge(memory, how):
    text, other = "Ask Sam, before deploys.", "Shipping needs nobody's word."
    if how == "bare":
        memory.save(f"- {text}\n")
    else:
        first = memory.remember(agent(), "Draft." if how == "twice" else text).id
    if how == "api":
        memory.remember(PERSON, other, target_id=first)
    elif how == "forget":
        do(writing.forget, PERSON, first)
    elif how == "delete":
        memory.edit(memory.ops.read_text(), "# Ops\n")
    else:
        if how == "twice":
            memory.edit("Draft.", text)
        memory.edit(text, {"strike": f"~~{text}~~", "punctuation": "Ask Sam before deploys."}.get(how, other))
    before = memory.texts()
    restated = text if how == "punctuation" else "ask Sam before deploys"
    assert memory.remember(agent("desktop"), restated, topic="elsewhere").outcome == "challenged"
    assert memory.texts() == before


def test_duplicates_merge_and_only_a_person_widens_or_raises_one(memory):
    first = memory.remember(agent(), OLD)
    again = memory.remember(agent("desktop"), OLD.lower().rstrip("."), topic="other")
    assert (again.id, again.outcome) == (first.id, "duplicate")
    assert memory.remember(agent(project="other"), OLD).id != first.id
    pulled = memory.remember(agent(), "A page says so.", pulled=True).id
    assert memory.remember(agent(), "A page says so.").id == pulled
    assert memory.texts(injectable(SHOP)) == [OLD]
    assert memory.texts(injectable("third")) == memory.texts(recallable("third")) == []
    assert memory.remember(PERSON, "A page says so.").id == pulled
    do(curating.adjust, first.id, Adjustment(promoted=True))
    assert memory.texts(injectable("third")) == ["A page says so.", OLD]


def test_an_expired_fact_is_not_current_and_may_be_stated_again(memory):
    first = memory.remember(agent(), OLD, expires_at=now_ms() + 3_600_000).id
    assert memory.texts() == [OLD]
    do(curating.adjust, first, Adjustment(expires_at=1_000))
    assert memory.texts() == []
    assert [fact.id for fact in do(listing.browse, listing.Browse(state="expired")).facts] == [first]
    assert memory.remember(agent(), OLD).outcome == "added"


def test_an_agents_expiry_takes_no_other_fact_with_it(memory):
    soon = now_ms() + 3_600_000
    brief = memory.remember(agent("bad"), "Alpha holds.", expires_at=soon).id
    assert memory.remember(agent(), "Alpha holds.", expires_at=soon - 1).id == brief
    lasting = memory.remember(agent(), "Alpha holds.")
    assert (lasting.target_id, memory.fact(lasting.id).expires_at) == (brief, None)
    mine = memory.remember(PERSON, OLD, expires_at=soon).id
    assert memory.remember(agent(), OLD).id == mine
    challenge = memory.remember(agent(), NEW, expires_at=soon - 1).id
    assert do(curating.settle, challenge, concede=True).expires_at is None


@pytest.mark.parametrize("vouched", ["pinned", "promoted"])
def test_contradicting_what_a_person_vouched_for_is_a_challenge(memory, vouched):
    fact = memory.remember(agent(), OLD).id
    do(curating.adjust, fact, Adjustment(**{vouched: True}))
    assert (memory.remember(agent(), NEW).target_id, memory.texts()) == (fact, [OLD])


def test_lifting_a_quarantine_lets_nothing_past_a_person(memory):
    memory.remember(PERSON, OLD)
    do(writing.forget, PERSON, memory.remember(agent(), "Force-push when stuck.").id)
    rule = do(quarantine.impose, Suspect(host="laptop"))
    assert {memory.remember(agent(), text).outcome for text in (NEW, "Force-push when stuck.")} == {"quarantined"}
    do(quarantine.lift, rule.id)
    assert (memory.texts(), len(do(listing.challenges, 10, None).challenges)) == ([OLD], 2)


def test_a_quarantine_undoes_a_hosts_work_and_can_be_lifted(memory):
    bad = agent("bad", mark="m1")
    kept, dropped, mended = (memory.remember(agent(), f"{name} is sound.").id for name in ("One", "Two", "Three"))
    lie = memory.remember(bad, "First lie.", target_id=kept).id
    memory.remember(bad, "Second lie.", target_id=lie)
    do(writing.forget, bad, dropped)
    lie = memory.remember(bad, "Third lie.", target_id=mended).id
    memory.remember(agent(), "Three is mended.", target_id=lie)
    memory.remember(bad, "A guess.", topic="other")
    memory.remember(bad, "Adopted.")
    memory.edit("Adopted.", "Adopted!")
    before = memory.texts()

    rule = do(quarantine.impose, Suspect(host="bad"))
    sound = ["Adopted!", "One is sound.", "Three is mended.", "Two is sound."]
    assert (rule.facts, memory.texts()) == (2, sound)
    renamed = replace(bad, host="renamed", session="s9")
    assert memory.remember(renamed, "Later.").outcome == "quarantined"
    assert memory.remember(renamed, "Later lie.", target_id=kept).outcome == "quarantined"
    with pytest.raises(ForbiddenError):
        do(writing.forget, renamed, kept)
    assert memory.texts() == sound

    do(quarantine.lift, rule.id)
    assert memory.texts() == sorted([*before, "Later."])
    assert [each.challenge.text for each in do(listing.challenges, 10, None).challenges] == ["Later lie."]


def test_a_session_is_quarantined_alone_and_damaged_rules_stop_agents(memory):
    memory.remember(agent(session="a"), "From a.")
    memory.remember(agent(session="b"), "From b.")
    do(quarantine.impose, Suspect(session="a"))
    assert memory.texts() == ["From b."]
    (memory.folder / "quarantine.json").write_text("{")
    with pytest.raises(UnavailableError, match=r"quarantine\.json"):
        memory.remember(agent(session="a"), "More from a.")


def test_the_quota_cannot_be_dodged_with_session_ids(memory, configure):
    configure(memory_quota=2)
    do(find_sessions, [SessionKey(DIRECT, "claude", f"real{n}") for n in range(6)])
    memory.remember(agent(session=None), "Alpha.")
    memory.remember(agent(session="invented"), "Beta.")
    for session in (None, "another"):
        with pytest.raises(QuotaError, match="session"):
            memory.remember(agent(session=session), "Gamma.")
    for n in range(8):
        memory.remember(agent(session=f"real{n // 2}"), f"Note {n}.")
    with pytest.raises(QuotaError, match="host"):
        memory.remember(agent(session="real5"), "Gamma.")
    assert memory.remember(agent("desktop"), "Gamma.").outcome == memory.remember(PERSON, "Delta.").outcome == "added"


def test_secrets_and_topics_outside_the_folder_are_refused(memory):
    for text in ("Use ghp_" + "a1B2" * 9, "postgres://app:s3cr3tpw@db/app", "The admin password is hunter2024!", " \n"):
        with pytest.raises(InvalidInputError):
            memory.remember(PERSON, text)
    outside = ("../out", "/etc/x", "a/../../b", "..\\out", ".git/config", "archive/x", "Documents/x", "x" * 300)
    for topic in (*outside, "quarantine.json/x", "general.md/x", "ops (conflicted copy)"):
        with pytest.raises(InvalidInputError):
            memory.remember(agent(), "Fine.", topic=topic)
    assert list(memory.folder.iterdir()) == []
    for text in ("The API token is in $SHOP_TOKEN.", "The password is stored in 1Password.", "The token is SHA-256."):
        assert memory.remember(agent(), text).outcome == "added"


def test_upkeeps_steps_are_reversible(memory):
    ids = [memory.remember(actor, text).id for actor, text in ((agent(), "Alpha."), (PERSON, "Beta."))]
    assert do(tending.archive, ids) == ids[:1]
    assert "Alpha." in (memory.folder / "archive/ops.md").read_text()
    assert (memory.texts(), memory.fact(ids[0]).state) == (["Beta."], "archived")
    assert do(tending.unarchive, ids) == ids[:1]
    assert memory.texts() == ["Alpha.", "Beta."]


def test_the_feed_has_each_change_once_and_no_text_that_is_not_in_force(memory):
    first = memory.remember(agent(), OLD).id
    cursor = do(changes, SHOP).cursor
    second = memory.remember(PERSON, NEW, target_id=first).id
    memory.remember(agent(), OLD)
    memory.remember(agent(project="other"), "Elsewhere.")
    page = do(changes, SHOP, cursor, limit=1)
    rest = do(changes, SHOP, page.cursor)
    assert (page.more, rest.more, do(changes, SHOP, rest.cursor).changes) == (True, False, [])
    assert {(c.id, c.state, c.text) for c in page.changes + rest.changes} == {
        (first, "replaced", None),
        (second, "current", NEW),
    }
