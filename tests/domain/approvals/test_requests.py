from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, update

from armillary.domain.access.scopes import Scope
from armillary.domain.approvals import asking, deciding
from armillary.domain.approvals.lapsing import LEASE_MS, ORPHAN_MS, sweep_approvals
from armillary.domain.approvals.models import ApprovalRow
from armillary.domain.hosts.roster import revoke_host
from armillary.domain.sessions.models import SessionRow
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.infra.errors import ConflictError, ForbiddenError, InvalidInputError
from tests.support.approvals import ask, decide, joined_host, permission
from tests.support.events import spooled, store
from tests.support.hooks import bash


@pytest.fixture
def host(database):
    return joined_host()


def poll(host, approval):
    with transaction() as db:
        return asking.poll(db, host, approval.nonce)


def record(limit=50, before=None):
    with transaction() as db:
        return deciding.list_approvals(db, limit, before)


def test_a_decision_answers_only_its_own_request_and_is_recorded(host):
    first, twin = ask(host), ask(host)
    for wrong in ({"nonce": twin.nonce}, {"input_hash": "0" * 64}):
        with pytest.raises(ConflictError, match="not this request's"):
            decide(first, "allow", **wrong)
    for scope in set(Scope) - {Scope.OWNER}:
        with pytest.raises(ForbiddenError):
            decide(first, "allow", scope)
    assert decide(first, "deny", reason=" Not on a Friday ").delivered_at is None
    assert (poll(host, first).reason, poll(host, twin).state) == ("Not on a Friday", "waiting")
    (kept,) = record(before=record(limit=1).next).approvals
    assert (kept.state, kept.decided_by, kept.delivered_at is None) == ("denied", "ARMILLARY_TOKEN", False)


def test_of_decisions_made_at_once_exactly_one_wins(host):
    approval = ask(host)
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(decide, approval, decision) for decision in ("allow", "deny") * 3]
    (winner,) = [each.result() for each in tries if not isinstance(each.exception(), ConflictError)]
    assert poll(host, approval).state == winner.state


def test_a_host_reaches_only_its_own_requests_and_cannot_swap_their_input(host, monkeypatch):
    approval, other = ask(host), joined_host("desk")
    for action in (asking.poll, asking.withdraw):
        with pytest.raises(ConflictError, match="no such request"), transaction() as db:
            action(db, other, approval.nonce)
    with pytest.raises(ConflictError, match="another request"):
        ask(host, {"command": "rm -r ~"}, nonce=approval.nonce)
    with pytest.raises(InvalidInputError, match="not the hash"):
        ask(host, {"command": "ls"}, input_hash=approval.input_hash)
    assert ask(host, nonce=approval.nonce).id == approval.id
    monkeypatch.setattr(asking, "MAX_WAITING", 1)
    with pytest.raises(ConflictError, match="waiting already"):
        ask(host)


def test_input_is_shown_exactly_and_what_is_not_whole_can_only_be_denied(host):
    whole = ask(host, {"z": "a\u202e\r\n", "id": 2**70, "on": True})
    assert [tuple(dict(field).values()) for field in whole.input] == [
        ("z", "a\u202e\r\n", False),
        ("id", "1180591620717411303424", True),
        ("on", "true", True),
    ]
    partial = [
        ask(host, withheld="private"),
        ask(host, {"command": "x " * 20_000}),
        ask(host, {"command": "rm -r --password /home/dev"}),
    ]
    assert [approval.withheld for approval in partial] == ["private", "trimmed", "masked"]
    for approval in partial:
        with pytest.raises(ConflictError, match="only be allowed on its host"):
            decide(approval, "allow")
        assert decide(approval, "deny").state == "denied"


def test_a_request_lapses_with_its_time_its_hook_or_its_hosts_token(host):
    gone = joined_host("desk")
    late, unheard, revoked = ask(host), ask(host), ask(gone)
    with transaction() as db:
        db.execute(update(ApprovalRow).filter_by(id=late.id).values(expires_at=now_ms()))
        db.execute(update(ApprovalRow).filter_by(id=unheard.id).values(heard_at=now_ms() - LEASE_MS - 1))
        revoke_host(db, gone)
    for approval in (late, unheard, revoked):
        with pytest.raises(ConflictError, match="no longer"):
            decide(approval, "allow")
    with transaction() as db:
        sweep_approvals(db)
    assert [approval.state for approval in record().approvals] == ["abandoned", "abandoned", "expired"]


def test_of_two_requests_the_one_answered_at_the_keyboard_closes_and_both_go_with_their_session(host):
    calls = [bash("PreToolUse", name, command=name) for name in "ab"]
    events = spooled([*calls, permission("s", "a"), permission("s", "b"), bash("PostToolUse", "b")], host=host)
    first, second = (ask(host, event_id=event.event_id) for event in events[2:4])
    store(events)
    with pytest.raises(ConflictError, match="answered on its host"):
        decide(second, "allow")
    assert [poll(host, approval).state for approval in (first, second)] == ["waiting", "answered"]
    with transaction() as db:
        db.execute(delete(SessionRow))
    assert record().approvals == []


def test_a_request_that_finds_no_session_keeps_its_decision_and_loses_its_words(host):
    old, recent = ask(host), ask(host)
    for approval in (old, recent):
        decide(approval, "deny")
    with transaction() as db:
        db.execute(update(ApprovalRow).filter_by(id=old.id).values(closed_at=now_ms() - ORPHAN_MS - 1))
        sweep_approvals(db)
        assert [db.get(ApprovalRow, approval.id).input == "{}" for approval in (old, recent)] == [True, False]
    assert [approval.state for approval in record().approvals] == ["denied", "denied"]
