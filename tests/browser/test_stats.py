from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.hooks import bash


def test_work_shows_on_the_viewers_own_day_and_can_be_read_by_keyboard(new_page, stack):
    late = (datetime.now(UTC) - timedelta(40)).replace(hour=23, minute=30)
    for call in range(3):
        stack.post("/api/hook-event", bash("PreToolUse", str(call), "long-ago", ts=late.timestamp() * 1000))
    page = new_page(timezone_id="Asia/Tokyo")
    page.goto("/#/stats")
    page.get_by_role("radio", name="90 days").check()
    assert page.url.endswith("#/stats?days=90")
    expect(page.get_by_role("region", name="Top tools")).to_contain_text("Bash")

    chart, next_day = page.get_by_role("slider", name="Work by day"), late + timedelta(1)
    expect(chart).to_have_attribute("aria-valuemax", "89")
    days = [day["date"] for day in stack.get("/api/stats", days=90, timezone="Asia/Tokyo")["days"]]
    chart.locator(f'[data-mark="{days.index(f"{next_day:%Y-%m-%d}") - 1}"]').click()
    chart.press("ArrowRight")
    expect(page.get_by_role("region", name="Work by day")).to_contain_text(
        f"{next_day:%b} {next_day.day}: 1 session, 3 calls"
    )
