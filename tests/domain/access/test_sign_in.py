import pytest
from sqlalchemy import func, select, update

from armillary.domain.access.models import SignInCode, Token
from armillary.domain.access.scopes import Scope
from armillary.domain.access.sign_in import create_link, forget_expired, redeem_code
from armillary.domain.access.tokens import create_token
from armillary.infra.db import transaction
from armillary.infra.errors import NotSignedInError


def test_an_expired_link_is_refused_and_forgotten(database):
    with transaction() as db:
        code = create_link(db, "https://box.example").rpartition("/")[2]
        create_token(db, "script", Scope.READ)
        db.execute(update(SignInCode).values(expires_at=func.now()))
    with transaction() as db:
        with pytest.raises(NotSignedInError, match="armillary login"):
            redeem_code(db, code)
        forget_expired(db)
        assert db.scalars(select(SignInCode)).all() == []
        assert db.scalars(select(Token.name)).all() == ["script"]


def test_secrets_are_stored_only_as_digests(database):
    with transaction() as db:
        code = create_link(db, "https://box.example").rpartition("/")[2]
        token = create_token(db, "script", Scope.READ)
        stored = str(db.execute(select(Token.__table__)).all() + db.execute(select(SignInCode.__table__)).all())
    assert ("script" in stored, code in stored, token in stored) == (True, False, False)
