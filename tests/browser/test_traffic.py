"""Live marks on the graph. These tests read the pixels of its two canvases."""

import secrets
import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_brain import COUNT_FRAMES, camera, picture, reader, sky
from tests.support.hooks import bash, hook, spawn
from tests.support.host import Host
from tests.support.stack import write_files
from tests.support.waiting import until

CYAN, AMBER = [0x5F, 0xDC, 0xEC], [0xE3, 0xB2, 0x61]

# The cursor turns into a hand over a body, which tells where the bodies are without asking the overlay.
FIND_BODIES = """(canvas) => {
    const box = canvas.getBoundingClientRect(), blobs = [];
    for (let y = 0; y < box.height; y += 6) for (let x = 0; x < box.width; x += 6) {
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: box.x + x, clientY: box.y + y }));
        if (canvas.style.cursor !== "pointer") continue;
        const near = blobs.find(([first]) => Math.hypot(first[0] - x, first[1] - y) < 42);
        near ? near.push([x, y]) : blobs.push([[x, y]]);
    }
    return blobs.map((blob) => [0, 1].map((i) => blob.reduce((sum, at) => sum + at[i], 0) / blob.length));
}"""
# Faint glows and rays are left out by their alpha.
COUNT_INK = """(canvas, [[x, y], color, reach]) => {
    if (canvas.hidden) return 0;
    const { data } = canvas.getContext("2d").getImageData(x - reach, y - reach, 2 * reach, 2 * reach);
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
        count += data[i + 3] > 70 && color.every((value, k) => Math.abs(data[i + k] - value) < 24);
    return count;
}"""
FRAMES_ASKED = "async () => { const before = framesAsked; await untracked(10); return framesAsked - before }"


def marks(page):
    return page.locator(".brain-overlay")


def ink(page, at, color, reach=30):
    return marks(page).evaluate(COUNT_INK, [at, color, reach])


def snapshot(page):
    page.evaluate("untracked(2)")
    return marks(page).evaluate("canvas => canvas.toDataURL()")


def hover(page, at):
    box = sky(page).bounding_box()
    page.mouse.move(box["x"] + at[0], box["y"] + at[1])
    return page.get_by_role("tooltip")


def look_away(page):
    page.mouse.move(0, 0)
    expect(page.get_by_role("tooltip")).to_have_count(0)
    camera(page)


def places(page):
    """Where each body is on the canvas, by its title."""
    camera(page)
    found = {}
    for at in sky(page).evaluate(FIND_BODIES):
        title = hover(page, at).locator("strong")
        found[until(lambda title=title: (text := title.inner_text()) not in found and text)] = at
    look_away(page)
    return found


def now(page):
    return page.get_by_role("region", name="Now")


def project(title, folder):
    return f"---\ntype: project\ndir: {folder}\n---\n# {title}\n\nSee [[README]]."


@pytest.fixture
def own(page):
    """A word for this test's ids and names, since the stack is shared."""
    page.add_init_script(COUNT_FRAMES)
    return secrets.token_hex(4)


def test_two_hosts_light_the_graph_in_both_layouts(page, stack, tmp_path, own):
    laptop, server = (Host(stack, tmp_path / f"{name}-{own}") for name in ("laptop", "server"))
    kiln, loom = laptop.home / "kiln", server.home / "loom"
    write_files(laptop.home, {".claude/agents/potter.md": "---\nname: potter\n---\nThrow pots.", "kiln/a": ""})
    loom.mkdir()
    notes = {"Kiln": kiln, "Loom": loom, "Shed": "/nowhere"}
    stack.set_vault({"README.md": "# Home"} | {f"projects/{name}.md": project(name, at) for name, at in notes.items()})
    first, second = f"{own}-1", f"{own}-2"
    here, there = {"cwd": str(kiln)}, {"cwd": str(loom)}
    # Ten minutes fast: by this browser's own clock, every session would have gone dark.
    page.add_init_script("const trueNow = Date.now; Date.now = () => trueNow() + 600_000")
    page.goto("/#/brain")
    expect(now(page)).to_contain_text("quiet")
    expect(marks(page)).to_be_hidden()

    with laptop, server:
        laptop.fire(
            hook("UserPromptSubmit", first, prompt="Fire the pots", **here),
            spawn("PreToolUse", "call", first, kind="potter", description="Throw a bowl", **here),
            hook("SubagentStart", first, agent_id="a1", agent_type="potter", **here),
        )
        server.fire(*(bash(e, "call", second, "make cloth", **there) for e in ("PreToolUse", "PermissionRequest")))
        expect(now(page)).to_contain_text("2 live 1 blocked")
        expect(now(page).get_by_role("button", name="potter")).to_be_visible()

        for layout in ("Rings", "Force"):
            page.get_by_role("radio", name=layout).check()
            at = places(page)
            until(lambda at=at: ink(page, at["Kiln"], CYAN) > 60 and ink(page, at["potter"], CYAN) > 60)
            until(lambda at=at: ink(page, at["Loom"], AMBER) > 150)
            assert ink(page, at["Kiln"], AMBER) == ink(page, at["Shed"], AMBER) == 0
            until(lambda at=at: ink(page, at["Shed"], CYAN, reach=16) < 40)
            assert snapshot(page) != snapshot(page)
            expect(hover(page, at["Kiln"])).to_contain_text(f"{laptop.name} · Running")
            expect(hover(page, at["Loom"])).to_contain_text(f"{server.name} · Blocked")
            expect(hover(page, at["potter"])).to_contain_text("Throw a bowl")
            look_away(page)
        halfway = [(a + b) / 2 for a, b in zip(at["Kiln"], at["potter"], strict=True)]
        until(lambda: ink(page, halfway, CYAN, reach=6) > 5)

        page.get_by_role("combobox").fill("kiln")
        until(lambda: ink(page, at["Loom"], AMBER) == 0)
        expect(now(page)).to_contain_text("1 hidden here")
        page.get_by_role("combobox").fill("")
        now(page).get_by_role("button", name=f"Card of Loom on {server.name}").click()
        expect(page.get_by_role("dialog").get_by_role("article")).to_contain_text("make cloth")
        page.keyboard.press("Escape")
        now(page).get_by_role("button", name="Kiln", exact=True).click()
        expect(reader(page).get_by_role("heading", name="Kiln")).to_be_visible()

        laptop.fire(hook("SessionEnd", first, **here))
        server.fire(hook("SessionEnd", second, **there))
        expect(marks(page)).to_be_hidden()
        until(lambda: page.evaluate(FRAMES_ASKED) == 0)

        potter = next(node["id"] for node in stack.get("/api/graph")["nodes"] if node["label"] == "potter")
        before = picture(page)
        stack.post("/api/icons/assign", {"agent": potter, "icon": "glitch"})
        until(lambda: picture(page) != before)
        stack.post("/api/icons/assign", {"agent": potter, "icon": None})


def test_the_motion_switch_stills_the_marks_follows_the_system_and_is_remembered(page, stack, own):
    stack.set_vault({"README.md": project("Home", f"/srv/{own}")})

    def send(event, age=0):
        body = {"event": event, "sessionId": own, "cwd": f"/srv/{own}", "ts": int(time.time() - age) * 1000}
        stack.post("/api/hook-event?source=ci", body)

    def is_still():
        camera(page)
        return page.evaluate(FRAMES_ASKED) == 0 and snapshot(page) == snapshot(page)

    def choose(name):
        now(page).get_by_role("radio", name=name).check()

    page.goto("/#/brain")
    core = places(page)["Home"]
    send("UserPromptSubmit", age=30)
    until(lambda: ink(page, core, CYAN, reach=50) > 10)
    assert not is_still()
    choose("Off")
    until(is_still)
    warm = ink(page, core, CYAN, reach=50)
    send("PreToolUse")
    until(lambda: ink(page, core, CYAN, reach=50) > warm + 100)
    assert is_still()

    page.reload()
    expect(now(page).get_by_role("radio", name="Off")).to_be_checked()
    until(lambda: ink(page, core, CYAN, reach=50) > 10 and is_still())
    choose("Auto")
    until(lambda: not is_still())
    page.emulate_media(reduced_motion="reduce")
    until(is_still)
    choose("On")
    until(lambda: not is_still())
    send("SessionEnd")
    expect(marks(page)).to_be_hidden()
