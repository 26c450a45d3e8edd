from playwright.sync_api import expect

from tests.support.stack import write_files


def test_a_project_moves_column_with_its_status_and_opens_in_the_reader(page, stack):
    stack.set_vault({"README.md": "# Home"})
    page.goto("/#/projects")
    expect(page.get_by_text("No projects yet")).to_be_visible()

    write_files(stack.vault, {"projects/Kiln.md": "---\nstatus: Active\n---\nFired.", "projects/Loom.md": "Woven."})
    expect(page.get_by_role("region", name="active")).to_contain_text("Kiln")
    expect(page.get_by_role("region", name="no status")).to_contain_text("Loom")

    write_files(stack.vault, {"projects/Kiln.md": "---\nstatus: done\n---\nFired."})
    page.get_by_role("region", name="done").get_by_role("link", name="Kiln").click()
    page.get_by_role("link", name="Open the note").click()
    expect(page.get_by_role("region", name="Reader")).to_contain_text("Fired.")


def test_the_inbox_follows_its_note_up_to_the_triage_mark(page, stack):
    stack.set_vault({"README.md": "# Home"})
    page.goto("/#/inbox")
    expect(page.get_by_text("This vault has no inbox")).to_be_visible()
    captures = page.get_by_role("list", name="Captures").get_by_role("listitem")

    write_files(stack.vault, {"inbox.md": "# Inbox\n\nSee [[README]].\n\nBuy solder."})
    expect(captures).to_have_count(2)
    expect(page.get_by_text("Ready for triage")).to_be_hidden()

    write_files(stack.vault, {"inbox.md": "\n\n".join(f"Thought {n}" for n in range(10))})
    expect(captures).to_have_count(10)
    expect(page.get_by_text("Ready for triage")).to_be_visible()
