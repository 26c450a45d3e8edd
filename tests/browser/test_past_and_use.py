"""Time travel, the use of a note, and a project's page."""

import re
import secrets

from playwright.sync_api import expect

from armillary.infra.clock import now_ms
from tests.browser.axe import serious_violations
from tests.browser.test_exploring import entries
from tests.browser.test_traffic import CYAN, marks, project
from tests.support.hooks import bash, hook, spawn
from tests.support.host import Host
from tests.support.stack import write_files
from tests.support.waiting import until

VIOLET = [0xC6, 0xA3, 0xF7]
COUNT_INK = """(canvas, color) => {
    if (canvas.hidden) return 0;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
        count += data[i + 3] > 70 && color.every((value, k) => Math.abs(data[i + k] - value) < 24);
    return count;
}"""


def tell_a_story(stack):
    """Long ago, at a time of its own, a session ran, was blocked, delegated and ended, a minute apart."""
    own = secrets.token_hex(4)
    began = now_ms() - (24 * 2 + secrets.randbelow(24 * 20)) * 3_600_000 - secrets.randbelow(3_600_000)
    stack.set_vault({"README.md": "# Home", "projects/Kiln.md": project("Kiln", f"/kiln-{own}")})
    story = [
        hook("UserPromptSubmit", own, prompt="Fire the pots"),
        bash("PermissionRequest", "a", own, "make fire"),
        spawn("PreToolUse", "b", own, kind="potter"),
        hook("SessionEnd", own),
    ]
    for minute, event in enumerate(story):
        stack.post("/api/hook-event", event | {"cwd": f"/kiln-{own}", "ts": began + minute * 60_000})
    until(lambda: stack.get(f"/api/sessions/{own}")["state"] == "ended")
    return began, f"past={began - 60_000}-{began + 240_000}"


def test_the_past_is_scrubbed_played_and_left(new_page, stack):
    began, window = tell_a_story(stack)
    page, fetched = new_page(reduced_motion="reduce"), []
    page.on("request", lambda request: "/api/replay" in request.url and fetched.append(request.url))
    page.goto(f"/#/brain?{window}&moment={began + 1000}")
    then, slider = page.get_by_role("region", name="Then"), page.get_by_role("slider", name="Moment")
    expect(then).to_contain_text("Fire the pots")
    until(lambda: marks(page).evaluate(COUNT_INK, VIOLET) > 30)
    assert marks(page).evaluate(COUNT_INK, CYAN) == 0
    assert serious_violations(page, "main") == []
    before = entries(page)

    box = slider.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 20)
    page.mouse.down()
    expect(then).to_contain_text("quiet")
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20, steps=8)
    expect(then).to_contain_text("1 blocked")
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"moment={slider.get_attribute('aria-valuenow')}"))
    page.get_by_role("radio", name="Table").check()
    expect(page.get_by_role("row", name="Kiln")).to_contain_text("Blocked on")
    page.get_by_role("radio", name="Force").check()
    slider.press("Home")
    slider.press("PageUp")
    expect(slider).to_have_attribute("aria-valuenow", str(began))
    for _ in range(25):
        slider.press("ArrowRight")
    expect(then).to_contain_text("potter")
    page.get_by_role("button", name="Speed").click()
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile(f"moment={began + 240_000}"))
    assert (len(fetched), entries(page)) == (1, before)

    page.get_by_role("button", name="Back to now").click()
    expect(page.get_by_role("region", name="Now")).to_be_visible()
    expect(page).not_to_have_url(re.compile("past=|moment="))
    page.go_back()
    expect(slider).to_have_attribute("aria-valuenow", str(began + 240_000))

    phone = new_page(phone=True, color_scheme="light", reduced_motion="reduce")
    phone.goto(f"/#/brain?{window}&moment={began}")
    phone.get_by_role("slider", name="Moment").tap()
    expect(phone.get_by_role("region", name="Then")).to_contain_text("1 blocked")
    phone.get_by_role("button", name="Window: 5 minutes").tap()
    phone.get_by_label("To", exact=True).fill("2001-02-03T04:05")
    phone.get_by_role("button", name="Show this window").tap()
    expect(phone.get_by_role("alert")).to_have_text("The start must be earlier than the end.")
    assert serious_violations(phone, "main") == []
    phone.get_by_label("From", exact=True).fill("2001-02-01T04:05")
    phone.get_by_role("button", name="Show this window").tap()
    expect(phone.get_by_role("region", name="Time travel")).to_contain_text("No agent was at work in this window")
    # A window that is too full takes a thousand sessions to make, so the reply is only said to be cut.
    cut = {"wholeFrom": now_ms() - 1_200_000}
    phone.route("**/api/replay?*", lambda route: route.fulfill(json=route.fetch().json() | cut), times=1)
    phone.get_by_role("button", name="Window: 2 days").tap()
    phone.get_by_role("button", name="Past hour").tap()
    expect(phone.get_by_role("button", name="Window: 60 minutes")).to_be_visible()
    assert phone.evaluate("document.querySelector('.past').scrollWidth") <= 390
    phone.get_by_role("button", name="Show the earlier part").tap()
    expect(phone).to_have_url(re.compile(rf"past=\d+-{cut['wholeFrom']}"))


def test_a_hosts_copy_lights_its_notes_and_leads_to_the_project(page, stack, tmp_path):
    own = secrets.token_hex(4)
    laptop = Host(stack, tmp_path / f"laptop-{own}")
    kiln, notes = laptop.home / "kiln", {f"glaze-{own}.md": "# Glaze", f"ash-{own}.md": "# Ash"}
    write_files(laptop.home, {"kiln/fire.py": "", "Notes/x": ""})
    stack.set_vault(notes | {f"projects/{own}.md": project("Kiln", kiln)})
    job = {"name": f"Sweep {own}", "schedule": "0 3 1 1 *", "prompt": "Sweep", "enabled": False, "cwd": str(kiln)}
    command = f"cat fire.py ~/Notes/glaze-{own}.md"
    page.goto("/#/brain?layout=table")
    glaze = page.get_by_role("row", name="Glaze")
    expect(glaze).to_contain_text("never")

    with laptop:
        assert "'~/nowhere' is none" in laptop.run("config", "--vault", "~/nowhere", status=1)
        assert str(laptop.home / "Notes") in laptop.run("config", "--vault", "~/Notes")
        laptop.fire(
            hook("UserPromptSubmit", own, prompt="Mix a glaze", cwd=str(kiln)),
            *(bash(event, "a", own, command, cwd=str(kiln)) for event in ("PreToolUse", "PostToolUse")),
        )
        expect(glaze).to_contain_text(f"Read on {laptop.name}")
        page.reload()
        page.get_by_role("button", name="Never used").click()
        expect(page.get_by_role("row", name="Ash")).to_be_visible()
        expect(glaze).to_have_count(0)

        page.goto(f"/#/brain/glaze-{own}.md")
        user = page.get_by_role("region", name="Use", exact=True).get_by_role("link")
        expect(user).to_contain_text(f"Read · {laptop.name} · claude-code")
        expect(user).to_have_attribute("href", f"#/sessions/{own}")
        assert serious_violations(page, "main") == []
        saved = stack.post("/api/crons", job | {"host": laptop.name})["job"]
        try:
            page.get_by_role("region", name="Used together with").get_by_role("link", name="Kiln").click()
            page.get_by_role("link", name="Project page").click()
            expect(page.get_by_role("region", name="Hot files")).to_contain_text("fire.py")
            expect(page.get_by_role("region", name="Agents")).to_contain_text(f"claude-code on {laptop.name}")
            expect(page.get_by_role("region", name="Crons")).to_contain_text(job["name"])
            expect(page.get_by_role("region", name="Its sessions")).to_contain_text("Mix a glaze")
            assert serious_violations(page, "main") == []
        finally:
            stack.http.delete(f"/api/crons/{saved['id']}")

        page.goto("/#/hosts")
        expect(page.get_by_text(f"Copy of the vault: {laptop.home / 'Notes'}")).to_be_visible()
        laptop.run("config", "--forget-vault")
        assert stack.get(f"/api/use/note/glaze-{own}")["count"] == 0
