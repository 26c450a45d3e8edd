"""Every panel that the palette lists, and every tab of Memory, so a new one is covered as it is added."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_violations

VAULT = {
    "README.md": "# Home\nSee [[kiln]] and [[nowhere]].",
    "inbox.md": "- 2026-01-05 Order more clay\n",
    "projects/kiln.md": "---\ntype: project\nstatus: active\ntags: [clay]\n---\n# Kiln\nFire slowly.",
}
# A page clips what is too wide for it, so that would not show in the document's own width.
TOO_WIDE = """[...document.querySelectorAll("html, main, .page")]
    .filter((frame) => frame.scrollWidth > frame.clientWidth)
    .map((frame) => `sideways scroll: ${frame.className || frame.tagName} is ${frame.scrollWidth} px wide`)"""


@pytest.fixture(scope="module")
def demo(stack):
    stack.set_vault(VAULT)
    try:
        stack.post("/api/memory", {"text": "The kiln takes nine hours to cool.", "pinned": True})
        stack.post("/api/demo")
        yield
    finally:
        stack.http.delete("/api/demo")


def addresses(links):
    expect(links.first).to_be_visible()
    return dict(links.evaluate_all("(links) => links.map((link) => [link.hash, link.textContent])"))


def faults(page):
    loading = page.locator(".state-loading, [aria-busy=true]")
    # Health's first answer starts a process of low priority, which a busy machine keeps waiting.
    expect(loading, f"{page.url} is still loading").to_have_count(0, timeout=60_000)
    return [*page.locator(".state[role=alert]").all_inner_texts(), *serious_violations(page), *page.evaluate(TOO_WIDE)]


@pytest.mark.usefixtures("demo")
@pytest.mark.parametrize(("theme", "phone"), [("dark", False), ("light", True)], ids=["dark desktop", "light phone"])
def test_no_panel_breaks_a_serious_rule_or_scrolls_sideways(new_page, theme, phone):
    page = new_page(color_scheme=theme, phone=phone, reduced_motion="reduce")
    page.goto("/#/memory")
    tabs = page.get_by_role("navigation", name="Memory", exact=True)
    found = {}
    for address in addresses(tabs.get_by_role("link")):
        page.goto(f"/{address}")
        expect(tabs.locator("[aria-current]")).to_have_attribute("href", address)
        found[address] = faults(page)

    page.get_by_role("button", name="Search", exact=True).click()
    panels = addresses(page.get_by_role("group", name="Go to").get_by_role("option"))
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox", name="Results")).to_be_hidden()
    for address, label in panels.items():
        page.goto(f"/{address}")
        expect(page).to_have_title(re.compile(f"{re.escape(label)} · Armillary$"))
        found[address] = faults(page)

    assert {"#/brain", "#/status", "#/memory/quarantine"} <= found.keys()
    assert {address: lines for address, lines in found.items() if lines} == {}
