import pytest

from armillary.domain.finding.hits import find_sessions
from armillary.domain.finding.indexing import index_sessions
from armillary.domain.sessions.deletion import delete_session
from armillary.infra.db import transaction
from tests.support.events import spooled, store
from tests.support.hooks import bash, hook
from tests.support.transcripts import ship_recording


def found(query):
    with transaction() as db:
        index_sessions(db)
        return find_sessions(db, query, 10).hits


def test_words_are_found_as_they_are_in_notes_and_nothing_typed_is_syntax(database):
    store(
        spooled([hook("UserPromptSubmit", "said", prompt="The café's getUserById is failing. 部署之前清空缓存")]),
        spooled([bash("PreToolUse", "1", "ran", command="pytest tests/session_store.py -k failing")]),
    )
    expected = {
        "cafe fails": ["said"],
        "get_user_by_id": ["said"],
        "缓存": ["said"],
        "SessionSto": ["ran"],
        "failing": ["said", "ran"],
        "cafe pytest": [],
        "'cafe' & !(x:* \\ \0": [],
        "cafe & !": ["said"],
        "the": [],
        "": [],
    }
    assert {query: [hit.session_id for hit in found(query)] for query in expected} == expected


@pytest.mark.parametrize("scenario", ["claude/full", "codex/full", "gemini/full"])
def test_a_session_known_only_from_its_transcript_is_found_at_its_step(database, scenario):
    ship_recording(scenario)
    (hit,) = found("add disco")
    assert hit.step.startswith("m")
    assert "discount" in [hit.snippet[start:end] for start, end in hit.highlights]


def test_the_index_follows_a_late_event_and_a_deletion(database):
    first, second = spooled([hook("UserPromptSubmit", prompt="herons"), hook("UserPromptSubmit", prompt="egrets")])
    store([second])
    assert [hit.snippet for hit in found("egrets")] == ["egrets"]
    store([first])
    assert [hit.snippet for query in ("herons", "egrets") for hit in found(query)] == ["herons", "egrets"]
    with transaction() as db:
        delete_session(db, "s")
    assert found("herons") == []
