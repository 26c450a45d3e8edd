from datetime import datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.crons.checking import id_for
from armillary.domain.crons.patterns import check_pattern, matches
from armillary.domain.crons.schedules import describe, parse, slots_after
from armillary.infra.errors import InvalidInputError
from tests.support.crons import DAY, MINUTE, at

CHANGES = [
    ("America/New_York", "2026-03-08T07:00Z"),
    ("America/New_York", "2026-11-01T06:00Z"),
    ("Australia/Lord_Howe", "2026-04-04T15:00Z"),
    ("Australia/Lord_Howe", "2026-10-03T15:30Z"),
    ("America/Santiago", "2026-04-05T03:00Z"),
    ("America/Santiago", "2026-09-06T04:00Z"),
    ("Antarctica/Troll", "2026-10-25T01:00Z"),
    ("Asia/Kathmandu", "2026-03-08T07:00Z"),
]


def coming(schedule, zone, after, count):
    slots = islice(slots_after(parse(schedule), ZoneInfo(zone), at(after)), count)
    return " | ".join(f"{datetime.fromtimestamp(slot / 1000, ZoneInfo(zone)):%d %H:%M%z}" for slot in slots)


@pytest.mark.parametrize(
    ("schedule", "zone", "after", "slots"),
    [
        ("Daily@7:30", "Asia/Kathmandu", "2026-06-01T01:45Z", "02 07:30+0545 | 03 07:30+0545"),
        (" weekly@MON  09:00", "Europe/Oslo", "2026-03-22T00:00Z", "23 09:00+0100 | 30 09:00+0200"),
        ("0 9 * * 1-5", "UTC", "2026-06-05T08:00Z", "05 09:00+0000 | 08 09:00+0000"),
        ("0 0 L * *", "UTC", "2028-02-01T00:00Z", "29 00:00+0000 | 31 00:00+0000"),
        # A time that the clocks jump over runs as they jump, and once.
        ("daily@02:30", "America/New_York", "2026-03-08T00:00Z", "08 03:00-0400 | 09 02:30-0400"),
        ("0,30 2,3 * * *", "America/New_York", "2026-03-08T00:00Z", "08 03:00-0400 | 08 03:30-0400"),
        ("daily@02:15", "Australia/Lord_Howe", "2026-10-03T00:00Z", "04 02:30+1100 | 05 02:15+1100"),
        # A time that comes twice runs once, even if asked from between the two.
        ("daily@01:30", "America/New_York", "2026-11-01T00:00Z", "01 01:30-0400 | 02 01:30-0500"),
        ("daily@01:30", "America/New_York", "2026-11-01T06:10Z", "02 01:30-0500 | 03 01:30-0500"),
        ("0 * * * *", "America/New_York", "2026-11-01T04:30Z", "01 01:00-0400 | 01 01:00-0500"),
        ("every 2h", "America/New_York", "2026-03-08T04:00Z", "08 01:00-0500 | 08 04:00-0400"),
    ],
)
def test_slots_follow_the_jobs_own_clocks(schedule, zone, after, slots):
    assert coming(schedule, zone, after, 2) == slots


@pytest.mark.parametrize(("name", "change"), CHANGES)
@pytest.mark.parametrize(
    ("schedule", "minutes", "hours"),
    [
        ("0 * * * *", [0], range(24)),
        ("*/15 * * * *", [0, 15, 30, 45], range(24)),
        ("*/30 0-2 * * *", [0, 30], range(3)),
    ],
)
def test_a_starred_schedule_runs_whenever_the_clocks_match(name, change, schedule, minutes, hours):
    zone, start, end = ZoneInfo(name), at(change) - DAY, at(change) + DAY
    shown = {slot: datetime.fromtimestamp(slot / 1000, zone) for slot in range(start + MINUTE, end, MINUTE)}
    expected = [slot for slot, wall in shown.items() if wall.minute in minutes and wall.hour in hours]
    assert list(takewhile(lambda slot: slot < end, slots_after(parse(schedule), zone, start))) == expected


@pytest.mark.parametrize(("name", "change"), CHANGES)
def test_a_fixed_time_runs_when_the_clocks_first_reach_or_pass_it(name, change):
    zone, start, end = ZoneInfo(name), at(change) - DAY, at(change) + DAY
    shown = {
        slot: datetime.fromtimestamp(slot / 1000, zone).replace(tzinfo=None) for slot in range(start, end, 15 * MINUTE)
    }
    quarters = [shown[start] + timedelta(minutes=15 * ahead) for ahead in range(1, 4 * 52)]
    for schedule, is_due in {
        "daily@0:00": lambda wall: f"{wall:%H%M}" == "0000",
        "daily@1:45": lambda wall: f"{wall:%H%M}" == "0145",
        "weekly@sun 02:15": lambda wall: f"{wall:%w %H%M}" == "0 0215",
        "0,30 0-3,23 * * *": lambda wall: wall.minute in (0, 30) and wall.hour in (0, 1, 2, 3, 23),
    }.items():
        reached = {next((slot for slot in shown if shown[slot] >= due), end) for due in filter(is_due, quarters)}
        found = takewhile(lambda slot: slot < end, slots_after(parse(schedule), zone, start))
        assert list(found) == sorted(reached - {end}), schedule


@settings(max_examples=150)
@given(
    st.sampled_from(CHANGES),
    st.sampled_from(["*/10 * * * *", "45 * * * *", "15,45 0-3,23 * * *", "daily@0:00", "daily@1:45", "daily@2:15"]),
    st.integers(-180 * MINUTE, 180 * MINUTE),
)
def test_slots_are_the_same_from_wherever_they_are_asked(change, schedule, offset):
    zone, moment = ZoneInfo(change[0]), at(change[1])
    whole = (slot for slot in slots_after(parse(schedule), zone, moment - DAY) if slot > moment + offset)
    assert list(islice(slots_after(parse(schedule), zone, moment + offset), 4)) == list(islice(whole, 4))


@pytest.mark.parametrize(
    ("schedule", "fault"),
    [
        ("daily@25:00", 'the hour "25"'),
        ("daily@7:60", 'the minute "60"'),
        ("daily@7pm", 'the time "7pm"'),
        ("weekly@monday 09:00", 'the day "monday"'),
        ("every 0m", "at least a minute"),
        ("every 99999999h", "at most a year"),
        ("every 3d", 'the unit "d"'),
        ("every 1.5h", 'the interval "1.5h"'),
        ("* * * * * *", "not 6"),
        ("*/0 * * * *", r'the minute "\*/0"'),
        ("0 24 * * *", 'the hour "24"'),
        ("0 0 * 13 *", 'the month "13"'),
        ("0 0 * * 5-1", 'the day of the week "5-1"'),
        ("0 0 30 feb *", '"30" never comes'),
        ("nightly", "no known form"),
        ("", "no known form"),
    ],
)
def test_a_refusal_names_the_part_at_fault(schedule, fault):
    with pytest.raises(InvalidInputError, match=fault):
        parse(schedule)


_TERMS = st.sampled_from(["*", "1", "5", "0", "7", "l", "lw", "5l", "1#2", "mon", "feb", "30", "²", "1-5"])
_FIELD = st.builds("{}{}{}".format, _TERMS, st.sampled_from(",-/#"), _TERMS) | _TERMS


@settings(max_examples=300)
@given(_FIELD, st.integers(0, 4), st.sampled_from(["* * * * *", "5 4 1 2 3"]))
def test_whatever_is_accepted_has_words_and_a_next_slot(field, place, others):
    try:
        schedule = parse(" ".join(field if each == place else other for each, other in enumerate(others.split())))
    except InvalidInputError:
        return
    assert describe(schedule)
    assert next(slots_after(schedule, ZoneInfo("Europe/Oslo"), at("2026-06-01T00:00Z"))) > at("2026-06-01T00:00Z")


def test_names_that_a_slug_cannot_tell_apart_get_different_ids():
    assert id_for("Nightly café: triage!") == "nightly-cafe-triage"
    assert len({id_for(name) for name in ("日報 1", "週報 1", "1", "!", "?")}) == 5


def test_a_pattern_cannot_backtrack_or_grow_without_bound():
    check_pattern("(a+)+$")
    assert not matches("(a+)+$", "a" * 200_000 + "!")
    assert matches(r"^\d{4}-\d{2} ok$", "first\r\n2026-06 ok\r\n")
    for pattern, fault in {"(a": "unclosed group", "(?=a)": "look-around", "(a{99}){99}": "written out"}.items():
        with pytest.raises(InvalidInputError, match=fault):
            check_pattern(pattern)
