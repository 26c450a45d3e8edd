from uuid import uuid4

from playwright.sync_api import expect

from tests.support.hooks import hook


def test_a_chosen_face_is_repainted_in_other_browsers_and_can_be_taken_away(page, new_page, stack):
    session, kind = str(uuid4()), f"kit:review-{uuid4().hex[:6]}"
    stack.post("/api/hook-event", hook("UserPromptSubmit", session, prompt="Review it"))
    stack.post("/api/hook-event", hook("SubagentStart", session, agent_id="a1", agent_type=kind))
    board, flow = new_page(), new_page()
    board.goto("/#/agents")
    flow.goto(f"/#/flows/{session}")
    faces = [board.locator(f'[data-session="{session}"] [data-face]'), flow.locator(".lane-names [data-face]")]
    default = faces[0].get_attribute("data-face")
    chosen = "owl" if default != "owl" else "crab"

    page.goto("/#/icons")
    page.get_by_role("button", name=kind).click()
    expect(page.get_by_role("dialog").get_by_role("radio")).to_have_count(12)
    page.get_by_role("radio", name=chosen).check()
    for face in faces:
        expect(face).to_have_attribute("data-face", chosen)
    assert stack.get("/api/icons")["assignments"][f"global.{kind.replace(':', '-')}"] == chosen

    page.reload()
    page.get_by_role("button", name=f"Use its default, {default}").click()
    for face in faces:
        expect(face).to_have_attribute("data-face", default)


def test_an_agents_face_heads_the_reader_and_leads_to_the_picker(page, stack):
    stack.set_vault({"archivist.md": "---\ntype: agent\n---\n# Archivist\n"})
    page.goto("/#/brain/archivist.md")
    page.get_by_role("link", name="Change its face").click()
    page.get_by_role("radio", name="skull").check()
    expect(page.locator('[aria-label="Your agents"]')).to_contain_text("skull")
    page.go_back()
    expect(page.locator(".reader-bar [data-face]")).to_have_attribute("data-face", "skull")


def test_a_choice_that_is_not_saved_says_so_and_is_undone(page, console):
    console.allow("503")
    page.route("**/api/icons/assign", lambda route: route.fulfill(status=503, json={"error": "Postgres is down."}))
    page.goto("/#/icons?agent=global.Plan")
    page.get_by_role("radio", name="cat").click()
    expect(page.get_by_role("alert")).to_contain_text("Postgres is down.")
    expect(page.get_by_role("radio", name="cat")).not_to_be_checked()
