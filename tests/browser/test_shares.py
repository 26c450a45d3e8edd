import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.shares import FOLDER, INSIDE, OUTSIDE, revoke_all, share
from tests.support.stack import write_files


@pytest.fixture(autouse=True)
def vault(stack):
    stack.set_vault(INSIDE | OUTSIDE)
    yield
    revoke_all(stack)


@pytest.fixture
def new_guest(new_page):
    """A page behind a proxy that publishes /share/ and nothing else."""
    refused = []

    def make(**options):
        page = new_page(signed_in=False, **options)
        elsewhere = re.compile(r"^(?!http://[^/]+/share/)")
        page.context.route(elsewhere, lambda route: (refused.append(route.request.url), route.abort()))
        page.on(
            "request", lambda request: request.headers.get("referer") and refused.append(request.headers["referer"])
        )
        return page

    yield make
    assert [each for each in refused if "/share/assets/" not in each] == []


def test_a_guest_needs_nothing_outside_share(stack, new_guest, console):
    link, page = share(stack, FOLDER), new_guest()
    page.goto(link.url)
    expect(page.get_by_role("application")).to_have_attribute("data-bodies", "3")
    assert urlsplit(page.evaluate("document.querySelector('link[rel=icon]').href")).path.startswith("/share/")
    page.get_by_label("Search these notes").fill("noon")
    page.get_by_role("link", name="It sails at noon").click()
    page.get_by_role("region", name="Backlinks").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The plan")
    expect(page.locator(".note-body img")).to_have_js_property("naturalWidth", 40)
    assert page.evaluate("document.fonts.ready.then((fonts) => [...fonts].some((font) => font.status === 'loaded'))")

    write_files(stack.vault, {f"{FOLDER}/legs/ferry.md": "## Times\n\nIt sails at dusk.\n"})
    expect(page.locator(".embed-body")).to_contain_text("at dusk")
    assert "canary" not in page.content().lower()

    console.allow(r"status of 404.*/share/")
    stack.post(f"/api/shares/{link.id}/rotate")
    expect(page.get_by_role("heading", level=1)).to_have_text("This link has gone quiet")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("This link has gone quiet")


def test_a_guest_on_a_phone_goes_between_the_list_and_a_note(stack, new_guest):
    page = new_guest(phone=True)
    page.goto(share(stack, FOLDER).url)
    page.get_by_role("link", name="The plan").tap()
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.get_by_role("link", name="#travel", exact=True).tap()
    expect(page.get_by_role("status")).to_have_text("2 results")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_owner_shares_from_the_reader_and_manages_links_in_the_panel(stack, page):
    page.add_init_script("""delete Navigator.prototype.clipboard;
        addEventListener("copy", () => { window.copied = getSelection().toString(); })""")
    page.goto(f"/#/brain/{FOLDER}/plan.md")
    page.get_by_role("button", name="Share", exact=True).click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("A guest sees 1 note")
    dialog.get_by_text("Its folder").click()
    expect(dialog).to_contain_text(re.compile("3 notes.*art/map.svg.*Kept back.*canary-diary.md"))
    dialog.get_by_role("button", name="Create link").click()
    dialog.get_by_role("button", name="Copy link").click()
    expect(dialog.get_by_role("button", name="Copied")).to_be_visible()
    url = page.evaluate("window.copied")
    dialog.get_by_role("link", name="All shares").click()

    card = page.get_by_role("article", name=FOLDER, exact=True)
    expect(card).to_contain_text("Last openedNever")
    assert stack.http.get(f"{url}/graph").is_success
    expect(card).to_contain_text("ago")
    card.get_by_role("button", name="Expiry").click()
    dialog.get_by_label("Works for").select_option(label="Until revoked")
    dialog.get_by_role("button", name="Save").click()
    expect(card).to_contain_text("ExpiresNever")
    card.get_by_role("button", name="Rotate").click()
    dialog.get_by_role("button", name="Rotate").click()
    expect(card.locator(".command code")).not_to_have_text(url)
    assert stack.http.get(f"{url}/graph").status_code == 404
    card.get_by_role("button", name="Revoke").click()
    dialog.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Nothing is shared")).to_be_visible()

    page.get_by_role("button", name="New link").click()
    dialog.get_by_label("Note or folder").fill("legs ferry")
    dialog.get_by_role("button", name="ferry.md").click()
    dialog.get_by_role("button", name="Create link").click()
    expect(dialog).to_contain_text("Your link is ready")
    page.keyboard.press("Escape")
    (stack.vault / FOLDER / "legs/ferry.md").rename(stack.vault / FOLDER / "legs/boat.md")
    expect(page.get_by_role("article")).to_contain_text("ended for good")
