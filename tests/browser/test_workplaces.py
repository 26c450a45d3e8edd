from playwright.sync_api import expect

from tests.support.hooks import bash, hook


def test_the_projects_board_shows_who_is_in_which_file_and_when_two_collide(page, stack):
    def run(session, command):
        for event in ("PreToolUse", "PostToolUse"):
            stack.post("/api/hook-event", bash(event, command, session, command, cwd="/srv/forge"))

    stack.set_vault({"projects/Forge.md": "---\ndir: /srv/forge\n---\nHot."})
    page.goto("/#/projects")
    place = page.get_by_role("region", name="Who works where").get_by_role("article", name="Forge")

    run("smith", "sed -i s/a/b/ 'src/<b>anvil.py'")
    expect(place.get_by_title("Wrote: src/<b>anvil.py")).to_be_visible()
    expect(page.get_by_role("region", name="no status")).to_contain_text("Open on")
    assert stack.get("/api/sessions/smith/files")["files"][0]["path"] == "/srv/forge/src/<b>anvil.py"

    run("striker", "echo >> 'src/<b>anvil.py'")
    expect(place).to_contain_text("Collision")
    for session in ("smith", "striker"):
        stack.post("/api/hook-event", hook("SessionEnd", session, cwd="/srv/forge"))
    expect(place).not_to_contain_text("Collision")
