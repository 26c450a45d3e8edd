import uuid

import pytest
from playwright.sync_api import expect

from tests.support.hooks import bash, capture, hook


@pytest.fixture
def session():
    return f"trace-{uuid.uuid4().hex}"


def send(stack, *payloads):
    for payload in payloads:
        stack.post("/api/hook-event", payload)


def record(stack, session):
    send(stack, *({**payload, "session_id": session} for payload in capture("claude/full")[1]))


def ran(session, number, output="ok"):
    return bash("PostToolUse", f"call-{number}", session, f"echo {number}", tool_response={"stdout": output})


def test_a_card_leads_to_a_recordings_trace_with_its_diffs_subagents_and_plan(page, stack, session):
    record(stack, session)
    page.goto("/#/agents")
    page.locator(f'[data-session="{session}"]').get_by_role("link", name="shop").click()
    trace = page.get_by_role("region", name="Trace")
    expect(trace.get_by_text("exit 3", exact=True)).to_be_visible()
    expect(page.get_by_role("region", name="Plan")).to_contain_text("Apply discount")
    expect(page.get_by_role("region", name="Files")).to_contain_text("discount.py")
    expect(page.get_by_role("region", name="Cost")).to_contain_text("unknown")
    expect(page.get_by_role("region", name="Resume")).to_contain_text(f"cd /home/dev/shop && claude --resume {session}")

    expect(trace.locator("[data-nested]")).to_have_count(0)
    trace.locator('[data-kind="delegate"]').first.press("Enter")
    expect(trace.locator("[data-nested]").first).to_be_visible()

    page.get_by_role("radio", name="Changes").check()
    expect(trace.locator('[data-line="added"]', has_text="sum(items) * 0.9")).to_be_visible()
    page.reload()
    expect(page.get_by_role("radio", name="Changes")).to_be_checked()


def test_a_long_trace_draws_a_window_follows_live_and_finds_what_is_not_drawn(page, stack, session):
    send(stack, hook("UserPromptSubmit", session, prompt="Count"), ran(session, 0, "the <b>needle</b>"))
    send(stack, *(ran(session, number) for number in range(1, 230)), bash("PreToolUse", "last", session))
    page.goto(f"/#/sessions/{session}")
    expect(page.locator(".entry")).to_have_count(200)
    send(stack, hook("Stop", session, last_assistant_message="All **counted**."))
    expect(page.locator(".entry strong", has_text="counted")).to_be_in_viewport()

    page.get_by_label("Find in this session").fill("NEEDLE")
    expect(page.get_by_text("the <b>needle</b>")).to_be_in_viewport()
    expect(page.get_by_text("1 of 1")).to_be_visible()
    page.reload()
    expect(page.get_by_text("the <b>needle</b>")).to_be_in_viewport()
    page.get_by_role("button", name="Latest").click()
    expect(page.locator(".entry strong", has_text="counted")).to_be_in_viewport()


def test_on_a_phone_a_trace_fits_and_is_deleted_only_when_confirmed(new_page, stack, session, console):
    console.allow("404")
    record(stack, session)
    page = new_page(phone=True)
    page.goto(f"/#/sessions/{session}?view=changes")
    expect(page.locator('[data-line="added"]').first).to_be_visible()
    assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth")

    page.get_by_role("button", name="Plan, cost and files").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("button", name="Cancel").click()
    assert stack.get(f"/api/sessions/{session}")["sessionId"] == session
    page.get_by_role("button", name="Plan, cost and files").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("heading", name="Sessions")).to_be_visible()
    page.goto(f"/#/sessions/{session}")
    expect(page.get_by_role("heading", name="No such session")).to_be_visible()
