from armillary.domain.needs.kinds.challenges import CHALLENGE
from armillary.infra.db import transaction
from tests.domain.whisper.conftest import add_facts  # noqa: F401


def test_open_challenges_are_one_need_for_each_session(add_facts):  # noqa: F811
    add_facts("One.", "Two.", state="challenge", host="laptop", session="a", changed_at=2)
    add_facts("Three.", state="challenge", host="laptop", session="b")
    add_facts("Four.", state="dismissed", host="laptop", session="c")
    with transaction() as db:
        many, one = CHALLENGE.find(db, 3)
    assert (many.title, one.title) == ("An agent challenges 2 facts", "An agent challenges a fact")
    assert many.id != one.id
