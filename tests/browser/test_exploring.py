"""Walks, colours, spacing, history and the table."""

import math
import re
import secrets
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_violations
from tests.browser.test_brain import camera, drag, picture, reader, sky
from tests.browser.test_traffic import FIND_BODIES
from tests.support.hooks import bash
from tests.support.stack import write_files
from tests.support.waiting import until

VAULT = {
    "README.md": "# Home\n[[kiln]]",
    "clay/kiln.md": "---\ndate: 2001-02-03\n---\n# Kiln\n[[glaze]]",
    "clay/glaze.md": "# Glaze\n[[ash]]",
    "fire/ash.md": "# Ash",
    "fire/island.md": "# Island",
}


def entries(page):
    return page.evaluate("history.length")


@pytest.fixture
def calm(new_page):
    """A small page with no easing, whose frames are few and cheap."""
    return new_page(reduced_motion="reduce", viewport={"width": 1100, "height": 700})


def test_a_neighbourhood_and_a_path_are_walked_said_in_words_and_kept_in_the_address(calm, stack):
    stack.set_vault(VAULT)
    page = calm
    walk = page.get_by_role("region", name="Walk")
    page.goto("/#/brain/README.md")
    page.get_by_role("button", name="1 hop").click()
    expect(sky(page)).to_have_attribute("data-lit", "2")
    before = entries(page)
    walk.get_by_role("button", name="2 hops").click()
    assert entries(page) == before
    page.reload()
    expect(walk).to_contain_text("2 nodes within 2 hops of Home")
    expect(sky(page)).to_have_attribute("data-lit", "3")

    page.get_by_role("button", name="Path to…").click()
    walk.get_by_role("button", name="Find it by name").click()
    page.keyboard.type("ash")
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(walk.get_by_role("listitem")).to_have_text(["Home", "Kiln", "Glaze", "Ash"])
    expect(page).to_have_url(re.compile(r"#/brain\?from=README.md&to=fire%2Fash.md$"))
    write_files(stack.vault, {"README.md": "# Home\n[[kiln]] [[glaze]]"})
    expect(walk).to_contain_text("Shortest path: 2 hops")

    page.goto("/#/brain?from=README&to=ash&hide=clay")
    expect(walk).to_contain_text("No path joins Home and Ash through what is shown.")
    walk.get_by_role("button", name="Show what is hidden").click()
    expect(walk.get_by_role("listitem")).to_have_count(3)
    assert serious_violations(page, ".brain") == []
    page.goto("/#/brain?from=README&to=island")
    expect(walk).to_contain_text("No path joins Home and Island.")
    page.goto("/#/brain?from=gone&hops=99")
    expect(walk).to_contain_text("“gone” is not on the graph.")
    page.keyboard.press("Escape")
    expect(walk).to_be_hidden()


def test_each_colouring_has_a_legend_that_filters_and_spacing_spreads_the_bodies(calm, stack):
    stack.set_vault(VAULT)
    page = calm
    page.goto("/#/brain")
    legend = page.get_by_role("region", name="Legend")
    seen = [picture(page)]
    for scheme, names in {
        "Folder": ["clay 2", "fire 2", "Top level 1"],
        "Community": ["Home 2", "Ash 2", "No community 1"],
        "Use": ["Never used 5"],
        "Age": ["Past week 4", "Over 3 years 1"],
    }.items():
        legend.get_by_role("radio", name=scheme).check()
        expect(legend.locator(".brain-group")).to_have_text(names)
        assert picture(page) not in seen
        seen.append(picture(page))
    assert serious_violations(page, ".brain") == []
    legend.get_by_role("button", name="Show only Over 3 years").click()
    page.reload()
    expect(sky(page)).to_have_attribute("data-bodies", "1")
    sky(page).press("ArrowUp")
    expect(page.get_by_role("tooltip")).to_contain_text(re.compile("Kiln.*Over 3 years"))

    def distance():
        """From the core to the only body, and the zoom."""
        core = camera(page)
        ((x, y),) = sky(page).evaluate(FIND_BODIES)
        return math.dist((x + sky(page).bounding_box()["x"], y), (core.x, core.y)), core.zoom

    sky(page).press("-")
    near, zoom = distance()
    legend.get_by_role("slider", name="Spacing").fill("1.5")
    expect(page).to_have_url(re.compile("spacing=1.5"))
    assert distance() == (pytest.approx(near * 1.5, abs=10), zoom)


@pytest.mark.parametrize("layout", ["rings", "force", "3d"])
def test_back_and_forward_restore_the_selection_and_the_camera(calm, stack, layout):
    stack.set_vault(VAULT)
    page = calm

    def view():
        expect(sky(page)).to_have_attribute("data-layout", layout)
        at = camera(page)
        return (at.x, at.y, at.zoom * 100)

    page.goto(f"/#/brain/README.md?layout={layout}")
    view()
    before = entries(page)
    drag(page, SimpleNamespace(x=150, y=120), 60, 30)
    for key in ("+", "+", "Shift+ArrowLeft"):
        sky(page).press(key)
    first = view()
    reader(page).get_by_role("link", name="kiln", exact=True).click()
    expect(reader(page).get_by_role("heading", name="Kiln")).to_be_visible()
    sky(page).press("-")
    expect(page).to_have_url(re.compile("kiln.md.*cam="))
    second, address = view(), page.url
    assert second != pytest.approx(first, abs=1)
    assert entries(page) == before + 1
    assert ("turn=" in address) == (layout == "3d")
    sky(page).press("0")
    expect(page).not_to_have_url(re.compile("cam=|turn="))
    page.goto(address)

    for go, title, expected in [
        (lambda: page.evaluate("history.go(-2)"), "Home", first),
        (lambda: page.evaluate("history.go(2)"), "Kiln", second),
    ]:
        go()
        expect(reader(page).get_by_role("heading", name=title)).to_be_visible()
        until(lambda expected=expected: view() == pytest.approx(expected, abs=1))
        assert ("turn=" in page.url) == (layout == "3d")
    page.reload()
    assert view() == pytest.approx(second, abs=1)


def test_the_table_sorts_groups_pages_and_shares_the_graphs_filter_walk_and_live_state(calm, stack):
    own = secrets.token_hex(4)
    shop = {"clay/shop.md": f"---\ntype: project\ndir: /{own}\n---\n# Shop\n[[kiln]]"}
    stack.set_vault(VAULT | shop | {f"sand/{n}.md": f"# Grain {n}" for n in range(110)})
    page = calm
    page.goto("/#/brain")
    page.get_by_role("radio", name="Table").check()
    table = page.get_by_role("table", name="All notes")
    titles = table.locator("th[scope=row]")
    expect(titles).to_have_count(100)
    page.get_by_role("button", name="Next page").click()
    expect(titles.last).to_have_text("Grain 109")
    page.get_by_role("button", name="Previous page").click()
    table.get_by_role("button", name="Sand 110").click()
    expect(titles).to_have_text(["Shop", "Home", "Glaze", "Kiln", "Ash", "Island"])
    expect(table.get_by_role("row", name="Kiln")).to_contain_text("Feb 3, 2001")
    stack.post("/api/hook-event", bash("PreToolUse", "call", own, cwd=f"/{own}"))
    expect(table.get_by_role("row", name="Shop")).to_contain_text("Running on")

    table.get_by_role("link", name="Glaze").press("ArrowDown")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(table.get_by_role("list", name="Links of Kiln").get_by_role("link")).to_have_text(["Glaze", "Home", "Shop"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(reader(page).get_by_role("heading", name="Glaze")).to_be_visible()
    expect(table.locator("[aria-current]")).to_have_text("Glaze")
    page.get_by_role("button", name="1 hop").click()
    page.get_by_role("combobox", name="Group by").select_option("none")
    expect(titles).to_have_text(["Glaze", "Ash", "Kiln"])
    table.get_by_role("button", name="Links", exact=True).click()
    assert serious_violations(page, ".brain") == []
    page.reload()
    expect(table.get_by_role("columnheader", name="Links")).to_have_attribute("aria-sort", "descending")
    expect(titles).to_have_text(["Kiln", "Glaze", "Ash"])
    page.get_by_role("combobox", name="Filter the graph").fill("a")
    page.keyboard.type("sh")
    expect(titles).to_have_text(["Ash"])
    page.get_by_role("radio", name="Rings").check()
    expect(sky(page)).to_have_attribute("data-lit", "1")
    camera(page)
