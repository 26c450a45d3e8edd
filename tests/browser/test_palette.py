import re

import pytest
from playwright.sync_api import expect

from tests.support.stack import write_files
from tests.support.waiting import until

FILLER = "\n\n".join(f"Paragraph {n} says little." for n in range(120))
BIRDS = "Herons and egrets wade through saltmarsh, hunting eels at dusk."
VAULT = {
    "coast/tides.md": f"---\ntags: [sea]\ndate: 2024-03-01\n---\n{FILLER}\n\n## Neaps\n\nThe 🌙 quadrature.\n",
    "coast/harbour.md": "---\ntags: [sea/port]\ndate: 2024-06-01\n---\n# Harbour\n\nA lantern on the quay.\n",
    "lessons/wick.md": "---\ndate: 2025-01-01\n---\n# Wick\n\nTrim the lantern. 灯笼很亮\n",
    "diary.md": "---\nprivate: true\ndate: 2023-01-01\n---\n# Diary\n\nMy lantern `<img src=x onerror=ran=1>`.\n",
    "birds/herons.md": f"# Herons\n\n{BIRDS} See [[egrets]].\n",
    "birds/egrets.md": f"# Egrets\n\n{BIRDS}\n",
    "birds/bitterns.md": f"# Bitterns\n\n{BIRDS}\n",
}


@pytest.fixture
def palette(page, stack):
    """Open, over the graph."""
    stack.set_vault(VAULT)
    page.goto("/#/brain")
    page.get_by_role("application").wait_for()
    page.keyboard.press("Control+k")
    return page.get_by_role("dialog", name="Search")


def hits(palette):
    return palette.get_by_role("group", name="Notes").get_by_role("option")


def test_a_hit_is_highlighted_and_opens_at_its_section(page, palette):
    page.keyboard.type("quadrature")
    expect(hits(palette).locator("mark")).to_have_text("quadrature")
    expect(palette.get_by_role("combobox")).to_have_attribute(
        "aria-activedescendant", hits(palette).get_attribute("id")
    )
    expect(palette).to_contain_text("No embedding model is set")
    page.keyboard.press("Enter")
    expect(page.locator(".anchored")).to_have_text("Neaps")
    expect(page.locator(".anchored")).to_be_in_viewport()


def test_a_private_hit_is_marked_and_its_text_stays_text(page, palette):
    page.keyboard.type("lantern")
    expect(hits(palette)).to_have_count(3)
    expect(hits(palette).filter(has_text="Private")).to_contain_text("<img src=x")
    expect(palette.locator("img")).to_have_count(0)


def test_hits_light_the_graph_and_an_address_keeps_them_lit_until_cleared(page, palette):
    sky = page.locator(".brain-sky")
    page.keyboard.type("lantern")
    expect(sky).to_have_attribute("data-lit", "3")
    page.keyboard.press("Escape")
    expect(sky).not_to_have_attribute("data-lit", "3")

    page.keyboard.press("Control+k")
    page.keyboard.type("lantern")
    expect(hits(palette)).to_have_count(3)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"#/brain\?find=lantern$"))
    page.reload()
    expect(page.get_by_label("Lit on the graph")).to_have_text("3 notes lit “lantern”")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page).to_have_url(re.compile(r"#/brain$"))
    expect(sky).not_to_have_attribute("data-lit", "3")


def test_each_filter_narrows_the_hits(page, palette):
    page.keyboard.type("lantern")
    palette.get_by_role("button", name="Filters", exact=True).click()
    for label, value, title in [("Folder", "lessons", "Wick"), ("Tag", "sea", "Harbour"), ("Type", "lesson", "Wick")]:
        expect(hits(palette)).to_have_count(3)
        palette.get_by_label(label, exact=True).select_option(value)
        expect(hits(palette).locator("strong")).to_have_text([title])
        palette.get_by_role("button", name="Clear the filters").click()
    palette.get_by_label("Since").fill("2024-06-01")
    palette.get_by_label("Before").fill("2025-01-01")
    expect(hits(palette).locator("strong")).to_have_text(["Harbour"])


def test_old_hits_stay_while_a_search_is_slow_and_enter_waits_for_the_new_ones(page, palette):
    box = palette.get_by_role("combobox")
    box.fill("lantern")
    expect(hits(palette)).to_have_count(3)
    held = []
    page.route("**/api/search?*", lambda route: held.append(route))
    with page.expect_request("**/api/search?q=herons*"):
        box.fill("herons")
    with page.expect_event("requestfailed", lambda request: "q=herons" in request.url):
        box.fill("quadrature")
    page.keyboard.press("Enter")
    expect(hits(palette)).to_have_count(3)
    until(lambda: page.title() and len(held) == 2)
    held[1].continue_()
    expect(page).to_have_url(re.compile("coast/tides.md"))


def test_enter_that_picks_an_input_methods_candidate_opens_nothing(page, palette):
    palette.get_by_role("combobox").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    page.keyboard.insert_text("灯笼")
    expect(hits(palette).locator("mark")).to_have_text("灯笼")


def test_it_jumps_to_a_panel_and_hands_a_question_to_ask_unsent(page, palette):
    page.keyboard.type("status")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Status")).to_be_visible()
    page.keyboard.press("Meta+k")
    page.keyboard.type("zebra & co?")
    expect(palette).to_contain_text("No note matches")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Question")).to_have_value("zebra & co?")
    expect(page.locator(".question")).to_have_count(0)


def test_a_failed_search_says_why_and_can_be_tried_again(page, palette, console):
    console.allow("503")
    page.route("**/api/search?*", lambda route: route.fulfill(status=503, json={"error": "Postgres is down."}))
    page.keyboard.type("lantern")
    expect(palette).to_contain_text("Postgres is down.")
    page.unroute("**/api/search?*")
    palette.get_by_role("button", name="Try again").click()
    expect(hits(palette)).to_have_count(3)


def test_open_hits_follow_an_edit(page, palette, stack):
    page.keyboard.type("lantern")
    expect(hits(palette)).to_have_count(3)
    write_files(stack.vault, {"new.md": "One more lantern."})
    expect(hits(palette)).to_have_count(4)


def test_passages_still_to_embed_are_counted_in_status_and_in_the_palette(page, stack):
    stack.set_vault(VAULT)
    status = stack.get("/api/status")
    status["index"]["pendingEmbeddings"] = 1200
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    page.goto("/#/status")
    expect(page.get_by_role("main")).to_contain_text("1,200 passages still to embed")
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("dialog")).to_contain_text("1,200 passages still to embed")


def test_the_reader_offers_a_related_note_until_it_is_linked(page, stack):
    stack.set_vault(VAULT)
    page.goto("/#/brain/birds/herons.md")
    related = page.get_by_role("region", name="Related, not yet linked")
    expect(related.get_by_role("link")).to_have_text(["Bitterns"])
    write_files(stack.vault, {"birds/bitterns.md": f"# Bitterns\n\n{BIRDS} [[herons]]\n"})
    expect(related).to_contain_text("No unlinked note")


def test_a_phone_opens_it_from_the_bar_and_it_fits(new_page, stack):
    stack.set_vault(VAULT)
    page = new_page(phone=True)
    page.goto("/#/inbox")
    page.get_by_role("button", name="Search").tap()
    palette = page.get_by_role("dialog", name="Search")
    page.keyboard.type("quay")
    palette.get_by_role("button", name="Filters").tap()
    expect(palette.get_by_label("Before")).to_be_in_viewport(ratio=1)
    hits(palette).tap()
    expect(page.get_by_role("region", name="Reader")).to_contain_text("A lantern on the quay.")
