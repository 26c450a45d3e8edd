"""The 3D layout. Software WebGL is slow, so the windows are small and nothing eases."""

import re
import secrets

from playwright.sync_api import expect

from tests.browser.test_brain import COUNT_FRAMES, camera, picture, reader, sky
from tests.browser.test_traffic import CYAN, FRAMES_ASKED, ink
from tests.support.hooks import bash
from tests.support.stack import write_files
from tests.support.waiting import until

SMALL = {"reduced_motion": "reduce", "viewport": {"width": 800, "height": 600}}
VAULT = {
    "MEMORY.md": "# Index\n## Style\n- [a](braces.md)\n- [b](names.md)\n## Plans\n- [c](shop.md)",
    "braces.md": "# Braces",
    "names.md": "# Names\n[[braces]]",
    "shop.md": "---\ntype: project\n---\n# Shop",
}
WATCH_CANVASES = """window.contexts = [];
window.draws = 0;
window.engraved = "";
const get = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    const context = get.call(this, kind, ...rest);
    if (kind === "webgl2") contexts.push(context);
    return context;
};
const draw = WebGL2RenderingContext.prototype.drawArrays;
WebGL2RenderingContext.prototype.drawArrays = function (...given) { draws++; draw.apply(this, given) };
const stroke = CanvasRenderingContext2D.prototype.strokeText;
CanvasRenderingContext2D.prototype.strokeText = function (text, ...at) {
    engraved += text;
    stroke.call(this, text, ...at);
};"""
NO_WEBGL = """const get = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.startsWith("webgl") ? null : get.call(this, kind, ...rest);
};"""


def globe(page):
    expect(sky(page)).to_have_attribute("data-layout", "3d")
    return camera(page)


def card_of(page, title):
    """Goes round the core's links to a body, and gives its tooltip's box."""
    for _ in range(3):
        sky(page).press("n")
        camera(page)
        if title in page.get_by_role("tooltip").inner_text():
            box = page.locator(".brain-tooltip").bounding_box()
            sky(page).press("Escape")
            return box
    raise AssertionError(f"{title} is not linked from the core")


def test_3d_loads_on_demand_shows_what_is_live_holds_still_and_lets_go(new_page, stack):
    own = secrets.token_hex(4)
    stack.set_vault(VAULT | {"shop.md": f"---\ntype: project\ndir: /{own}\n---\n# Shop"})
    page = new_page(**SMALL)
    page.add_init_script(COUNT_FRAMES + WATCH_CANVASES)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("/#/brain")
    camera(page)
    assert not any("Globe" in url for url in fetched)
    page.get_by_role("radio", name="3D").check()
    core = globe(page)
    assert any("Globe" in url for url in fetched)
    assert all(url.startswith(stack.url) for url in fetched)
    assert page.evaluate("draws > 0 && engraved.includes('STYLE') && engraved.includes('PLANS')")

    before = card_of(page, "Names")
    write_files(stack.vault, {"new.md": "[[braces]]"})
    expect(sky(page)).to_have_attribute("data-bodies", "5")
    assert (card_of(page, "Names"), camera(page)) == (before, core)
    sky(page).press("d")
    expect(page).to_have_url(re.compile("turn="))
    assert card_of(page, "Names") != before

    expect(page.locator(".brain-overlay")).to_be_hidden()
    stack.post("/api/hook-event", bash("PreToolUse", "call", own, cwd=f"/{own}"))
    until(lambda: ink(page, [400, 300], CYAN, reach=400) > 60)
    camera(page)
    until(lambda: page.evaluate(FRAMES_ASKED) == 0)

    page.evaluate("(window.switcher = contexts[0].getExtension('WEBGL_lose_context')).loseContext()")
    expect(page.get_by_text("The WebGL context was lost")).to_be_visible()
    without = picture(page)
    page.evaluate("switcher.restoreContext()")
    expect(page.get_by_text("The WebGL context was lost")).to_be_hidden()
    assert picture(page) != without

    page.mouse.click(core.x, core.y)
    expect(reader(page).get_by_role("heading", name="Index")).to_be_visible()
    page.get_by_role("radio", name="Rings").check()
    until(lambda: page.evaluate("contexts.length === 1 && contexts[0].isContextLost()"))


def test_without_webgl_it_says_so_and_a_finger_still_turns_it(new_page, stack):
    stack.set_vault(VAULT)
    page = new_page(phone=True, reduced_motion="reduce")
    page.add_init_script(NO_WEBGL)
    page.goto("/#/brain?layout=3d")
    core, before = globe(page), picture(page)
    expect(page.get_by_text("This browser has no WebGL 2")).to_be_visible()
    touch = page.context.new_cdp_session(page)
    for kind, x in [("touchStart", 100), ("touchMove", 140), ("touchMove", 200), ("touchEnd", None)]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 600}] if x else []})
    expect(page).to_have_url(re.compile("turn="))
    assert (camera(page), picture(page) == before) == (core, False)
    page.touchscreen.tap(core.x, core.y)
    expect(reader(page).get_by_role("heading", name="Index")).to_be_visible()


def test_if_its_code_does_not_load_the_rings_stay_and_say_why(page, stack, console):
    stack.set_vault(VAULT)
    console.allow("Globe")
    page.route("**/Globe-*.js", lambda route: route.abort())
    page.goto("/#/brain?layout=3d")
    expect(page.get_by_text("3D did not load, so this is Rings")).to_be_visible()
    expect(sky(page)).to_have_attribute("data-bodies", "4")
