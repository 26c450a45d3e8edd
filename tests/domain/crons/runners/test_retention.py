import json

from sqlalchemy import update

from armillary.domain.crons import history, retention
from armillary.domain.sessions.account import session_row_id
from armillary.domain.sessions.board import board, board_change
from armillary.domain.sessions.models import SessionRow
from armillary.domain.sessions.rebuild import mark_all_outdated, rebuild_some
from tests.support.crons import HOUR, do
from tests.support.runs import playing


def ran(laptop, job="nightly", exit_code=0):
    laptop.now += 1
    run = laptop.begin(job)
    laptop.send(laptop.journal(text="é" * 3000))
    lines = [line for line in json.loads(playing("claude/full")[0])["lines"] if "hook_" not in line]
    laptop.finish(map(json.loads, [lines[0], *lines[-2:]]), exit_code=exit_code)
    return do(history.run_detail, job, run)


def test_only_a_jobs_latest_runs_of_each_ending_keep_their_whole_output(laptop, monkeypatch):
    monkeypatch.setattr(retention, "KEPT_WHOLE", 1)
    before = [ran(laptop, "other"), ran(laptop, exit_code=1), ran(laptop), ran(laptop)]
    after = [do(history.run_detail, run.job_id, run.id) for run in before]
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, True, False, True]
    whole, cut = before[2], after[2]
    assert (cut.output, cut.output_tail) == (whole.output_tail, whole.output_tail)
    assert cut.output_dropped == len(whole.output) - retention.TAIL


def test_the_board_keeps_a_jobs_latest_runs_its_failures_and_a_session_that_was_taken_up(laptop, monkeypatch):
    monkeypatch.setattr(retention, "ON_THE_BOARD", 1)
    made = [ran(laptop, "other"), ran(laptop, exit_code=1), ran(laptop), ran(laptop), ran(laptop)]
    other, failed, taken_up, old, latest = (run.session_id for run in made)
    heard = update(SessionRow).where(SessionRow.public_id == taken_up).values(last_seen=laptop.now + HOUR)
    for _ in range(2):
        do(lambda db: db.execute(heard))
        do(retention.clear_board)
        assert {card.session_id for card in do(board).sessions} == {other, failed, taken_up, latest}
        assert do(lambda db: board_change(db, [session_row_id(db, old)])).removed == [old]
        do(mark_all_outdated)
        do(rebuild_some)
