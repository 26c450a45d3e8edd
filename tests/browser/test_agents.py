from uuid import uuid4

import pytest
from playwright.sync_api import expect


@pytest.fixture
def source():
    """A source of this test's own, to tell its sessions from the rest of the shared board."""
    return f"t{uuid4().hex[:8]}"


@pytest.fixture
def report(stack, source):
    def send(project, event, **fields):
        session = {"sessionId": f"{source}-{project}", "cwd": f"/src/{project}"}
        stack.post(f"/api/hook-event?source={source}", {**session, "event": event, **fields})

    return send


def test_a_claude_code_session_is_followed_live(page, stack):
    session = str(uuid4())

    def hook(event, **fields):
        stack.post("/api/hook-event", {"session_id": session, "cwd": "/src/shop", "hook_event_name": event, **fields})

    page.goto("/#/agents")
    expect(page.get_by_role("link", name="Status: Live")).to_be_visible()
    card = page.locator(f'[data-session="{session}"]')
    hook("UserPromptSubmit", prompt="Mend <b>the cart</b>")
    expect(card).to_contain_text("Mend <b>the cart</b>")
    expect(card).to_contain_text("Running")
    age = card.locator("time").first
    expect(age).not_to_have_text(age.inner_text())

    hook("SubagentStart", agent_id="a1", agent_type="Explore")
    expect(card.get_by_role("list", name="Subagents")).to_contain_text("working: Explore")
    hook("PermissionRequest", tool_name="Bash", tool_input={"command": "make deploy"})
    expect(card).to_contain_text("Blocked")
    expect(card).to_contain_text("make deploy")
    hook("SessionEnd")
    expect(card).to_contain_text("Ended")


def test_blocked_comes_first_and_filters_live_in_the_address(page, report, source):
    report("kiln", "UserPromptSubmit", prompt="Fire it")
    report("kiln", "PermissionRequest", tool="Bash")
    report("loom", "UserPromptSubmit", prompt="Weave it")
    page.goto("/#/agents")
    names = page.get_by_role("article").get_by_role("heading")
    page.get_by_label("Source").select_option(source)
    expect(names).to_have_text(["kiln", "loom"])

    page.get_by_role("button", name="Running").click()
    page.reload()
    expect(names).to_have_text(["loom"])


def test_a_session_that_did_no_work_shows_only_under_system(page, stack):
    session = str(uuid4())
    for event in ("SessionStart", "SessionEnd"):
        stack.post("/api/hook-event", {"session_id": session, "hook_event_name": event})
    page.goto("/#/agents")
    card, system = page.locator(f'[data-session="{session}"]'), page.get_by_role("radio", name="System")
    expect(system).to_be_visible()
    expect(card).to_have_count(0)
    system.check()
    expect(card).to_contain_text("startup")
