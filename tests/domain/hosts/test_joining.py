import pytest
from sqlalchemy import select, update

from armillary.domain.access.tokens import digest
from armillary.domain.hosts import joining
from armillary.domain.hosts.models import JoinCode
from armillary.domain.hosts.protocol import JoinRequest
from armillary.domain.hosts.roster import list_hosts
from armillary.infra.db import transaction
from armillary.infra.errors import NotSignedInError


@pytest.fixture
def db(database):
    with transaction() as session:
        yield session


def join(db, name, previous=None):
    code = joining.invite(db, name, "http://server").code
    return joining.join(db, JoinRequest(code=code, previous=previous and digest(previous))).token


def ids(db):
    return {host.name: host.id for host in list_hosts(db).hosts}


def test_a_code_is_stored_hashed_and_ends_when_replaced_or_expired(db):
    old, new = (joining.invite(db, "laptop", "http://server").code for _ in range(2))
    assert list(db.scalars(select(JoinCode.digest))) == [digest(new)]
    db.execute(update(JoinCode).values(expires_at=1))
    for code in (old, new):
        with pytest.raises(NotSignedInError):
            joining.join(db, JoinRequest(code=code))


def test_a_host_keeps_its_id_by_its_name_or_by_its_old_token(db):
    join(db, "laptop")
    join(db, "desktop")
    before = ids(db)
    token = join(db, "travel", previous=join(db, "laptop"))
    assert ids(db) == {"travel": before["laptop"], "desktop": before["desktop"]}
    join(db, "desktop", previous=token)
    assert ids(db) == {"travel": before["laptop"], "desktop": before["desktop"]}
