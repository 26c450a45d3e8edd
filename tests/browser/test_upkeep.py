"""The Memory panel's proposals, their history and archive, and the briefing's preview."""

import pytest
from playwright.sync_api import expect

from tests.support.stack import write_files

NOTE = "---\nrepo: git.example/upkeep/studio\n---\nFire it </pre> slowly."
FACTS = (
    "Glazes dry overnight",
    "Glazes always dry overnight",
    "The oven listens on port 80",
    "The oven listens on port 81",
)


@pytest.fixture
def memory(stack):
    stack.set_vault({"studio.md": NOTE})
    write_files(
        stack.memory, {"pots.md": "".join(f"- {text}\n" for text in FACTS), "archive/pots.md": "- Ash is sieved\n"}
    )
    stack.post("/api/reindex")
    yield
    stack.set_vault({})


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_proposals_are_settled_and_undone_and_the_archive_and_a_briefing_are_looked_at(stack, memory, page):
    def texts():
        return sorted(fact["text"] for fact in stack.get("/api/memory")["facts"])

    page.goto("/#/memory/proposals")
    cards = page.get_by_role("list", name="Proposals").get_by_role("listitem")
    expect(cards).to_have_count(2)
    conflict = cards.filter(has_text="Conflict")
    expect(conflict.locator("mark")).to_have_count(2)
    press(conflict, "Both are true")
    expect(cards).to_have_count(1)
    press(cards, "Write one instead")
    page.get_by_label("One fact of yours in their place").fill("Glazes need a night")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to settle")).to_be_visible()
    assert texts() == ["Glazes need a night", *FACTS[2:]]

    page.get_by_role("radio", name="History").check()
    latest = page.get_by_role("list", name="History").get_by_role("listitem").first
    expect(latest).to_contain_text("Merged a duplicate")
    press(latest, "Undo")
    expect(latest).to_contain_text("Undone")
    page.get_by_role("radio", name="Archive").check()
    press(page, "Restore")
    expect(page.get_by_text("The archive is empty")).to_be_visible()
    assert texts() == sorted([*FACTS, "Ash is sieved"])

    page.get_by_role("link", name="Briefing").click()
    page.get_by_label("Project", exact=True).select_option("git.example/upkeep/studio")
    expect(page.get_by_role("figure")).to_contain_text("> Fire it ‹/pre> slowly.")
