"""What stays on the host, where an agent spells its rows in a way of its own."""

import json
import sqlite3
from contextlib import closing

import pytest

from armillary_companion.sending.privacy import Exclusions
from armillary_companion.state import Config, State
from armillary_companion.transcripts.cleaning import clean, line_of, row_of
from armillary_companion.transcripts.hermes import hermes_sessions
from armillary_companion.transcripts.privacy import is_hidden, metadata_of_row
from armillary_companion.transcripts.streams import Mark
from tests.companion.test_hermes import install

SECRET = "hunter2222hunter2222hunter"
ROWS = {
    "hermes": lambda text: {"type": "message", "role": "tool", "content": text},
    "arguments": lambda text: {"payload": {"arguments": text}},
    "output": lambda text: {"payload": {"output": text}},
    "parts": lambda text: {"payload": {"output": [{"text": text}]}},
    "script": lambda text: {"payload": {"input": f"await tools.exec_command({text})"}},
}


@pytest.mark.parametrize("kind", ROWS)
@pytest.mark.parametrize(
    "said",
    ['"auth": "%s"', 'APP_KEY="%s"', 'run --password "%s"', 'curl -u "bob:%s" x', "password:\t%s", 'mysql -p"%s"'],
)
def test_a_secret_is_masked_in_json_that_a_row_holds_as_text(kind, said):
    cleaned = clean([line_of(ROWS[kind](json.dumps({"cmd": said % SECRET})))])
    assert row_of(cleaned[0]) == ROWS[kind](json.dumps({"cmd": said % "[redacted]"}))
    assert clean(cleaned) == cleaned


def test_nested_text_without_a_secret_keeps_its_spelling():
    line = line_of(ROWS["script"](r'{cmd:"echo \"caf\u00e9\" token: \q", b:"\u00e9\n", c:"open \"'))
    assert clean([line]) == [line]


@pytest.mark.parametrize("which", ["id = 'review'", "id NOT IN ('first', 'branch', 'review', 'docs')"])
def test_a_hermes_lineage_is_hidden_whole_if_a_delegate_or_a_continuation_worked_in_an_excluded_folder(tmp_path, which):
    with closing(sqlite3.connect(install(tmp_path / "hermes"))) as db, db:
        assert db.execute(f"UPDATE sessions SET cwd = '/home/dev/private/a' WHERE {which}").rowcount
    hidden = {}
    for number, stream in enumerate(hermes_sessions(Config("", "", hermes=str(tmp_path / "hermes")))):
        (folder := tmp_path / str(number)).mkdir()
        piece = stream.read(Mark(), 1)
        hidden[stream.name] = is_hidden("hermes", piece, Exclusions(State(folder)), ["/home/dev/private"])
    assert not hidden.pop("branch")
    assert hidden == {"first": True, "first\nreview": True, "first\ndocs": True}


@pytest.mark.parametrize(
    ("role", "content", "kept"),
    [
        ("tool", '{"output": "words", "exit_code": 3, "error": null}', '{"exit_code": 3}'),
        ("tool", '{"error": "words", "exit_code": "words", "status": "words"}', '{"error": "Failed"}'),
        ("tool", '{"status": "dispatched", "goal": "words"}', '{"status": "dispatched"}'),
        ("tool", "words", ""),
        ("user", '{"exit_code": 3}', ""),
        ("user", "[Your active task list was kept] words", "[Your active task list"),
    ],
)
def test_metadata_only_keeps_how_a_hermes_call_went_and_what_was_not_typed(role, content, kept):
    assert metadata_of_row({"role": role, "content": content}, "secret") == {"role": role, "content": kept}
