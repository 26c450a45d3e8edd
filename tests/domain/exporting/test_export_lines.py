import json
from collections import Counter
from pathlib import Path

from armillary.domain.exporting.lines import export_lines
from armillary.domain.orrerium.importing import import_data
from armillary.domain.orrerium.report import Report
from armillary.infra.db import transaction
from tests.support.crons import at
from tests.support.events import spooled, store
from tests.support.hooks import hook

PROMPT = "Två\nrader\u2028till"


def exported(*kinds):
    with transaction(snapshot=True) as db:
        return [json.loads(line) for line in b"".join(export_lines(db, kinds)).decode().splitlines()]


def test_each_thing_is_one_line_that_says_what_it_is(database):
    import_data(Path(__file__).parents[2] / "fixtures/orrerium/data", Report(), at("2026-12-26T00:00Z"))
    store(spooled([hook("UserPromptSubmit", "own", prompt=PROMPT)]))
    lines = exported("events", "sessions", "crons", "conversations")
    counts = {"export": 1, "event": 55, "session": 13, "job": 2, "run": 2, "conversation": 2}
    assert Counter(line["type"] for line in lines) == counts
    last = {line["type"]: line for line in lines}
    assert (last["event"]["sessionId"], last["event"]["payload"]["prompt"]) == ("own", PROMPT)
    assert (last["session"]["promptCount"], last["session"]["usage"]["cacheRead"]) == (1, 0)
    assert (last["run"]["jobId"], last["run"]["output"]) == ("nightly-triage", "MOCK ran: triage\n")
    assert [turn["role"] for turn in last["conversation"]["turns"]] == ["user", "assistant"]
    assert {line["type"] for line in exported("crons")} == {"export", "job", "run"}
