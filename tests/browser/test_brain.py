import re
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.stack import write_files
from tests.support.waiting import until

VAULT = {
    "README.md": "# Home\n\nStart at [[kiln]].",
    "projects/kiln.md": "---\ntype: project\ndescription: Fires pots\n---\n# Kiln\n\nSee [[glaze]], [[Slip]].",
    "recipes/glaze.md": "---\ntags: [clay]\n---\n# Crème glaze\n\nFor the [[kiln]].",
    "recipes/tea.md": "---\ndescription: Served in clay cups\n---\n# 绿茶",
}
COUNT_FRAMES = """window.framesAsked = 0;
const ask = requestAnimationFrame;
window.untracked = (frames) => new Promise(function next(done) { frames-- ? ask(() => next(done)) : done() });
window.requestAnimationFrame = (callback) => (window.framesAsked++, ask(callback));"""


@dataclass
class Camera:
    """`x` and `y` are where the core is in the window, in the Rings layout."""

    x: float
    y: float
    zoom: float


def sky(page):
    return page.get_by_role("application", name="Graph of the vault")


def camera(page):
    """Waits for the sky to come to rest."""
    expect(sky(page)).to_have_attribute("data-state", "still")
    x, y, zoom = map(float, sky(page).get_attribute("data-camera").split())
    box = sky(page).bounding_box()
    return Camera(x + box["x"], y + box["y"], zoom)


def picture(page):
    camera(page)
    return sky(page).evaluate("canvas => canvas.toDataURL()")


def reader(page):
    return page.get_by_role("region", name="Reader")


def middle_of_clear(page):
    """The middle of the sky that the reader and the top bar leave."""
    layouts = page.get_by_role("radiogroup", name="Layout")
    box, pane, bar = (each.bounding_box() for each in (sky(page), reader(page), layouts))
    return SimpleNamespace(x=(box["x"] + pane["x"]) / 2, y=(bar["y"] + bar["height"] + box["height"]) / 2)


def drag(page, start, dx, dy):
    page.mouse.move(start.x, start.y)
    page.mouse.down()
    page.mouse.move(start.x + dx, start.y + dy, steps=4)
    page.mouse.up()


@pytest.fixture
def brain(page, stack):
    stack.set_vault(VAULT)
    page.add_init_script(COUNT_FRAMES)
    page.goto("/#/brain")
    expect(sky(page)).to_have_attribute("data-bodies", "5")
    return page


def test_the_readme_is_the_core_and_answers_to_hover_and_click(brain):
    core = camera(brain)
    brain.mouse.move(core.x, core.y)
    expect(brain.get_by_role("tooltip")).to_contain_text(re.compile("Home.*1 link"))
    brain.mouse.click(core.x, core.y)
    expect(reader(brain).get_by_role("heading", name="Home")).to_be_visible()
    expect(brain).to_have_url(re.compile("#/brain/README.md$"))
    assert camera(brain).x < core.x
    brain.keyboard.press("Escape")
    expect(reader(brain)).to_be_hidden()
    assert camera(brain) == core


def test_dragging_pans_the_wheel_zooms_about_the_pointer_and_fit_undoes_both(brain):
    fitted = camera(brain)
    drag(brain, fitted, 120, -60)
    panned = camera(brain)
    assert panned == Camera(pytest.approx(fitted.x + 120), pytest.approx(fitted.y - 60), fitted.zoom)
    expect(reader(brain)).to_be_hidden()
    brain.mouse.wheel(0, -200)
    zoomed = until(lambda: (now := camera(brain)).zoom > fitted.zoom and now)
    assert (zoomed.x, zoomed.y) == pytest.approx((panned.x, panned.y), abs=1)
    brain.get_by_role("button", name="Fit the graph").click()
    assert camera(brain) == fitted


def test_an_edit_arrives_and_pulses_without_moving_the_camera_and_then_nothing_is_drawn(brain, stack):
    drag(brain, camera(brain), 80, 40)
    before = camera(brain)
    write_files(stack.vault, {"recipes/bisque.md": "For the [[kiln]]."})
    expect(sky(brain)).to_have_attribute("data-bodies", "6")
    pulses = brain.locator(".brain-overlay")
    expect(pulses).to_be_visible()
    expect(pulses).to_be_hidden()
    assert camera(brain) == before
    asked = "async () => { const before = framesAsked; await untracked(20); return framesAsked - before }"
    assert brain.evaluate(asked) == 0


def test_the_filter_ignores_accents_knows_tags_and_works_by_keyboard(brain):
    brain.keyboard.press("/")
    brain.keyboard.type("CREME")
    options = brain.get_by_role("option")
    expect(options).to_have_text([re.compile("Crème glaze")])
    box = brain.get_by_role("combobox")
    box.fill("#clay")
    expect(options).to_have_text([re.compile("Crème glaze")])
    box.fill("nowhere")
    expect(brain.get_by_text("Try fewer words")).to_be_visible()
    box.fill("clay")
    expect(options).to_have_count(2)
    brain.keyboard.press("ArrowDown")
    brain.keyboard.press("Enter")
    expect(reader(brain).get_by_role("heading", name="绿茶")).to_be_visible()
    expect(brain).to_have_url(re.compile(r"recipes/tea.md\?q=clay$"))


def test_the_legend_counts_and_hides_groups_and_the_address_remembers(brain):
    legend = brain.get_by_role("region", name="Legend")
    expect(legend).to_contain_text("4 notes · 3 links")
    legend.get_by_role("button", name="Recipes 2").click(position={"x": 20, "y": 10})
    expect(sky(brain)).to_have_attribute("data-bodies", "3")
    brain.reload()
    expect(legend.get_by_role("button", name="Recipes 2")).to_have_attribute("aria-pressed", "false")
    legend.get_by_role("button", name="Show only Recipes").click()
    expect(sky(brain)).to_have_attribute("data-bodies", "2")
    legend.get_by_role("button", name="Show 3 hidden groups").click()
    expect(sky(brain)).to_have_attribute("data-bodies", "5")


def test_the_keyboard_pans_zooms_walks_the_links_and_opens_a_note(brain):
    fitted = camera(brain)
    sky(brain).press("Shift+ArrowRight")
    assert camera(brain).x < fitted.x
    sky(brain).press("+")
    assert camera(brain).zoom > fitted.zoom
    sky(brain).press("0")
    assert camera(brain) == fitted
    sky(brain).press("ArrowUp")
    expect(brain.get_by_role("tooltip")).to_contain_text("Home")
    sky(brain).press("n")
    expect(brain.get_by_role("tooltip")).to_contain_text("Fires pots")
    sky(brain).press("Enter")
    expect(reader(brain).get_by_role("heading", name="Kiln")).to_be_visible()


def test_a_followed_link_brings_its_node_to_the_middle_of_the_clear_and_keeps_the_layout(brain):
    brain.get_by_role("radio", name="Force").check()
    camera(brain)
    sky(brain).press("+")
    brain.goto("/#/brain/README.md?layout=force")
    reader(brain).get_by_role("link", name="kiln", exact=True).click()
    expect(brain).to_have_url(re.compile(r"projects/kiln.md\?layout=force$"))
    expect(reader(brain).get_by_role("heading", name="Kiln")).to_be_visible()
    camera(brain)
    middle = middle_of_clear(brain)
    brain.mouse.move(middle.x, middle.y)
    expect(brain.get_by_role("tooltip")).to_contain_text("Fires pots")


def test_the_force_layout_is_the_same_each_time_and_its_bodies_can_be_dragged(brain):
    brain.get_by_role("radio", name="Force").check()
    first = camera(brain)
    brain.reload()
    assert camera(brain) == first

    sky(brain).press("+")
    brain.goto("/#/brain/README.md?layout=force")
    expect(reader(brain).get_by_role("heading", name="Home")).to_be_visible()
    before = camera(brain)
    core = middle_of_clear(brain)
    drag(brain, core, 60, 70)
    brain.mouse.move(core.x + 61, core.y + 70)
    expect(brain.get_by_role("tooltip")).to_contain_text("Home")
    assert camera(brain) == before


def test_a_change_of_theme_repaints_the_sky(brain):
    dark = picture(brain)
    brain.emulate_media(color_scheme="light")
    until(lambda: picture(brain) != dark)


def test_with_reduced_motion_the_camera_arrives_in_one_frame(brain):
    brain.emulate_media(reduced_motion="reduce")
    before, asked = camera(brain), brain.evaluate("framesAsked")
    brain.get_by_role("button", name="Zoom in").dispatch_event("click")
    assert camera(brain).zoom > before.zoom
    assert brain.evaluate("framesAsked") - asked <= 2


def test_on_a_phone_a_pinch_zooms_and_a_tap_opens_a_sheet_below_the_note(new_page, stack):
    stack.set_vault(VAULT)
    page = new_page(phone=True, device_scale_factor=3)
    page.goto("/#/brain")
    core = camera(page)
    assert sky(page).evaluate("canvas => canvas.width") == 390 * 3

    touch = page.context.new_cdp_session(page)
    for kind, spread in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", None)]:
        fingers = [{"id": side + 1, "x": core.x + side * spread, "y": core.y} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    core = until(lambda: (now := camera(page)).zoom == pytest.approx(core.zoom * 2, rel=0.02) and now)

    page.touchscreen.tap(core.x + 8, core.y)
    expect(reader(page).get_by_role("heading", name="Home")).to_be_visible()
    assert 0 < camera(page).y < reader(page).bounding_box()["y"]
    page.get_by_role("button", name="Close the reader").tap()
    expect(reader(page)).to_be_hidden()
    assert camera(page) == core


def test_a_graph_that_fails_to_load_says_so_and_can_be_tried_again(page, stack, console):
    stack.set_vault(VAULT)
    console.allow("/api/graph")
    page.route("**/api/graph", lambda route: route.fulfill(status=400, json={"error": "Not today."}))
    page.goto("/#/brain")
    expect(page.get_by_role("alert")).to_contain_text("Not today.")
    page.unroute("**/api/graph")
    page.get_by_role("button", name="Try again").click()
    expect(sky(page)).to_have_attribute("data-bodies", "5")


def test_an_empty_vault_says_what_to_do_and_shows_its_first_note(page, stack):
    stack.set_vault({})
    page.goto("/#/brain")
    expect(page.get_by_role("heading", name="An empty sky")).to_be_visible()
    write_files(stack.vault, {"first.md": "Hello."})
    expect(sky(page)).to_have_attribute("data-bodies", "1")
