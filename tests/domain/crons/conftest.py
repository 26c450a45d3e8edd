import pytest

from tests.support.crons import Desk, at


@pytest.fixture
def desk(database, monkeypatch):
    return Desk(monkeypatch, at("2026-06-01T00:00Z"))
