import shutil

from armillary.cli.local.supervisor import Child, Supervisor
from tests.support.waiting import until


def test_a_child_is_restarted_even_if_its_log_is_gone_and_no_record_can_be_written(tmp_path):
    (tmp_path / "children.json").mkdir()
    supervisor = Supervisor(tmp_path / "children.json")
    child = Child("sleeper", ["sleep", "60"], log=tmp_path / "logs" / "sleeper.log")
    try:
        supervisor.start(child)
        shutil.rmtree(tmp_path / "logs")
        child.process.kill()
        child.process.wait()
        until(lambda: supervisor.restart_the_dead() or child.running)
        assert child.log.exists()
    finally:
        (tmp_path / "children.json").rmdir()
        supervisor.stop()
