"""Facts put straight into the index, beside a vault that is indexed by hand."""

from itertools import count

import pytest

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.wording import gist, text_hash
from armillary.infra.db import transaction
from tests.domain.search.conftest import use_model, vault  # noqa: F401


@pytest.fixture
def add_facts(database):
    """`add_facts("text", ..., project="p")` gives the ids. They are a person's, unless it says otherwise."""
    numbers = count(1)

    def add(*texts, **fields):
        rows = []
        for text in texts:
            number = next(numbers)
            plain = {"id": f"f{number}", "authority": "human", "state": "current", "promoted": False, "pinned": False}
            worded = {"text": text, "text_hash": text_hash(text), "gist": gist(text), "line": f"- {text}"}
            filed = {"line_id": f"f{number}", "topic": "work", "path": "work.md", "changed_at": 1, "revision": number}
            rows.append(FactRow(**plain | worded | filed | fields))
        with transaction() as db:
            db.add_all(rows)
        return [row.id for row in rows]

    return add
