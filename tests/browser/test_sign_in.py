import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def link(stack):
    return re.search(r"http\S+/#/sign-in/\S+", stack.run("login").stdout)[0]


@pytest.fixture
def stranger(new_page, console):
    console.allow("status of 401")
    return new_page(signed_in=False)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def paste(page, text):
    page.get_by_label("Or paste a link or token").fill(text)
    page.keyboard.press("Enter")


def test_a_link_signs_in_once_and_leads_to_the_view_that_was_asked_for(stranger, new_page, link):
    stranger.goto("/#/inbox")
    expect(stranger.get_by_text("docker compose exec gateway armillary login")).to_be_visible()

    tab = stranger.context.new_page()
    tab.goto(link)
    expect(heading(tab, "Inbox")).to_be_visible()
    assert tab.url.endswith("/#/inbox")

    tab.goto(link)
    expect(tab).to_have_url(re.compile("#/brain$"))
    expect(tab.get_by_role("navigation", name="Panels")).to_be_visible()

    latecomer = new_page(signed_in=False)
    latecomer.goto(link)
    expect(latecomer.get_by_role("alert")).to_contain_text("armillary login")
    assert "sign-in" not in latecomer.url


def test_a_pasted_link_keeps_the_view(stranger, link):
    stranger.goto("/#/agents?state=blocked")
    paste(stranger, link)
    expect(heading(stranger, "Agents")).to_be_visible()
    assert stranger.url.endswith("#/agents?state=blocked")


def test_a_wrong_token_is_refused_and_the_right_one_lasts_until_sign_out(stranger, stack):
    stranger.goto("/#/projects")
    paste(stranger, "not the token")
    expect(stranger.get_by_role("alert")).to_be_visible()
    paste(stranger, stack.token)
    expect(heading(stranger, "Projects")).to_be_visible()

    stranger.get_by_role("button", name="Settings").click()
    stranger.get_by_role("button", name="Sign out").click()
    expect(heading(stranger, "Sign in")).to_be_visible()
    assert stranger.request.get("/api/graph").status == 401


def test_a_command_is_copied_without_the_clipboard_api(stranger):
    stranger.add_init_script("delete Navigator.prototype.clipboard")
    stranger.goto("/")
    stranger.get_by_role("button", name="Copy command").first.click()
    expect(stranger.get_by_role("button", name="Copied")).to_be_visible()
    field = stranger.get_by_label("Or paste a link or token")
    field.press("ControlOrMeta+v")
    expect(field).to_have_value("armillary login")
