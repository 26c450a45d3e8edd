import json
import shutil
from pathlib import Path

import pytest

from armillary.domain.ask.conversations import delete_conversation, list_conversations, read_conversation
from armillary.domain.crons import jobs, listing
from armillary.domain.crons.history import past_runs, run_detail
from armillary.domain.crons.schemas import Job
from armillary.domain.icons.assignments import IconChoice, assign_icon, icons
from armillary.domain.needs.kinds import KINDS
from armillary.domain.orrerium.importing import data_folder, import_data
from armillary.domain.orrerium.reading import IN_SECONDS, ODD_DATE, TORN
from armillary.domain.orrerium.report import Report
from armillary.domain.sessions.board import board
from armillary.domain.sessions.deletion import delete_session
from armillary.domain.sessions.overview import overview
from armillary.infra.db import transaction
from armillary.infra.errors import InvalidInputError
from tests.support.approvals import joined_host
from tests.support.crons import at, do
from tests.support.stack import write_files

SAMPLE = Path(__file__).parents[2] / "fixtures/orrerium"
NOW, OLD = at("2026-12-25T05:00Z"), at("2023-01-01T00:00Z")
ALL = {"events": 54, "crons": 2, "runs": 2, "icons": 1, "conversations": 2}
JOB = {"name": "Job", "schedule": "every 2h", "prompt": "Look."}


@pytest.fixture
def data(database, tmp_path):
    return data_folder(shutil.copytree(SAMPLE, tmp_path / "install"))


def bring(folder):
    import_data(folder, report := Report(), NOW)
    return report


def event(name, session="old", ts=OLD, **fields):
    return json.dumps({"ts": ts, "event": name, "sessionId": session, **fields}, ensure_ascii=False) + "\n"


def append(path, text):
    path.write_text(path.read_text() + text)


def listed():
    return {job.id: job for job in do(listing.list_jobs).jobs}


def test_the_sample_comes_over_whole_and_needs_nobody(data):
    (data / "cron-runs/broken/1798171216563.log").write_text("The whole log, with ghp_" + "a1B2" * 9)
    report = bring(data)
    assert (report.added, report.skipped.lines(), report.changed.lines()) == (ALL, [], [])
    session = do(overview, "aaaa1111-x")
    assert (session.host, session.tool_count, session.error_count, len(session.subagents)) == ("orrerium", 15, 1, 3)
    (run,) = do(past_runs, "broken", 9, None).runs
    assert (run.status, run.exit_code, run.ms, run.session_id) == ("failed", 1, 339, "cron-broken-1798171216563")
    assert run.output_tail.startswith("The whole log")
    assert "a1B2" not in do(run_detail, "broken", run.id).output
    assert do(icons).assignments == {"orbit-tracker.qa": "owl"}
    assert [turn.content for turn in do(read_conversation, "my2gpqv7-522d0m").turns[::2]] == ["why twice?", "more"]
    with transaction() as db:
        assert [need for kind in KINDS if kind.name != "service" for need in kind.find(db, NOW)] == []


def test_a_job_stays_off_until_it_is_given_a_host(data):
    bring(data)
    job = listed()["broken"]
    assert (job.enabled, job.next_run, "Give it a host" in job.warning) == (False, None, True)
    edited = Job(**{name: getattr(job, name) for name in Job.model_fields} | {"enabled": True})
    with pytest.raises(InvalidInputError, match="Give it a host"):
        do(jobs.save_job, edited, NOW)
    with pytest.raises(InvalidInputError, match="Give it a host"):
        do(jobs.run_now, "broken", NOW)
    joined_host()
    do(jobs.save_job, edited.model_copy(update={"host": "laptop"}), NOW)
    assert listed()["broken"].next_run


def test_again_it_adds_only_what_is_new_and_undoes_nothing(data):
    bring(data)
    do(delete_session, "gem1")
    do(jobs.delete_job, "broken", NOW)
    do(jobs.save_job, Job(id="nightly-triage", **JOB), NOW)
    do(assign_icon, IconChoice(agent="orbit-tracker.qa", icon=None))
    do(delete_conversation, "my2gptgw-moozls")
    assert (bring(data).added, bring(data).known) == ({}, ALL)

    log = data / "agent-events/2026-12-25.ndjson"
    twin = next(line for line in log.read_text().splitlines(True) if "nas-cccc" in line and "PreToolUse" in line)
    append(log, twin + twin + event("Stop", "gem1", NOW, source="gemini-cli"))
    append(data / "cron-runs/nightly-triage.ndjson", json.dumps({"startedAt": NOW, "status": "ok"}))
    threads = json.loads((data / "ask-conversations.json").read_text())
    write_files(data, {"ask-conversations.json": json.dumps([each | {"turns": each["turns"] * 2} for each in threads])})
    assert bring(data).added == {"events": 2, "runs": 1, "conversations": 1}
    assert do(overview, "nas-cccc").tool_count == 3
    assert {name: job.prompt for name, job in listed().items()} == {"nightly-triage": "Look."}
    assert [each.turn_count for each in do(list_conversations, 9, None).conversations] == [8]
    assert do(icons).assignments == {}


def test_what_is_wrong_is_named_and_the_rest_comes_over(database, tmp_path):
    do(jobs.save_job, Job(id="mine", **JOB), NOW)
    lines = [event("UserPromptSubmit", prompt="A\u2028B"), '{"ts": 17', event("Stop"), event("Novel", ts=OLD // 1000)]
    lines += [event("Stop", ts=5), event("Stop", source="No Such"), event("Stop", None), "[1]\n", "\0" * 4096]
    listed_jobs = [JOB | {"id": "a/b"}, JOB | {"id": "mine", "prompt": "Other."}, JOB | {"schedule": "often"}, {}, 7]
    run = json.dumps({"startedAt": OLD, "status": "failed", "exitCode": -1, "outputTail": "\0\ud800"})
    files = {"agent-events/a.ndjson": "".join(lines), "agent-events/b.ndjson.tmp": event("Stop")}
    files |= {"crons.json": json.dumps(listed_jobs), "cron-runs/a/b.ndjson": run, "cron-runs/gone.ndjson": run}
    write_files(tmp_path, files | {"icon-assignments.json": '{"a b": "owl"}', "ask-conversations.json": '[{"id"'})
    report = bring(tmp_path)
    assert report.added == {"events": 3, "crons": 2, "runs": 2}
    assert report.skipped.places[TORN] == ["agent-events/a.ndjson:2", "agent-events/a.ndjson:7"]
    assert (report.skipped.counts[ODD_DATE], report.changed.counts[IN_SECONDS]) == (1, 1)
    assert (report.skipped.counts.total(), report.unread) == (11, 1)
    prompts = {name: job.prompt for name, job in listed().items()}
    assert prompts == {"a-b": "Look.", "mine": "Look.", "mine-orrerium": "Other."}
    assert [len(do(past_runs, job, 9, None).runs) for job in ("a-b", "gone")] == [1, 1]
    assert do(board).sessions == []


def test_a_copy_in_another_encoding_is_the_same_data(data):
    append(data / "agent-events/2026-12-25.ndjson", event("UserPromptSubmit", prompt="Déjà vu, señor"))
    texts = {path: path.read_text() for path in data.rglob("*") if path.is_file()}
    known = bring(data).added
    for encoding, ending in (("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")):
        for path, text in texts.items():
            path.write_bytes(text.replace("\n", ending).encode(encoding))
        report = bring(data)
        assert (report.added, report.known, report.skipped.lines()) == ({}, known, []), encoding
