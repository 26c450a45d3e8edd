import re
import time
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.host import Host


@pytest.fixture
def name():
    return f"<i>attic-{uuid4().hex[:6]}"


def invite(page, name):
    page.get_by_label("Name of a machine").fill(name)
    page.keyboard.press("Enter")
    return page.get_by_role("region", name="Join line")


def join(stack, code):
    """Joins as a companion does. Returns the host's token."""
    return stack.post("/api/host/join", {"code": code})["token"]


def code_in(line):
    return line.locator(".command code").inner_text().split()[-1]


def test_the_empty_board_leads_to_a_line_and_the_page_sees_the_machine_join(page, stack, name, tmp_path):
    page.route("**/api/agents", lambda route: route.fulfill(json={"generatedAt": "", "sessions": []}))
    page.goto("/#/agents")
    page.get_by_role("link", name="Join a machine").click()
    line = invite(page, name)
    expect(line).to_contain_text(re.compile(r"expires in (29|30)m.*ARMILLARY_PUBLIC_URL.*Waiting"))
    code = code_in(line)
    line.get_by_role("radio", name="PowerShell").check()
    expect(line).to_contain_text(re.compile(f"curl.exe.*{code}"))

    host = Host(stack, tmp_path / "home", name=name)
    try:
        host.run("join", stack.url, code, "--yes", "--tool=claude")
        expect(line).to_contain_text(f"{name} has joined")
        expect(page.get_by_role("article", name=name)).to_contain_text(re.compile("In step.*claude.*Python 3"))
    finally:
        host.stop()


def test_a_card_shows_what_its_host_reports(new_page, stack, name):
    token = join(stack, stack.post("/api/hosts", {"name": name})["code"])
    page = new_page(phone=True)
    page.goto("/#/agents")
    page.get_by_role("button", name="More").tap()
    page.get_by_role("link", name="Hosts").tap()
    card = page.get_by_role("article", name=name)
    expect(card).to_contain_text("Joined")

    contact = {"sentAt": int(time.time() * 1000) + 210_000, "backlog": 1200, "dropped": 3}
    with stack.client(token) as client:
        client.post("/api/host/report", params=contact, json={"companion": "0.0.1", "build": "old"}).raise_for_status()
    expect(card.locator("dd")).to_contain_text(["ago", "3m ahead", "1,200 events", "3 events"])
    expect(card).to_contain_text(re.compile("0.0.1 · outdated.*companion.pyz update"))
    assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth")


def test_a_host_is_renamed_revoked_and_joined_again(page, stack, console, name):
    console.allow("409")
    stack.post("/api/hosts", {"name": f"{name}-taken"})
    join(stack, stack.post("/api/hosts", {"name": name})["code"])
    page.goto("/#/hosts")
    dialog = page.get_by_role("dialog")
    page.get_by_role("article", name=name, exact=True).get_by_role("button", name="Rename").click()
    expect(dialog.get_by_label("New name")).to_be_focused()
    for attempt in ("taken", "new"):
        dialog.get_by_label("New name").fill(f"{name}-{attempt}")
        dialog.get_by_role("button", name="Rename").click()
        if attempt == "taken":
            expect(dialog.get_by_role("alert")).to_contain_text("Another host is called")

    card = page.get_by_role("article", name=f"{name}-new")
    card.get_by_role("button", name="Revoke").click()
    dialog.get_by_role("button", name="Cancel").click()
    expect(card).to_contain_text("Joined")
    card.get_by_role("button", name="Revoke").click()
    dialog.get_by_role("button", name="Revoke").click()
    expect(card).to_contain_text("Revoked")

    card.get_by_role("button", name="Join again").click()
    line = page.get_by_role("region", name="Join line")
    expect(line).to_contain_text("Waiting")
    join(stack, code_in(line))
    expect(line).to_contain_text("has joined")
    expect(card).to_contain_text("Joined")


def test_an_expired_line_is_withdrawn(page, name):
    page.clock.install()
    page.goto("/#/hosts")
    line = invite(page, name)
    expect(line).to_contain_text("Waiting")
    page.clock.fast_forward("31:00")
    expect(line).to_contain_text("This line has expired")
    expect(line.locator(".command")).to_have_count(0)
