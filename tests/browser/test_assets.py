from playwright.sync_api import expect

from tests.support.scans import Scanner, asset, repo


def test_the_hosts_page_shows_where_machines_differ_and_each_version(page, stack):
    stack.set_vault({"a.md": ""})
    first, second = Scanner(stack), Scanner(stack)
    first.send(assets=[asset("/h", "skill", "fire", "Fire slowly."), asset("/h", "agent", "<b>potter")])
    second.send(assets=[asset("/h", "skill", "fire", "Fire quickly.", disabled=True)])
    page.goto("/#/hosts")
    section = page.get_by_role("region", name="Where machines differ")
    expect(section.get_by_role("listitem").filter(has_text="<b>potter")).to_contain_text(f"{second.name} Missing")

    section.get_by_role("button", name=f"{second.name} Version B, disabled").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".note-body")).to_have_text("Fire quickly.")
    expect(dialog.locator(".asset-diff")).to_contain_text("-Fire slowly.")
    dialog.get_by_role("radio", name=first.name).check()
    expect(dialog.locator(".note-body")).to_have_text("Fire slowly.")
    page.keyboard.press("Escape")

    second.send()
    first.send(assets=[asset("/h", "skill", "fire")])
    second.send(assets=[asset("/h", "skill", "fire")])
    expect(section).to_contain_text("is the same")


def test_the_reader_leads_from_an_anchor_to_its_assets_and_follows_a_scan(page, stack):
    stack.set_vault({"a.md": ""})
    host = Scanner(stack)
    host.send(repos=[repo("/srv/kiln", "git@h.test:ann/kiln", ("agent", "potter", "Throw pots."))])
    page.goto("/#/brain/a.md")
    expect(page.locator("canvas[data-bodies]")).to_have_attribute("data-bodies", "3")
    page.goto("/#/brain/kiln")
    reader = page.get_by_role("region", name="Reader")
    expect(reader).to_contain_text('repo: "h.test/ann/kiln"')
    reader.get_by_role("link", name="potter").click()
    expect(reader).to_contain_text("/srv/kiln/.claude/agents/potter.md")
    host.send(repos=[repo("/srv/kiln", "git@h.test:ann/kiln", ("agent", "potter", "Throw bowls."))])
    expect(reader.locator(".note-body")).to_have_text("Throw bowls.")
