import re

import pytest
from playwright.sync_api import expect

from tests.support.model_server import ModelServer, Reply
from tests.support.stack import Stack

VAULT = {
    "tides.md": "# Tides\n\nNeaps follow the quarter moon.\n",
    "harbour.md": "# Harbour\n\nThe quay dries at low water.\n",
}
QUESTION = "When are neaps?"


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def asking(model, tmp_path_factory):
    """A stack whose worker has a model. The shared one has none."""
    settings = {"ai_provider": "openai", "ai_model": "house-model", "ai_base_url": f"{model.url}/v1"}
    with Stack(tmp_path_factory.mktemp("asking"), **settings) as running:
        running.set_vault(VAULT)
        yield running


@pytest.fixture
def open_ask(new_page, asking):
    for conversation in asking.get("/api/ask/history")["conversations"]:
        asking.http.delete(f"/api/ask/history/{conversation['id']}").raise_for_status()

    def open_page(**options):
        page = new_page(signed_in=False, base_url=asking.url, **options)
        assert page.request.post("/api/sign-in", data={"token": asking.token}).ok
        page.goto("/#/ask")
        return page

    return open_page


def composer(page):
    return page.get_by_role("textbox", name="Question")


def ask(page, question=QUESTION):
    composer(page).fill(question)
    expect(page.get_by_role("button", name="Ask", exact=True)).to_be_enabled()
    composer(page).press("Enter")
    return page.locator(".answer").last


def test_an_answer_streams_in_formatted_and_goes_on_while_the_graph_is_looked_at(open_ask, model):
    reply = Reply("At the **quarter** moon <img src=x onerror=ran=1> says [[tides]].", hold=4, usage=False)
    model.script(reply)
    page = open_ask()
    expect(composer(page)).to_have_accessible_description(re.compile(r"127\.0\.0\.1.*house-model"))
    answer = ask(page)
    expect(answer.locator("strong")).to_have_text("quarter")
    expect(answer).to_have_attribute("aria-busy", "true")

    page.get_by_role("link", name="Brain").click()
    page.get_by_role("application").wait_for()
    reply.release.set()
    page.get_by_role("link", name="Ask").click()
    expect(answer).to_contain_text("tokens unknown · cost unknown")
    expect(page).to_have_url(re.compile(r"#/ask/\w+$"))
    assert page.evaluate("window.ran") is None
    assert len(model.calls) == 1


def test_a_citation_opens_beside_the_conversation_and_a_false_one_is_shown_as_such(open_ask, model):
    model.script("See [[tides]] and [[almanac]].")
    page = open_ask()
    answer = ask(page)
    expect(answer).to_contain_text("not in your notes: almanac")
    expect(answer).to_contain_text("1,100 tokens in (1,000 cached), 10 out")
    expect(page.get_by_role("img", name="Graph of the vault")).to_have_attribute("data-lit", "1")
    answer.get_by_text("Sources:").click()
    expect(answer.get_by_role("list", name="Sources").get_by_role("link")).to_have_text(["Harbour", "Tides"])

    citation = answer.locator("a.wikilink").first
    citation.press("Enter")
    expect(page.get_by_role("region", name="Reader")).to_contain_text("Neaps follow")
    expect(answer).to_be_visible()
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()
    answer.get_by_role("link", name="Show on the graph").click()
    expect(page.get_by_label("Lit on the graph")).to_have_text("1 note lit")


def test_stop_hangs_up_on_the_model_and_gives_the_question_back(open_ask, model, asking):
    model.script(Reply("Half an answer", hold=1))
    page = open_ask()
    expect(ask(page)).to_contain_text("Half")
    page.get_by_role("button", name="Stop").click()
    expect(composer(page)).to_have_value(QUESTION)
    expect(composer(page)).to_be_focused()
    expect(page.get_by_text("Nothing asked yet")).to_be_visible()
    assert model.calls[0].hung_up.wait(20)
    assert asking.get("/api/ask/history")["conversations"] == []


def test_a_reload_in_the_middle_of_an_answer_keeps_the_question(open_ask, model):
    model.script(Reply("Half an answer", hold=1))
    page = open_ask()
    expect(ask(page)).to_contain_text("Half")
    page.reload()
    expect(composer(page)).to_have_value(QUESTION)


def test_an_answer_that_breaks_off_is_withdrawn_and_can_be_tried_again(open_ask, model):
    model.script(Reply("Half an answer", ending="cut"), "A whole one.")
    page = open_ask()
    answer = ask(page)
    expect(page.get_by_role("alert")).to_contain_text("No answer.")
    expect(page.get_by_role("heading", name=QUESTION)).to_be_visible()
    expect(answer).to_be_empty()
    page.get_by_role("button", name="Try again").click()
    expect(answer).to_contain_text("A whole one.")


def test_a_conversation_is_resumed_on_a_phone_and_deleted_once_that_is_confirmed(open_ask, model, asking):
    model.script("First, " + "long" * 60, "Second, from [[harbour]].")
    asking.post("/api/ask", {"question": QUESTION})
    page = open_ask(phone=True)
    page.get_by_role("link", name=QUESTION).tap()
    expect(page.locator(".answer")).to_contain_text("First,")
    answer = ask(page, "And the quay?")
    answer.get_by_role("list", name="Cited notes").get_by_role("link").tap()
    assert "First," in model.calls[1].sent
    expect(page.get_by_role("region", name="Reader")).to_contain_text("The quay dries")
    page.get_by_role("button", name="Close the reader").tap()
    expect(page.locator(".question")).to_have_text([QUESTION, "And the quay?"])
    assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth")

    page.get_by_role("button", name="Delete this conversation").tap()
    assert len(asking.get("/api/ask/history")["conversations"]) == 1
    page.get_by_role("dialog").get_by_role("button", name="Delete").tap()
    expect(page.get_by_text("Nothing asked yet")).to_be_visible()
    assert asking.get("/api/ask/history")["conversations"] == []


def test_with_no_model_the_composer_says_so_and_passages_are_labelled(page, stack):
    stack.set_vault(VAULT | {f"log {n}.md": "- neaps again\n" * 15 for n in range(4)})
    page.goto("/#/ask")
    expect(composer(page)).to_have_accessible_description(re.compile("No model is set.*ARMILLARY_AI_PROVIDER"))
    answer = ask(page)
    expect(answer).to_contain_text("Passages, not an answer")
    expect(answer.locator("blockquote").first).to_contain_text("neaps", ignore_case=True)
    expect(answer.get_by_role("link", name="Show on the graph")).not_to_be_in_viewport()
    expect(page.get_by_role("heading", name=QUESTION)).to_be_in_viewport()


def test_with_no_worker_nothing_can_be_sent_until_one_is_back(page):
    page.route("**/api/ask/status", lambda route: route.fulfill(json={"recipient": None, "workers": 0, "waiting": 0}))
    page.goto("/#/ask")
    expect(composer(page)).to_have_accessible_description(re.compile("No ask worker is running"))
    composer(page).fill(QUESTION)
    composer(page).press("Enter")
    expect(composer(page)).to_have_value(QUESTION)
    page.unroute("**/api/ask/status")
    expect(page.get_by_role("button", name="Ask", exact=True)).to_be_enabled()


def test_an_unknown_conversation_says_so(page, console):
    console.allow("404")
    page.goto("/#/ask/never-was")
    expect(page.get_by_role("heading", name="No such conversation")).to_be_visible()
