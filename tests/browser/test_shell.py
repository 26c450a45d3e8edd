import re

import pytest
from playwright.sync_api import expect

from tests.support.stack import write_files

LONG = "unbroken" * 30
VAULT = {
    "README.md": "# Home",
    "inbox.md": f"{LONG}\n\n```\n{LONG}\n```\n",
    f"projects/{LONG}.md": f"---\nstatus: {LONG}\ndescription: {LONG}\n---\n| a |\n|-|\n| {LONG} |\n",
    "my notes/bad one.md": "---\nkey: [unclosed\n---\nStill readable.",
}
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""
SIDEWAYS = """() => [...document.querySelectorAll("html, .page, .reader-scroll")]
    .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className)"""


@pytest.fixture(autouse=True)
def _vault(stack):
    stack.set_vault(VAULT)


def connection(page):
    return page.get_by_role("link", name=re.compile("^Status:"))


def add_project(stack, name):
    write_files(stack.vault, {f"projects/{name}.md": f"# {name}"})


def test_a_tab_opens_one_stream_and_fetches_the_graph_once(page, stack):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix(stack.url)))
    page.goto("/#/projects")
    expect(page.get_by_text("1 project,")).to_be_visible()
    add_project(stack, "Kiln")
    expect(page.get_by_role("heading", name="Kiln")).to_be_visible()
    assert (asked.count("/events?changes=1"), asked.count("/api/graph")) == (1, 1)
    assert all(address.startswith("/") for address in asked)


def test_a_hidden_tab_lets_go_of_its_stream_and_catches_up(page, stack):
    page.goto("/#/projects")
    expect(page.get_by_text("1 project,")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "/events" in request.url):
        page.evaluate(SET_HIDDEN, True)
    add_project(stack, "Kiln")
    stack.post("/api/reindex")
    page.evaluate(SET_HIDDEN, False)
    expect(page.get_by_role("heading", name="Kiln")).to_be_visible()


def test_without_a_stream_the_page_polls_and_then_recovers(page, stack, console):
    console.allow("ERR_FAILED")
    page.clock.install()
    page.route("**/events*", lambda route: route.abort())
    page.goto("/#/projects")
    expect(connection(page)).to_contain_text("Polling")
    expect(page.get_by_text("1 project,")).to_be_visible()
    add_project(stack, "Kiln")
    stack.post("/api/reindex")
    page.clock.fast_forward(10_000)
    expect(page.get_by_role("heading", name="Kiln")).to_be_visible()

    page.route("**/api/**", lambda route: route.abort())
    page.clock.fast_forward(10_000)
    expect(page.get_by_text("The server is out of reach")).to_be_visible()
    expect(page.get_by_role("heading", name="Kiln")).to_be_visible()

    page.unroute_all()
    page.clock.fast_forward(10_000)
    expect(connection(page)).to_contain_text("Live")


def test_a_failed_load_gives_the_reason_and_can_be_retried(page, console):
    console.allow("status of 503")
    page.route("**/api/inbox", lambda route: route.fulfill(status=503, json={"error": "Postgres is down."}))
    page.goto("/#/inbox")
    expect(page.get_by_role("alert")).to_contain_text("Postgres is down.")
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("2 captures")).to_be_visible()


def test_indexing_shows_its_progress(page, stack):
    status = stack.get("/api/status")
    status["index"] |= {"state": "indexing", "done": 1200, "total": 3000}
    page.route("**/events*", lambda route: None)
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    page.goto("/#/inbox")
    expect(page.get_by_text("1,200 of 3,000")).to_be_visible()


def test_a_warning_is_counted_and_leads_to_its_note(page):
    page.goto("/#/inbox")
    expect(connection(page)).to_contain_text("1 warning")
    connection(page).click()
    page.get_by_role("link", name="my notes/bad one.md").click()
    reader = page.get_by_role("region", name="Reader")
    expect(reader).to_contain_text("Still readable.")
    expect(reader.locator(".note-warning")).to_be_visible()


def test_the_theme_follows_the_system_until_one_is_chosen(page, console):
    page.goto("/#/inbox")
    root = page.locator("html")
    expect(root).to_have_attribute("data-theme", "dark")
    page.emulate_media(color_scheme="light")
    expect(root).to_have_attribute("data-theme", "light")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("radio", name="Dark").check()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Settings")).to_be_focused()

    # With the main script out of the way, only what runs before the first paint can set the theme.
    console.allow("ERR_FAILED")
    page.route("**/assets/*.js", lambda route: route.abort())
    page.reload()
    expect(root).to_have_attribute("data-theme", "dark")


def test_every_view_fits_a_phone(new_page):
    page = new_page(phone=True)
    for view, content in {
        "projects": ".project",
        "inbox": ".captures",
        f"brain/projects/{LONG}.md": ".note-body table",
        "nowhere": "text=Nothing at this address",
    }.items():
        page.goto(f"/#/{view}")
        expect(page.locator(content)).to_be_visible()
        assert page.evaluate(SIDEWAYS) == [], view
    page.get_by_role("button", name="More").tap()
    page.get_by_role("link", name="Status").tap()
    expect(page.get_by_role("heading", name="1 warning")).to_be_visible()
    assert page.evaluate(SIDEWAYS) == []
