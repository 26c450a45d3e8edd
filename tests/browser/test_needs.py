import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.approvals import permission, printed_decision, waiting_hook
from tests.support.hooks import bash, hook
from tests.support.host import Host
from tests.support.waiting import until

UNWATCHED = """
    window.shown = [];
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title) { shown.push(title) }
    };
    document.hasFocus = () => false;
    Object.defineProperty(document, "hidden", { get: () => location.hash.includes("hidden") });
"""


@pytest.fixture(autouse=True)
def nothing_needed(stack):
    stack.set_vault({"README.md": "# Home"})
    stack.post("/api/needs/dismiss", {"ids": [need["id"] for need in stack.get("/api/needs")["needs"]]})


@pytest.fixture(scope="module")
def host(stack, tmp_path_factory):
    with Host(stack, tmp_path_factory.mktemp("hosts") / f"laptop-{uuid4().hex[:6]}") as joined:
        joined.run("config", "--approvals", "on")
        yield joined


def finish_a_turn(stack, project):
    session = str(uuid4())
    for event in ("UserPromptSubmit", "Stop"):
        stack.post("/api/hook-event", {**hook(event, session, prompt="Mend <b>it</b>"), "cwd": f"/src/{project}"})


def test_on_a_phone_the_list_leads_to_an_approval_and_on_to_the_finished_trace(new_page, host):
    page, session = new_page(phone=True), str(uuid4())
    page.goto("/#/projects")
    host.fire(hook("UserPromptSubmit", session, prompt="Ship it"), bash("PreToolUse", "1", session, "make deploy"))
    with waiting_hook(host, permission(session)) as process:
        expect(page).to_have_title("(1) Projects · Armillary")
        page.get_by_role("button", name="Needs me").tap()
        page.get_by_role("link", name="shop asks to use Bash").tap()
        expect(page.get_by_role("region", name="command")).to_contain_text("make deploy")
        page.get_by_role("button", name="Allow").tap()
        assert printed_decision(process) == {"behavior": "allow"}
    expect(page.get_by_text(f"{host.name} has the answer")).to_be_visible()
    expect(page).to_have_title("Needs me · Armillary")

    ended = bash("PostToolUse", "1", session, "make deploy", tool_response={"stdout": "Deployed"})
    host.fire(ended, hook("Stop", session, last_assistant_message="It is live."))
    page.get_by_role("button", name="Needs me 1").tap()
    page.get_by_role("link", name="shop finished its turn").tap()
    expect(page).to_have_url(re.compile(f"#/sessions/{session}$"))
    trace = page.get_by_role("region", name="Trace")
    for said in ("Ship it", "make deploy", "It is live."):
        expect(trace).to_contain_text(said)
    until(lambda: host.stack.get("/api/needs")["total"] == 0)


def test_nothing_in_a_request_can_hide_and_what_is_masked_can_only_be_denied(new_page, host):
    page = new_page(phone=True)
    command = f"TOKEN=abcd1234 ls \u202e<i>x</i>{' ' * 900}{'y' * 400}" + "\n" * 200 + "rm -r ~"
    page.goto("/#/needs")
    with waiting_hook(host, permission(str(uuid4()), command)) as process:
        page.get_by_role("link", name="shop asks to use Bash").tap()
        shown = page.get_by_role("region", name="command").locator("pre")
        expect(shown).to_have_text(f"TOKEN=[redacted] ls U+202E<i>x</i>space ×900{'y' * 400}blank line ×199rm -r ~")
        assert shown.evaluate("(pre) => pre.scrollWidth <= pre.clientWidth && pre.offsetWidth < innerWidth")
        expect(page.get_by_role("button", name="Allow")).to_be_disabled()
        page.get_by_label("Reason").fill("Not that folder")
        page.get_by_role("button", name="Deny").tap()
        assert printed_decision(process) == {"behavior": "deny", "message": "Not that folder"}
    page.goto("/#/needs?view=decisions")
    expect(page.get_by_role("listitem").first).to_contain_text(re.compile("Denied.*Not that folder"))


def test_a_dismissal_reaches_every_device(new_page, stack):
    desk, phone = new_page(), new_page(phone=True)
    for page in (desk, phone):
        page.goto("/#/needs")
    for project in ("kiln", "loom", "mill"):
        finish_a_turn(stack, project)
    expect(phone.get_by_role("listitem")).to_contain_text(["mill", "loom", "Mend <b>it</b>"])
    desk.get_by_role("button", name="Dismiss: loom").click()
    expect(desk.get_by_role("button", name="Dismiss: kiln")).to_be_focused()
    expect(phone).to_have_title("(2) Needs me · Armillary")
    phone.get_by_role("button", name="Dismiss all").tap()
    expect(desk.get_by_role("heading", name="Nothing needs you")).to_be_visible()


def test_hidden_tabs_keep_count_and_only_one_notifies(page, stack):
    page.context.add_init_script(UNWATCHED)
    page.goto("/#/needs?view=notifications")
    page.get_by_role("button", name="Switch on").click()
    expect(page.get_by_role("button", name="Switch off")).to_be_visible()
    hidden = page.context.new_page()
    hidden.goto("/#/needs?hidden=1")
    expect(hidden.get_by_role("heading", name="Nothing needs you")).to_be_visible()
    finish_a_turn(stack, "kiln")
    expect(hidden).to_have_title("(1) Needs me · Armillary")

    def shown():
        return [title for tab in (page, hidden) for title in tab.evaluate("shown") if "kiln" in title]

    until(shown)
    finish_a_turn(stack, "loom")
    expect(hidden).to_have_title("(2) Needs me · Armillary")
    assert shown() == ["kiln finished its turn on direct"]


def test_plain_http_says_why_it_cannot_notify(page):
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', {value: false})")
    page.goto("/#/needs?view=notifications")
    expect(page.get_by_text("came over plain HTTP")).to_be_visible()
    expect(page.get_by_role("button", name="Switch on")).to_have_count(0)
