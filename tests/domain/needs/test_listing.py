from sqlalchemy import update

from armillary.domain.approvals import asking
from armillary.domain.health.services import SERVICES, ServiceHealth
from armillary.domain.hosts.models import Host
from armillary.domain.needs import listing
from armillary.domain.needs.kind import HOUR, MINUTE
from armillary.domain.needs.kinds import hosts, services
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.ingest.file_uses import FileReader
from tests.support.approvals import ask, decide, permission
from tests.support.events import spooled, store
from tests.support.hooks import bash, hook


def needs():
    with transaction() as db:
        return listing.list_needs(db).needs


def kinds():
    return [need.kind for need in needs()]


def dismiss(*ids):
    with transaction() as db:
        listing.dismiss(db, ids)


def turn(session, end="Stop", **fields):
    return [hook("UserPromptSubmit", session, prompt="Mend the cart"), hook(end, session, **fields)]


def with_down(monkeypatch, *down):
    health = [ServiceHealth(name=name, healthy=name not in down, instances=1) for name in SERVICES]
    for module in (hosts, services):
        monkeypatch.setattr(module, "service_health", lambda _db: health)


def test_needs_are_ranked_lead_to_their_cause_and_go_with_it(host):
    store(spooled([*turn("done"), *turn("broke", "StopFailure", error="overloaded"), permission("stuck")], host=host))
    approval = ask(host)
    assert [(need.title, need.detail, need.link) for need in needs()] == [
        ("shop asks to use Bash", "make deploy", f"#/needs/{approval.id}"),
        ("shop is waiting for you", "Needs permission: Bash make deploy", "#/sessions/stuck"),
        ("shop failed", "overloaded", "#/sessions/broke"),
        ("shop finished its turn", "Mend the cart", "#/sessions/done"),
    ]
    decide(approval, "deny")
    store(
        spooled(
            [hook("UserPromptSubmit", name) for name in ("done", "broke", "stuck")],
            host=host,
            began=now_ms(),
            reboot_at=0,
        )
    )
    assert needs() == []


def test_a_dismissal_outlasts_reminders_and_not_the_occasion(host):
    reminder, idle = (hook("Notification", notification_type=kind) for kind in ("permission_prompt", "idle_prompt"))
    asked = [bash("PreToolUse", "1"), permission("s"), reminder, bash("PostToolUse", "1")]
    seen = []
    for event in spooled([*asked, permission("s"), hook("Stop"), idle, *turn("s")], host=host):
        store([event])
        seen.append(kinds())
        dismiss(*(need.id for need in needs()))
    assert seen == [[], ["blocked"], [], [], ["blocked"], ["finished"], [], [], ["finished"]]


def test_history_start_ups_and_runs_that_ended_well_need_nobody(host):
    with transaction() as db:
        db.execute(update(Host).filter_by(id=host).values(joined_at=now_ms() - HOUR))
    store(spooled([*turn("before-joining"), permission("also-before")], host=host, began=now_ms() - 2 * HOUR))
    store(spooled(turn("old"), began=now_ms() - 25 * HOUR))
    quiet = [hook("SessionStart", "opened"), *turn("headless"), hook("SessionEnd", "headless")]
    waiting = [
        hook("UserPromptSubmit", "parent"),
        hook("SubagentStart", "parent", agent_id="a"),
        hook("Stop", "parent"),
    ]
    store(spooled([*quiet, *waiting, *turn("broke", "StopFailure"), hook("SessionEnd", "broke")], host=host))
    notified = {"type": "agent-turn-complete", "thread-id": "no-hooks", "input-messages": ["Go"]}
    store(spooled([notified], "codex", host=host))
    assert [need.session_id for need in needs()] == ["broke"]


def test_a_collision_is_one_line_until_a_session_ends(host):
    wrote = [bash(event, "1", name, "touch a b") for name in "st" for event in ("PreToolUse", "PostToolUse")]
    *events, end = spooled([*wrote, hook("SessionEnd")], host=host)
    store(events)
    reader = FileReader()
    while reader.work():
        pass
    (need,) = needs()
    assert (need.title, need.detail, need.host) == ("Two sessions write the same 2 files in shop", "a, b", "laptop")
    store([end])
    assert needs() == []


def test_a_request_and_its_blocked_session_are_one_occasion(host):
    events = spooled(
        [bash("PreToolUse", "1"), permission("s"), bash("PreToolUse", "2", "t"), permission("t")], host=host
    )
    allowed, passed = (ask(host, event_id=event.event_id) for event in events[1::2])
    store(events)
    assert kinds() == ["approval", "approval"]
    decide(allowed, "allow")
    decide(passed, "pass")
    with transaction() as db:
        asking.poll(db, host, allowed.nonce)
    assert [(need.id, need.kind) for need in needs()] == [(f"approval:{passed.id}", "blocked")]


def test_only_a_host_that_was_cut_off_at_work_is_silent(host, monkeypatch):
    began = now_ms() - 20 * MINUTE

    def after_contact(minutes):
        with transaction() as db:
            db.execute(update(Host).filter_by(id=host).values(last_contact=began + minutes * MINUTE))
        return [need.title for need in needs() if need.kind == "host"]

    with_down(monkeypatch)
    store(spooled(turn("resting"), host=host, began=began))
    assert after_contact(0) == []
    store(spooled([bash("PreToolUse", "1", "busy")], host=host, began=began))
    assert [after_contact(minutes) for minutes in (2, 19, 0)] == [[], [], ["laptop has gone silent"]]
    with_down(monkeypatch, "ingest")
    assert after_contact(0) == []


def test_a_dismissed_service_is_listed_again_when_it_next_goes_down(host, monkeypatch):
    with_down(monkeypatch, "ask")
    assert needs() == []
    monkeypatch.setattr(services, "SETTLED_AT", 0)
    dismiss("service:ask", "service:indexer")
    with_down(monkeypatch, "ask", "indexer")
    assert [need.title for need in needs()] == ["The indexer service is down"]
    for later in (0, 2 * MINUTE):
        with transaction() as db:
            listing.keep_marks(db, [], now_ms() + later)
    assert kinds() == ["service", "service"]
    with_down(monkeypatch, *SERVICES)
    assert [need.title for need in needs()] == ["Redis is not answering"]
