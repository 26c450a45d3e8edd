import re

import pytest
from playwright.sync_api import expect

from tests.support.stack import write_files

FILLER = "\n\n".join(f"Paragraph {n}." for n in range(60))
LONG = f"# Long\n\n> [!tip]- Folded\n> Inside. ^inner\n\n{FILLER}\n\n## 深 Deep end\n\n{FILLER}\n"
VAULT = {
    "README.md": (
        "---\nowner: '[[long]]'\ntags: [start]\n---\n# Home\n\n"
        "Go to [[long#深 Deep end|the end]], [[long#^inner|the fold]] or [[Not Yet]].\n\n"
        "<script>window.ran = true</script><img src=x onerror='window.ran = true'>\n"
    ),
    "notes/long.md": LONG,
    "notes/100% odd?.md": "Oddly named, and made with #python",
    **{f"fans/fan {n}.md": "I like [[hub]]." for n in range(35)},
    "hub.md": "",
}


@pytest.fixture
def reader(page, stack):
    stack.set_vault(VAULT)
    return page.get_by_role("region", name="Reader")


def test_a_note_shows_its_title_once_with_properties_and_tags_and_runs_nothing(page, reader):
    page.goto("/#/brain/README.md")
    expect(reader.get_by_role("heading", name="Home")).to_have_count(1)
    expect(reader.get_by_role("link", name="#start")).to_be_visible()
    expect(page).to_have_title(re.compile(r"^(\(\d+\) )?README · Armillary$"))
    reader.get_by_role("definition").get_by_role("link").click()
    expect(reader.get_by_role("region", name="Backlinks")).to_contain_text("Go to the end")
    assert page.evaluate("window.ran") is None


def test_links_reach_and_mark_a_heading_or_a_folded_block(page, reader):
    page.goto("/#/brain/README.md")
    reader.get_by_role("link", name="the end").click()
    expect(reader.locator(".anchored")).to_have_text("深 Deep end")
    expect(reader.locator(".anchored")).to_be_in_viewport()
    page.go_back()
    reader.get_by_role("link", name="the fold").click()
    expect(reader.locator(".anchored")).to_contain_text("Inside.")
    expect(reader.locator(".anchored")).to_be_in_viewport()


def test_an_edit_keeps_the_place_and_the_opened_folds(page, reader, stack):
    page.goto("/#/brain/notes/long.md?at=^inner")
    expect(reader.get_by_text("Inside.")).to_be_visible()
    place = reader.get_by_role("heading", name="Deep end")
    place.scroll_into_view_if_needed()
    before = place.bounding_box()["y"]
    write_files(stack.vault, {"notes/long.md": LONG.replace("# Long\n", "# Long\n\nNew above.\n") + "\nNew below."})
    expect(reader).to_contain_text("New below.")
    assert place.bounding_box()["y"] == pytest.approx(before, abs=2)
    expect(reader.get_by_text("Inside.")).to_be_visible()


def test_a_ghost_says_who_refers_to_it_until_it_is_written(page, reader, stack):
    page.goto("/#/brain/README.md")
    reader.get_by_role("link", name="Not Yet").click()
    expect(reader.get_by_role("region", name="Referred to by")).to_contain_text("Home")
    write_files(stack.vault, {"Not Yet.md": "Written at last."})
    expect(reader).to_contain_text("Written at last.")


def test_an_application_lists_its_notes(page, reader):
    page.goto("/#/brain/python")
    reader.get_by_role("link", name="100% odd?").click()
    expect(reader.locator(".note-body")).to_contain_text("Oddly named")


def test_backlinks_come_a_page_at_a_time(page, reader):
    page.goto("/#/brain/hub")
    backlinks = reader.get_by_role("region", name="Backlinks")
    expect(backlinks.get_by_role("link")).to_have_count(30)
    backlinks.get_by_role("button", name="Show more").click()
    expect(backlinks.get_by_role("link")).to_have_count(35)


def test_a_note_that_moves_while_open_points_to_its_new_place(page, reader, stack, console):
    console.allow("status of 404")
    page.goto("/#/brain/notes/long.md")
    expect(reader).to_contain_text("Deep end")
    (stack.vault / "notes/long.md").rename(stack.vault / "fans/long.md")
    reader.get_by_role("link", name="fans/long.md").click()
    expect(reader).to_contain_text("Deep end")
