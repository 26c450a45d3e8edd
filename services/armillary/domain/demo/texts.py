"""The longer things that the simulated agents read, write and say."""

SOURCE = """\
from datetime import UTC, datetime, timedelta


def next_slot(last: datetime, zone) -> datetime:
    now = datetime.now(zone)
    slot = now.replace(hour=1, minute=30)
    return slot if slot > last else slot + timedelta(days=1)"""

REVIEW = "`next_slot` compares wall-clock times. When the clocks go back, 01:30 comes twice, and both count as new."

NEW_TEST = """\
+def test_runs_once(clock):
+    clock.run_through("2026-10-25", zone="Europe/London")
+    assert clock.runs == 1"""

FAILED = """\
F                                                  [100%]
>       assert clock.runs == 1
E       assert 2 == 1
1 failed in 7.31s"""

PASSED = """\
..........................................         [100%]
42 passed in 5.80s"""

FIX = """\
 def next_slot(last: datetime, zone) -> datetime:
-    now = datetime.now(zone)
-    slot = now.replace(hour=1, minute=30)
-    return slot if slot > last else slot + timedelta(days=1)
+    day = last.astimezone(zone).date() + timedelta(days=1)
+    return datetime.combine(day, time(1, 30), zone).astimezone(UTC)"""

FIXED = """\
The job ran twice because `next_slot` compared **wall-clock** times, and 01:30 comes twice that night.

- The next slot is now the day after the last run, worked out in the job's zone and kept in UTC.
- `test_runs_once` covers the night that the clocks go back.

All 42 tests pass."""

LAZY = """\
@@
-import pandas
-
 def report(rows):
+    import pandas"""

NO_UNIT = "Job for backup.service failed: /usr/bin/docker-compose: No such file or directory"

UNIT = """\
 [Service]
-ExecStart=/usr/bin/docker-compose run backup
+ExecStart=/usr/bin/docker compose run backup"""
