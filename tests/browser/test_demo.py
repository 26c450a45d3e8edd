from playwright.sync_api import expect


def test_the_empty_board_plays_the_demo_and_the_banner_removes_it(page, stack):
    # Other tests have sessions on the shared board, so the first answer is emptied.
    page.route("**/api/agents", lambda route: route.fulfill(json={"generatedAt": "", "sessions": []}))
    page.goto("/#/agents")
    play = page.get_by_role("button", name="Play the demo")
    expect(play).to_be_visible()
    page.unroute("**/api/agents")
    card = page.locator('[data-session="demo-live-1"]')
    try:
        play.click()
        expect(card).to_contain_text("demo laptop")
        page.get_by_role("complementary", name="Demo").get_by_role("button", name="Remove").click()
        expect(card).to_have_count(0)
        expect(page.get_by_role("complementary", name="Demo")).to_have_count(0)
    finally:
        stack.http.delete("/api/demo")
