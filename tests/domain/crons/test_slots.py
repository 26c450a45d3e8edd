"""Every slot leaves one record, whatever sleeps, restarts or is edited."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from zoneinfo import ZoneInfo

from sqlalchemy import update

from armillary.domain.crons import calendar, health, jobs, runs, slots, ticking
from armillary.domain.crons.models import JobRow
from tests.support.crons import DAY, HOUR, MINUTE, at, do


def test_a_daily_job_runs_once_on_each_day_that_the_clocks_change(desk):
    for job, schedule, start, expected in (
        ("spring", "daily@02:30", "2026-03-08T05:00Z", "2026-03-08T07:00Z"),
        ("autumn", "daily@01:30", "2026-11-01T04:00Z", "2026-11-01T05:30Z"),
    ):
        desk.now = at(start)
        desk.save(schedule, id=job, timezone="America/New_York")
        for _ in range(8):
            desk.tick(30 * MINUTE)
            if "queued" in desk.states(job):
                desk.end(desk.take(job))
        assert [(run.due_at, run.state) for run in desk.runs(job)] == [(at(expected), "ok")]
        do(jobs.delete_job, job, desk.now)


def test_schedulers_that_tick_at_once_claim_each_slot_once(desk):
    desk.save("* * * * *")
    began, together = desk.now, threading.Barrier(3)

    def claim(_):
        together.wait()
        do(ticking.claim_slots)

    with ThreadPoolExecutor(3) as schedulers:
        for _ in range(5):
            desk.now += MINUTE
            list(schedulers.map(claim, range(3)))
            desk.end(desk.take())
    assert [run.due_at for run in desk.runs()] == [began + number * MINUTE for number in range(1, 6)]


def test_a_sleeping_host_misses_its_slots_or_catches_up_once(desk):
    desk.save(id="plain")
    desk.save(id="keen", catchUp=True)
    for _ in range(3):
        desk.tick(HOUR)
    desk.tick(6 * MINUTE)
    assert desk.states("plain") == ["missed"] * 3
    assert desk.states("keen") == ["missed", "missed", "queued"]
    assert [need.title for need in desk.needs()] == ["Job was missed"] * 2

    desk.tick(40 * MINUTE)
    desk.end(desk.take("keen"))
    assert (desk.runs("keen")[-1].trigger, desk.job("keen").last_run.status) == ("catch-up", "ok")
    assert [need.link.partition("?")[0] for need in desk.needs()] == ["#/crons/plain"]


def test_a_long_sleep_keeps_the_count_and_not_a_row_for_each_slot(desk, monkeypatch):
    monkeypatch.setattr(slots, "KEPT_APART", 3)
    desk.save("every 1m")
    for _ in range(9):
        desk.tick(MINUTE)
    assert [(run.state, run.slots) for run in desk.runs()] == [
        ("missed", 1),
        ("missed", 1),
        ("missed", 6),
        ("queued", 1),
    ]


def test_after_an_outage_every_slot_is_accounted_for_in_few_rows(desk, monkeypatch):
    monkeypatch.setattr(slots, "SLOTS_AT_ONCE", 2000)
    desk.save("* * * * *")
    desk.save("daily@07:30", id="plain")
    desk.save("daily@07:30", id="keen", catchUp=True)
    desk.tick(3 * DAY)
    desk.tick()
    desk.tick()
    rows = desk.runs()
    assert (sum(run.slots for run in rows), len(rows), rows[-1].state) == (3 * 1440, slots.KEPT_APART + 1, "queued")
    assert desk.states("plain") == ["missed"] * 3
    assert [(run.state, run.trigger) for run in desk.runs("keen")][1:] == [
        ("missed", "schedule"),
        ("queued", "catch-up"),
    ]

    days = do(calendar.week, date(2026, 6, 2), ZoneInfo("Asia/Kathmandu")).days
    busy = [next(entry.counts for entry in day.entries if entry.job_id == "job") for day in days]
    assert busy[:4] == [{"missed": 1440}] * 2 + [{"missed": 345, "queued": 1, "coming": 1094}, {"coming": 1440}]
    daily = [entry.state for day in days for entry in day.entries if entry.job_id == "plain"]
    assert daily == ["missed"] * 2 + ["coming"] * 5


def test_the_calendar_keeps_an_intervals_own_pace(desk):
    desk.now += 7 * MINUTE
    desk.save("every 48h")
    days = do(calendar.week, date(2026, 6, 10), ZoneInfo("UTC")).days
    assert [entry.at for day in days for entry in day.entries] == [desk.now + ahead * DAY for ahead in (10, 12, 14)]


def test_a_job_never_overlaps_itself(desk):
    desk.save("every 1m")
    desk.tick(MINUTE)
    run = desk.take()
    desk.tick(MINUTE)
    assert do(jobs.run_now, "job", desk.now) is None
    desk.end(run, "failed", "It broke.")
    assert desk.states() == ["failed", "skipped"]
    assert (desk.job().last_run.id, desk.needs()[0].detail) == (run, "It broke.")


def test_an_edit_keeps_the_pace_and_reaches_only_a_run_that_has_not_begun(desk):
    desk.save()
    desk.tick(HOUR)
    planned = desk.job().next_run
    desk.now += MINUTE
    desk.save(prompt="Second.")
    run = desk.take()
    desk.save(prompt="Third.")
    assert (desk.detail(run).prompt, desk.job().next_run) == ("Second.", planned)

    desk.save(enabled=False)
    assert (desk.job().next_run, desk.job().running, desk.detail(run).cancel_requested) == (None, True, False)
    do(jobs.delete_job, "job", desk.now)
    assert desk.detail(run).cancel_requested
    desk.end(run, "cancelled")
    assert desk.states() == ["cancelled"]


def test_switching_off_records_the_slot_that_was_due_and_none_after(desk):
    desk.save(catchUp=True)
    desk.now += HOUR
    desk.save(enabled=False, catchUp=True)
    desk.tick(DAY)
    desk.save(catchUp=True)
    desk.tick(MINUTE)
    assert desk.states() == ["cancelled"]


def test_a_clock_that_is_set_back_repeats_no_slot(desk):
    desk.save("0 * * * *")
    desk.tick(HOUR)
    desk.end(desk.take())
    desk.now -= 10 * MINUTE
    desk.save("0,55 * * * *")
    desk.tick(11 * MINUTE)
    assert desk.states() == ["ok"]


def test_a_job_with_no_zone_follows_a_change_of_the_servers(desk, configure):
    desk.save("daily@09:00")
    desk.save("daily@09:00", id="fixed", timezone="utc")
    configure(timezone="Asia/Kolkata")
    desk.tick()
    assert (desk.job().next_run, desk.job("fixed").next_run) == (at("2026-06-01T03:30Z"), at("2026-06-01T09:00Z"))


def test_a_job_whose_zone_is_gone_stops_no_other(desk):
    desk.save(id="broken")
    desk.save()
    do(lambda db: db.execute(update(JobRow).where(JobRow.id == "broken").values(slot_zone="Old/Zone")))
    desk.tick(HOUR)
    assert desk.states() == ["queued"]


def test_a_run_whose_runner_died_is_lost_and_never_repeated_until_its_result_comes(desk):
    desk.save(catchUp=True)
    desk.tick(HOUR)
    run = desk.take()
    desk.tick(runs.LEASE_MS + 1)
    desk.tick(10 * MINUTE)
    assert (desk.states(), desk.needs()[0].title) == (["lost"], "Job was lost")
    assert desk.end(run)
    assert not desk.end(run, "failed")
    assert (desk.states(), desk.runs()[0].reason, desk.needs()) == (["ok"], None, [])


def test_a_stretch_of_misses_stays_in_needs_me_and_counts_in_stats_however_long_it_lasts(desk):
    desk.save()
    for _ in range(3):
        desk.tick(40 * DAY + 10 * MINUTE)
    assert sum(run.slots for run in desk.runs()) == 120 * 24
    assert [(job.runs, job.failed) for job in do(health.cron_health)] == [(health.JUDGED, health.JUDGED)]
    assert [need.title for need in desk.needs()] == ["Job was missed"]
