import re

from playwright.sync_api import expect

from tests.support.hooks import hook
from tests.support.waiting import until


def test_the_palette_finds_what_was_said_and_opens_it_in_the_trace(page, stack):
    stack.post("/api/hook-event", hook("UserPromptSubmit", "sought", prompt="Oil the <b>windlass</b>"))
    until(lambda: stack.get("/api/search/sessions", q="windlass")["hits"])
    page.goto("/#/status")
    expect(page.get_by_role("heading", name="Status")).to_be_visible()
    page.keyboard.press("Control+k")
    page.get_by_role("combobox").first.fill("windla")
    page.get_by_role("option", name=re.compile("Oil the <b>")).click()
    expect(page).to_have_url(re.compile(r"#/sessions/sought\?step=m\d+"))
    expect(page.get_by_role("main")).to_contain_text("Oil the <b>windlass</b>")
