from playwright.sync_api import expect

from tests.browser.axe import serious_violations
from tests.support.linting import GITHUB_TOKEN
from tests.support.stack import write_files

LONG = "Some words.\n\n" * 80


def test_a_finding_leads_to_its_place_and_its_suggestion_brings_the_all_clear(new_page, stack):
    stack.set_vault({"README.md": f"{LONG}See [[Kiln fring]].\n\n{LONG}", "Kiln firing.md": GITHUB_TOKEN})
    page = new_page(permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce")
    page.goto("/#/health")
    findings = page.get_by_role("list", name="Findings")
    expect(findings).to_contain_text("a GitHub token: ghp_[redacted]", timeout=60_000)

    page.get_by_role("navigation", name="Rules").get_by_role("link", name="Broken links").click()
    findings.get_by_role("button", name="Copy [[Kiln firing]]").click()
    expect(findings.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert serious_violations(page, ".page") == []

    findings.get_by_role("link", name="README.md line 161").click()
    expect(page.locator(".anchored")).to_have_text("Kiln fring")
    expect(page.locator(".anchored")).to_be_in_viewport()
    page.go_back()

    expect(findings).to_be_visible()
    write_files(stack.vault, {"README.md": copied, "Kiln firing.md": "Slowly."})
    expect(page.get_by_role("heading", name="All clear")).to_be_visible()
    assert serious_violations(page, ".page") == []


def test_on_a_phone_findings_are_paged_and_lit_on_the_graph(new_page, stack):
    stack.set_vault({f"{'long-name-' * 9}{number}.md": "" for number in range(55)})
    page = new_page(phone=True, reduced_motion="reduce")
    page.goto("/#/health/unreachable")
    expect(page.get_by_text("The vault has no index")).to_be_visible(timeout=60_000)

    page.get_by_role("link", name="Orphans").click()
    rows = page.get_by_role("list", name="Findings").get_by_role("listitem")
    expect(rows).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(55)
    assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth")

    page.get_by_role("link", name="Show on the graph").click()
    expect(page.get_by_label("Lit on the graph")).to_contain_text("55 notes lit")
