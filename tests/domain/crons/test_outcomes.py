"""A run's output and expectations, and what Needs me and Stats make of its end."""

from sqlalchemy import text

from armillary.domain.crons import history, runs
from armillary.domain.crons.health import cron_health
from tests.support.crons import DAY, HOUR, MINUTE, do


def index_note(path, digest):
    """As the indexer would."""
    statement = text("""
        INSERT INTO notes (path, id, disk_path, title, type, excluded, tags, aliases, dirs, repos, warnings,
            frontmatter, digest, stamp, facts)
        VALUES (:path, :path, '', '', 'note', false, '{}', '{}', '{}', '{}', '{}', '{}', :digest, '', '{}')
        ON CONFLICT (path) DO UPDATE SET digest = :digest
    """)
    do(lambda db: db.execute(statement, {"path": path, "digest": digest}))


def test_output_is_stored_once_whatever_is_sent_again_and_is_capped(desk):
    desk.save()
    desk.tick(HOUR)
    run = desk.take()
    pieces = [(0, "ab"), (0, "ab"), (1, "b\0\ud800"), (0, "a"), (6, "z")]
    assert [desk.on(run, runs.append_output, *piece) for piece in pieces] == [2, 2, 4, 4, 7]
    assert desk.detail(run).output == "ab\ufffd\ufffd\n[2 characters are missing here]\nz"

    desk.on(run, runs.append_output, 7, "x" * runs.MAX_OUTPUT + "end")
    kept = desk.detail(run)
    assert (len(kept.output), kept.output_dropped, kept.output_tail) == (runs.MAX_OUTPUT, 10, "x" * 1997 + "end")


def test_a_run_fails_unless_its_output_matches(desk):
    desk.save(expect={"outputMatches": r"^Filed \d+$"})
    for output in ("Sorry, I cannot.", "Working\nFiled 3\n"):
        desk.tick(HOUR)
        run = desk.take()
        desk.on(run, runs.append_output, 0, output)
        desk.end(run)
    assert [(run.state, run.reason) for run in desk.runs()] == [
        ("failed", r"The output does not match ^Filed \d+$"),
        ("ok", None),
    ]


def test_a_note_that_must_change_has_a_while_to_reach_the_vault(desk):
    index_note("log.md", "before")
    notes = {"late": "log", "folder": "journal/", "still": "other.md", "absent": "nowhere.md"}
    index_note("other.md", "before")
    for job, note in notes.items():
        desk.save(id=job, expect={"noteChanged": note})
    desk.tick(HOUR)
    taken = [desk.take(job) for job in notes]
    index_note("journal/today.md", "new")
    for run in taken:
        desk.end(run)
    assert [desk.states(job)[0] for job in notes] == ["checking", "ok", "checking", "checking"]

    index_note("log.md", "after")
    desk.tick(MINUTE)
    desk.tick(runs.NOTE_PATIENCE_MS)
    assert [desk.runs(job)[0].reason or desk.states(job)[0] for job in notes] == [
        "ok",
        "ok",
        "The run ended well, but other.md did not change.",
        "The run ended well, but nowhere.md is not in the vault.",
    ]


def test_failing_on_is_one_need_a_day_and_counts_in_stats(desk):
    desk.save()
    seen = []
    for state in ("failed", "failed", "ok", "failed", "cancelled"):
        desk.tick(HOUR)
        run = desk.take()
        desk.now += 4000
        desk.end(run, state)
        seen.append([need.id for need in desk.needs()])
    assert seen[0] == seen[1] != seen[3] == seen[4]
    assert seen[2] == []
    (health,) = do(cron_health)
    assert (health.runs, health.ok, health.failed, health.avg_ms, health.last_status) == (4, 1, 3, 4000, "failed")

    first = do(history.past_runs, "job", 3, None)
    rest = do(history.past_runs, "job", 3, first.next)
    assert (first.runs + rest.runs, rest.next) == (desk.runs()[::-1], None)

    desk.tick(DAY)
    desk.end(desk.take(), "failed")
    assert [need.id for need in desk.needs()] not in seen
