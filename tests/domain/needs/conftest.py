import math

import pytest

from armillary.domain.needs.kinds import services
from tests.support.approvals import joined_host


@pytest.fixture
def host(database, monkeypatch):
    """A joined host's id. No service runs in these tests, and none is missed."""
    monkeypatch.setattr(services, "SETTLED_AT", math.inf)
    return joined_host()
