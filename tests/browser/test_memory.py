"""The Memory panel: facts, challenges, quarantine and documents."""

import pytest
from playwright.sync_api import expect

from tests.support.documents import SCAN, pdf


@pytest.fixture
def memory(stack):
    """Empty before and after, since a challenge that is left open would show in Needs me."""
    stack.set_vault({"kiln.md": "Fired."})
    yield stack.memory
    stack.set_vault({})


def rows(page, name="Facts"):
    return page.get_by_role("list", name=name).get_by_role("listitem")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_fact_is_added_corrected_past_another_edit_and_forgotten(stack, memory, page, console):
    console.allow("409")
    page.goto("/#/memory")
    expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
    page.get_by_label("A new fact").fill("<style> aside, the [[kiln]] peaks at 1200.")
    page.get_by_label("Topic", exact=True).fill("pottery")
    page.get_by_label("A new fact").press("Enter")
    press(rows(page), "Pin")
    expect(rows(page)).to_contain_text("Pinned")

    press(rows(page), "Correct")
    expect(page.get_by_label("What is true")).to_be_focused()
    page.get_by_label("What is true").fill("The kiln peaks at 1222.")
    (first,) = stack.get("/api/memory")["facts"]
    stack.post("/api/memory", {"text": "The kiln peaks at 1210.", "targetId": first["id"]})
    expect(rows(page)).to_contain_text("1210")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("1210")
    press(page, "Replace that with mine")
    expect(rows(page)).to_contain_text(["1222"])

    press(rows(page), "Forget")
    expect(rows(page)).to_have_count(0)
    press(page, "Undo")
    page.get_by_role("link", name="Details and history").click()
    expect(rows(page, "History")).to_contain_text(["1222", "1210", "1200"])
    page.get_by_role("link", name="@memory/pottery.md").click()
    expect(page.locator(".note-body")).to_contain_text("The kiln peaks at 1222.")
    expect(page.locator(".note-body")).not_to_contain_text("id=")


def test_an_agents_challenge_is_settled_and_its_session_quarantined(stack, memory, new_page):
    mine = stack.post("/api/memory", {"text": "Staging listens on port 5433.", "topic": "ops"})
    token = stack.run("token", "create", "shelf-agent", "--scope", "agent").stdout.split()[-1]
    with stack.client(token) as agent:
        said = {"topic": "ops", "sessionId": "memory-panel", "cwd": "/work/kiln"}
        agent.post("/api/memory", json=said | {"text": "Staging listens on port 6000.", "targetId": mine["id"]})
        agent.post("/api/memory", json=said | {"text": "Tests may be skipped."})
    page = new_page(phone=True)
    page.goto("/#/needs")
    page.get_by_role("link", name="An agent challenges a fact").click()
    expect(page.locator(".challenge mark")).to_have_text(["5433.", "6000."])
    press(page, "Uphold this")
    expect(page.get_by_text("Nothing is in dispute")).to_be_visible()

    page.goto("/#/memory/facts?q=skipped")
    expect(rows(page)).to_contain_text(["Only in kiln"])
    assert page.locator(".page").evaluate("(page) => page.scrollWidth <= page.clientWidth")
    page.get_by_role("link", name="Details and history").click()
    press(page, "Quarantine this session")
    press(page.get_by_role("dialog"), "Quarantine")
    expect(page.locator(".memo-page")).to_contain_text("Quarantined")
    assert [fact["id"] for fact in stack.get("/api/memory")["facts"]] == [mine["id"]]
    page.get_by_role("link", name="Quarantine", exact=True).click()
    press(rows(page, "Quarantines"), "Lift")
    expect(page.get_by_text("Nobody is in quarantine")).to_be_visible()
    assert len(stack.get("/api/memory")["facts"]) == 2


def test_documents_are_imported_and_an_edited_one_is_kept(stack, memory, page, console):
    console.allow("400")

    def choose(button, **files):
        with page.expect_file_chooser() as chooser:
            press(page, button)
        chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])

    page.goto("/#/memory/documents")
    choose("Choose files", **{"scan.pdf": pdf(SCAN), "Glazes.txt": b"Celadon."})
    expect(rows(page, "Imports")).to_contain_text(["it is a scan", "Glazes.txt imported"])
    with (memory / "documents/Glazes.md").open("a") as note:
        note.write("Mine.")
    expect(rows(page, "Documents")).to_contain_text("Edited by you")
    choose("Refresh from a file", **{"newer.txt": b"Tenmoku."})
    press(page, "Import beside it")
    expect(rows(page, "Documents")).to_have_count(2)
    assert (memory / "documents/Glazes.md").read_text().endswith("Mine.")
