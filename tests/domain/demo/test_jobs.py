from sqlalchemy import func, select

from armillary.domain.crons.listing import export_jobs, list_jobs
from armillary.domain.crons.models import RunRow
from armillary.domain.demo.stage import remove_demo, set_up_demo
from armillary.infra.clock import now_ms
from tests.support.crons import HOUR, Desk, do


def test_the_demos_jobs_run_nothing_and_leave_with_it(database, monkeypatch):
    desk = Desk(monkeypatch, now_ms())
    desk.save(id="demo-audit", name="My own", enabled=False)
    do(set_up_demo)
    assert desk.states("demo-triage").count("ok") == 6
    desk.now = desk.job("demo-backups").next_run
    desk.tick()
    desk.tick(HOUR)
    assert desk.states("demo-backups")[-1] == "skipped"
    assert [job.name for job in do(export_jobs).jobs] == ["My own"]

    do(remove_demo)
    assert [job.name for job in do(list_jobs).jobs] == ["My own"]
    assert do(lambda db: db.scalar(select(func.count(RunRow.id)))) == 0
