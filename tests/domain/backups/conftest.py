import pytest

from tests.support.facts import Memory


@pytest.fixture
def memory(database, configure, tmp_path):
    (tmp_path / "memory").mkdir()
    configure(memory_dir=tmp_path / "memory", backup_dir=tmp_path / "backups", data_dir=tmp_path / "data")
    return Memory(tmp_path / "memory")
