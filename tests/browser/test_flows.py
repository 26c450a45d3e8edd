import re
import time
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.hooks import bash, capture, hook, spawn


@pytest.fixture
def session():
    return str(uuid4())


@pytest.fixture
def story(stack, session):
    """A finished run of 20 seconds, an hour's pause and 20 more. The tester spawns a helper of its own."""
    start = int(time.time() * 1000) - 2 * 3_600_000
    tester, helper = {"agent_id": "a1", "agent_type": "tester"}, {"agent_id": "a2", "agent_type": "helper"}
    events = [
        (0, hook("UserPromptSubmit", session, prompt="Mend <b>the cart</b>")),
        (1, bash("PreToolUse", "c1", session, "make lint")),
        (3, bash("PostToolUseFailure", "c1", session, "make lint")),
        (4, spawn("PreToolUse", "s1", session, kind="tester")),
        (4.1, hook("SubagentStart", session, **tester)),
        (5, spawn("PreToolUse", "s2", session, kind="helper", **tester)),
        (5.1, hook("SubagentStart", session, **helper)),
        (6, bash("PreToolUse", "c2", session, "pytest cart", **helper)),
        (16, bash("PostToolUse", "c2", session, "pytest cart", **helper)),
        (17, hook("SubagentStop", session, **helper)),
        (18, hook("SubagentStop", session, **tester)),
        (20, hook("Stop", session)),
        (3620, hook("UserPromptSubmit", session, prompt="Ship it")),
        (3621, bash("PreToolUse", "c3", session, "git push")),
        (3625, bash("PermissionDenied", "c3", session, "git push")),
        (3630, bash("PreToolUse", "c4", session, "make deploy")),
        (3635, bash("PostToolUseFailure", "c4", session, "make deploy", is_interrupt=True)),
        (3640, hook("SessionEnd", session)),
    ]
    for seconds, event in events:
        stack.post("/api/hook-event", {**event, "ts": start + int(seconds * 1000)})
    return f"/#/flows/{session}"


def call(stack, session, command):
    for event in ("PreToolUse", "PostToolUse"):
        stack.post("/api/hook-event", bash(event, command, session, command))


def window(page):
    """The start and end of the view, once the address has them."""
    expect(page).to_have_url(re.compile(r"from=\d+&to=\d+"))
    return tuple(map(int, re.search(r"from=(\d+)&to=(\d+)", page.url).groups()))


def test_a_card_leads_to_a_recordings_flow_with_a_lane_for_each_subagent(page, stack, session):
    _, payloads = capture("claude/full")
    start = int(time.time() * 1000) - 600_000
    for number, payload in enumerate(payloads):
        stack.post("/api/hook-event", {**payload, "session_id": session, "ts": start + number * 1500})
    types = sorted(span["type"] for span in stack.get(f"/api/flows/{session}")["flow"]["spans"])
    page.goto("/#/agents")
    page.locator(f'[data-session="{session}"]').get_by_role("link", name="flow").click()
    names = page.locator(".lane-names li:has([data-face]) b")
    expect(names).to_have_count(len(types))
    assert sorted(names.all_inner_texts()) == types != []


def test_lanes_nest_gaps_fold_and_each_mishap_has_its_own_shape(page, story):
    page.goto(story)
    expect(page.locator(".lane-names b")).to_have_text(["Prompts", "Main agent", "tester", "helper"])
    expect(page.locator('.lane-names [data-depth="2"]')).to_contain_text("helper")
    expect(page.locator(".fold-label")).to_have_text("1h gap")
    expect(page.locator(".plot-words")).to_have_text(["Mend <b>the cart</b>", "Ship it"])
    signs = page.locator('g[data-lane="main"] .sign').all()
    assert len({re.sub(r"^M[\d. ]+", "", sign.get_attribute("d")) for sign in signs}) == 3


def test_the_pointer_and_the_keyboard_both_reach_a_calls_detail(page, story):
    page.goto(story)
    detail = page.locator(".detail")
    page.locator('g[data-lane=":a2"] .bar').hover(force=True)
    expect(detail).to_contain_text(re.compile("pytest cart.*helper.*10s"))

    page.get_by_role("application").focus()
    for key, text in [
        ("ArrowRight", "Mend <b>the cart</b>"),
        ("ArrowDown", "Failedmake lint"),
        ("ArrowRight", "Deniedgit push"),
        ("End", "Interruptedmake deploy"),
    ]:
        page.keyboard.press(key)
        expect(detail).to_contain_text(text)
    page.keyboard.press("Enter")
    expect(page.locator('.moment [data-busy="true"]')).to_contain_text("make deploy")


def test_a_replay_starts_where_the_address_says_and_runs_to_the_end(page, story):
    page.goto(f"{story}?t=10000")
    moment = page.get_by_role("region", name="Who was doing what")
    expect(moment.get_by_role("listitem")).to_contain_text(["Main agent", "tester", "pytest cart"])
    page.get_by_label("Speed").select_option("64")
    page.get_by_role("button", name="Replay").click()
    expect(moment).to_contain_text("At the endShip it")
    page.get_by_role("slider", name="Playhead").fill("50")
    expect(moment).to_contain_text("Bash make lint")
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    expect(page).to_have_url(re.compile(r"t=2\d{3}$"))


def test_the_wheel_zooms_a_drag_pans_and_a_reload_keeps_the_view(page, story):
    page.goto(story)
    page.locator('g[data-lane=":a2"] .bar').hover(force=True)
    page.mouse.wheel(0, -800)
    start, end = window(page)
    assert 0 < start < 11_000 < end < 20_000

    zoomed = page.url
    page.mouse.down()
    page.mouse.move(340, page.locator(".timeline-plot").bounding_box()["y"] + 10, steps=3)
    page.mouse.up()
    expect(page).not_to_have_url(zoomed)
    assert window(page)[0] > start
    page.reload()
    expect(page.locator(".scrubber span")).to_be_visible()
    page.get_by_role("application").press("0")
    expect(page).to_have_url(re.compile(r"/flows/[^?]+$"))


def test_a_pinch_zooms_on_a_phone_and_nothing_overflows(new_page, story):
    page = new_page(phone=True)
    page.goto(story)
    expect(page.locator(".fold-label")).to_be_visible()
    assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth")
    y = page.locator(".timeline-plot").bounding_box()["y"] + 50
    touch = page.context.new_cdp_session(page)
    for kind, apart in [("touchStart", 20), ("touchMove", 40), ("touchMove", 70), ("touchEnd", None)]:
        points = [{"id": n, "x": 200 + side * apart, "y": y} for n, side in enumerate((-1, 1))] if apart else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    start, end = window(page)
    assert 0 < start < end < 3_640_000


def test_a_live_run_grows_and_is_followed_until_the_view_moves_away(page, stack, session):
    stack.post("/api/hook-event", hook("UserPromptSubmit", session, prompt="Go", ts=time.time() * 1000 - 60_000))
    page.goto("/#/flows")
    expect(page.get_by_role("link", name="Status: Live")).to_be_visible()
    call(stack, session, "first")
    page.locator(f'a[href="#/flows/{session}"]').click()
    follow, lanes = page.get_by_role("button", name="Follow"), page.get_by_role("application")
    lanes.press("+")
    stack.post("/api/hook-event", hook("SubagentStart", session, agent_id="a1", agent_type="Explore"))
    expect(page.locator('g[data-lane=":a1"][data-open="true"] rect')).to_be_visible()
    expect(follow).to_have_attribute("aria-pressed", "true")

    lanes.press("Shift+ArrowLeft")
    expect(follow).to_have_attribute("aria-pressed", "false")
    call(stack, session, "second")
    expect(page.locator(".moment")).to_contain_text("second")
    expect(page.locator('g[data-lane="main"] .bar')).to_have_count(0)
    follow.click()
    expect(page.locator('g[data-lane="main"] .bar')).to_have_count(1)


def test_the_list_is_paged(page, stack, session):
    for number in range(51):
        stack.post("/api/hook-event", bash("PreToolUse", "c", f"{session}-{number}"))
        stack.post("/api/hook-event", hook("SessionEnd", f"{session}-{number}"))
    page.goto("/#/flows")
    expect(page.get_by_role("list", name="Sessions").get_by_role("link")).to_have_count(50)
    page.get_by_role("button", name="Show earlier sessions").click()
    expect(page.locator(f'a[href^="#/flows/{session}"]')).to_have_count(51)


def test_an_unknown_session_says_so(page, console):
    console.allow("404")
    page.goto("/#/flows/no-such-session")
    expect(page.get_by_role("heading", name="No such session")).to_be_visible()
