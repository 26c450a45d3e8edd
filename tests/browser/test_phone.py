"""The dashboard as an app on a phone, and what helps a newcomer."""

import struct
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.axe import serious_violations
from tests.support.scans import Scanner, memory

VAULT = {"README.md": "# Home\n[[kiln]]", "kiln.md": "# Kiln\n" + "Fire slowly.\n\n" * 80}
INSTALLED = """const real = matchMedia.bind(window);
window.matchMedia = (query) => real(query.includes("standalone") ? "all" : query);"""


def drag(page, start, right=0, down=0):
    """With one finger, from the middle of `start`."""
    start.scroll_into_view_if_needed()
    box, device = start.bounding_box(), page.context.new_cdp_session(page)
    for kind, part in (("touchStart", 0), ("touchMove", 0.4), ("touchMove", 1)):
        point = {"x": box["x"] + box["width"] / 2 + right * part, "y": box["y"] + box["height"] / 2 + down * part}
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_first_load_is_light_and_leaves_out_the_3d_part(page, stack):
    stack.set_vault(VAULT)
    asked = []
    page.context.on("request", lambda request: asked.append(urlsplit(request.url).path))
    page.goto("/")
    expect(page.locator("canvas[data-bodies]")).to_have_attribute("data-bodies", "2")
    replies = [stack.http.get(path) for path in set(asked) if path.endswith(".js")]
    assert all(reply.headers.get("content-encoding") == "gzip" for reply in replies if len(reply.content) > 1500)
    assert 50_000 < sum(reply.num_bytes_downloaded for reply in replies) < 300_000
    assert [reply.url for reply in replies if "WebGLRenderer" in reply.text] == []


def test_the_manifest_names_real_icons(stack):
    anyone = stack.client()
    reply = anyone.get("/manifest.webmanifest")
    assert reply.headers["content-type"].startswith("application/manifest+json")
    icons = reply.json()["icons"]
    assert "maskable" in [icon.get("purpose") for icon in icons]
    for icon in [*icons, {"src": "/apple-touch-icon.png", "sizes": "180x180"}]:
        assert "{}x{}".format(*struct.unpack(">II", anyone.get(icon["src"]).content[16:24])) == icon["sizes"]


def test_out_of_reach_it_shows_a_page_of_its_own_and_keeps_nothing_else(new_page, stack, console):
    console.allow("net::ERR_")
    stack.set_vault(VAULT)
    page = new_page(phone=True, service_workers="allow")
    page.goto("/#/brain/kiln.md")
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.reload()
    expect(page.get_by_role("heading", name="Kiln")).to_be_visible()
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    kept = page.evaluate("""async () => (await Promise.all((await caches.keys()).map(
        async (name) => (await caches.open(name)).keys()))).flat().map(({ url }) => new URL(url).pathname)""")
    assert set(kept) == {"/offline.html", "/offline.css", "/offline.js", "/theme.js", "/favicon.svg"}

    page.context.set_offline(True)
    page.reload()
    expect(page.get_by_role("heading", name="Armillary is out of reach")).to_be_visible()
    assert serious_violations(page, "html") == []
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="Kiln")).to_be_visible()


def test_a_qr_codes_link_signs_an_installed_app_in_once(page, new_page, stack, console):
    console.allow("401")
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.goto("/#/inbox")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Use on a phone").click()
    dialog = page.get_by_role("dialog", name="Use on a phone")
    dialog.get_by_role("button", name="Show a QR code").click()
    expect(dialog.get_by_role("note")).to_contain_text(["A phone cannot reach", "need HTTPS"])
    page.get_by_alt_text("QR code").evaluate("(image) => image.decode()")
    assert serious_violations(page, "dialog") == []
    link = dialog.locator(".command code").inner_text()

    app = new_page(phone=True, signed_in=False)
    app.add_init_script(INSTALLED)
    app.goto("/#/inbox")
    expect(app.get_by_text("This app signs in apart from your browser")).to_be_visible()
    app.get_by_label("paste a link").fill(link)
    app.get_by_role("button", name="Sign in").tap()
    expect(app.get_by_role("heading", name="Inbox", exact=True)).to_be_visible()
    assert stack.client().post("/api/sign-in", json={"code": link.rpartition("/")[2]}).status_code == 401


def test_the_terminal_draws_a_qr_code_and_warns_of_loopback(stack):
    printed = stack.run("login", "--qr")
    assert ("█" in printed.stdout, "/#/sign-in/" in printed.stdout, "cannot reach" in printed.stderr) == (True,) * 3


def test_a_finger_closes_sheets_and_turns_the_week(new_page, stack):
    stack.set_vault(VAULT)
    page = new_page(phone=True)
    page.goto("/#/brain/kiln.md")
    reader = page.get_by_role("region", name="Reader")
    expect(reader).to_contain_text("Fire slowly.")
    reader.locator(".reader-scroll").evaluate("(text) => text.scrollTo(0, 1500)")
    drag(page, reader.locator(".reader-scroll"), down=140)
    reader.locator(".reader-path").tap()
    expect(page.get_by_role("tooltip")).to_have_text("kiln.md")
    drag(page, reader.locator(".reader-bar"), down=140)
    expect(reader).to_be_hidden()

    page.get_by_role("button", name="More").tap()
    dialog = page.get_by_role("dialog")
    assert min(each.bounding_box()["height"] for each in dialog.locator("a, button, input").all()) >= 44
    drag(page, dialog.get_by_role("heading"), down=140)
    expect(dialog).to_be_hidden()

    stack.post("/api/crons", {"name": "Swiped", "schedule": "every 1h", "prompt": "Mine.", "enabled": False})
    try:
        page.goto("/#/crons?week=2031-03-03")
        week = page.get_by_role("region", name="Calendar").get_by_role("heading", level=2)
        drag(page, week, right=-100)
        page.wait_for_url("**week=2031-03-10")
        expect(week).to_contain_text("10")
        drag(page, week, right=150)
        page.wait_for_url("**week=2031-03-03")
    finally:
        stack.http.delete("/api/crons/swiped")


def test_the_tour_shows_once_spares_a_deep_link_and_comes_back_from_the_menu(new_page, stack):
    stack.set_vault(VAULT)
    page = new_page(first_run=True)
    tour, graph = page.get_by_role("region", name="Tour"), page.locator("canvas[data-bodies]")
    page.goto("/#/brain/kiln.md")
    page.get_by_role("button", name="Close the reader").click()
    expect(page.get_by_role("region", name="Reader")).to_be_hidden()
    expect(tour).to_be_hidden()

    page.goto("about:blank")
    page.goto("/")
    expect(tour).to_contain_text("1 of 5")
    assert serious_violations(page, ".tour") == []
    page.goto("/#/needs")
    expect(tour).to_be_hidden()
    page.go_back()
    tour.get_by_role("button", name="Skip").click()
    expect(tour).to_be_hidden()
    page.goto("about:blank")
    page.goto("/")
    expect(graph).to_be_visible()
    expect(tour).to_be_hidden()

    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Take the tour").click()
    expect(tour.get_by_role("button", name="Next")).to_be_focused()
    for step in range(1, 6):
        expect(tour).to_contain_text(f"{step} of 5")
        page.keyboard.press("Enter")
    expect(tour).to_be_hidden()


def test_the_shortcut_sheet_opens_three_ways_and_agrees_with_the_graph(page, stack):
    stack.set_vault(VAULT)
    page.goto("/")
    expect(page.locator("canvas[data-bodies]")).to_be_visible()
    sheet = page.get_by_role("dialog", name="Keyboard shortcuts")
    page.keyboard.press("?")
    expect(sheet).to_be_visible()
    listed = set(sheet.locator("dd").all_text_contents())
    assert set() < set(page.locator("#brain-keys dd").all_text_contents()) <= listed
    assert serious_violations(page, "dialog") == []
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)

    page.keyboard.press("/")
    page.keyboard.press("?")
    expect(page.locator("input:focus")).to_have_value("?")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Keyboard shortcuts").click()
    sheet.get_by_role("button", name="Close").click()
    expect(page.get_by_role("button", name="Settings")).to_be_focused()
    page.keyboard.press("Control+k")
    page.get_by_role("combobox", name="Search notes").fill("shortc")
    page.get_by_role("option", name="Keyboard shortcuts").click()
    expect(sheet).to_be_visible()


def test_a_hosts_card_leads_to_its_memory_and_on_through_the_links(page, stack):
    stack.set_vault({"a.md": ""})
    host = Scanner(stack)
    page.goto("/#/hosts")
    card = page.get_by_role("article", name=host.name)
    expect(card).to_be_visible()
    host.send(memories=[memory("/srv/kiln", {"MEMORY.md": "- [Firing](fire.md)", "fire.md": "# Fire\nCone six."})])
    card.get_by_text("2 files").click()
    assert serious_violations(page, ".host-memory") == []
    card.get_by_role("link", name="MEMORY.md").click()
    reader = page.get_by_role("region", name="Reader")
    reader.get_by_role("link", name="Firing").click()
    expect(reader).to_contain_text("Cone six.")
    assert serious_violations(page, ".reader") == []
    reader.get_by_role("link", name="kiln /srv/kiln").click()
    expect(reader.get_by_role("link", name=f"Memory of kiln on {host.name}")).to_be_visible()
