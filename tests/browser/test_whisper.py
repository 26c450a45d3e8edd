from playwright.sync_api import expect

from tests.support.waiting import until

FACT = "The quokka feeder is refilled from the <b>northern</b> silo."


def test_a_prompt_is_tried_voted_on_and_then_found_in_the_log(page, stack):
    stack.post("/api/memory", {"text": FACT, "topic": "quokkas"})
    page.goto("/#/memory/whisper")
    trial, log = page.get_by_role("region", name="Try a prompt"), page.get_by_role("region", name="Recent prompts")
    prompt = trial.get_by_label("Prompt", exact=True)

    prompt.fill("thanks!")
    prompt.press("Enter")
    expect(trial).to_contain_text("The prompt only acknowledges")
    prompt.fill("who cleans the quokka feeder on sundays, holidays, festivals and birthdays?")
    prompt.press("Enter")
    expect(trial.locator("pre")).to_contain_text(FACT)
    page.reload()
    expect(trial).to_contain_text("The agent gets 1 fact.")

    unhelpful = trial.get_by_role("listitem").filter(has_text=FACT).get_by_role("button", name="Not helpful")
    unhelpful.click()
    expect(trial).to_contain_text("Held back by feedback")
    expect(unhelpful).to_have_attribute("aria-pressed", "true")
    unhelpful.click()
    expect(trial).to_contain_text("The agent gets 1 fact.")
    expect(log).not_to_contain_text("quokka")

    until(lambda: stack.post("/api/whisper", {"prompt": "refill the quokka feeder"})["context"])
    entry = log.get_by_role("group").filter(has_text="refill the quokka feeder").first
    entry.locator("summary").click()
    expect(entry).to_contain_text(FACT)
    entry.get_by_role("button", name="Try it now").click()
    expect(prompt).to_have_value("refill the quokka feeder")
    expect(prompt).to_be_focused()
    (stack.memory / "quokkas.md").unlink()
