import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, update

from armillary.domain.access.scopes import Caller, Scope
from armillary.domain.hosts.models import Host
from armillary.domain.memory.actors import Actor
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.terms import Authority
from armillary.domain.sessions.deletion import delete_session
from armillary.domain.whisper import answering, journal, uses
from armillary.domain.whisper.answering import Deadline, try_prompt, whisper
from armillary.domain.whisper.feedback import give_feedback, person_feedback
from armillary.domain.whisper.models import Consultation, FactUsage, UseRow, WhisperRow
from armillary.domain.whisper.schemas import TrialRequest, WhisperRequest, WhisperVote
from armillary.gateway.routes import whisper as routes
from armillary.infra.clock import now_ms
from armillary.infra.db import transaction
from armillary.infra.errors import NotFoundError
from tests.support.events import spooled, store
from tests.support.hooks import hook
from tests.support.waiting import until

PORT, ASKED = "The staging database listens on port 5433.", "which port has the staging database?"


def agent(session=None, project="shop", host="laptop"):
    return Actor(Authority.AGENT, host, session=session, project=project)


def ask(prompt=ASKED, session=None, project="shop", seconds=60, **more):
    with transaction() as db:
        return whisper(db, agent(session, project), WhisperRequest(prompt=prompt, **more), Deadline(seconds))


def tried(prompt=ASKED, project="shop"):
    with transaction() as db:
        return try_prompt(db, TrialRequest(prompt=prompt, project=project))


def logged(spoke=None, before=None, limit=50):
    with transaction() as db:
        return journal.read_log(db, spoke=spoke, before=before, limit=limit)


def rows(table):
    with transaction() as db:
        return db.scalar(select(func.count()).select_from(table))


def test_only_what_is_injectable_in_the_project_is_whispered(add_facts):
    for number, fields in enumerate(
        [
            {"authority": "agent", "project": "other"},
            {"authority": "agent"},
            {"authority": "pulled", "project": "shop", "promoted": True},
            {"expires_at": 1},
            *({"state": state} for state in ("challenge", "replaced", "quarantined", "archived")),
        ]
    ):
        add_facts(f"The staging database listens on port {number}.", **fields)
    assert (ask(), tried().candidates) == ("", [])
    (own,) = add_facts(PORT, authority="agent", project="shop")
    assert f"- Fact {own}, from an agent: {PORT}\n" in ask()
    assert ask(project=None) == ask("write a haiku about a database") == ask("\0\ud800") == ""


def test_notes_are_quoted_unless_they_are_private_pulled_or_out_of_scope(vault, configure, tmp_path, add_facts):
    secret = "Restart the garage door controller"
    (memory := tmp_path / "memory").mkdir()
    configure(memory_dir=memory)
    (memory / "documents").mkdir()
    (memory / "documents/manual.md").write_text(f"{secret}, says the pulled page.")
    (memory / "topic.md").write_text(f"{secret}, says a topic file.")
    vault.restart()
    vault.write(
        {
            "home/door.md": f"# Door\n## Reset\n{secret} with password=hunter2hunter2, as [[diary|my diary]] says.",
            "home/diary.md": f"---\nprivate: true\n---\n{secret}, dear diary.",
            "templates/repair.md": f"{secret} {{{{date}}}}.",
        }
    )
    assert len(vault.paths("garage")) == 5
    add_facts("The garage door controller needs a restart after a storm, see [[diary]].")
    said = ask("restart the garage door controller", "s")
    assert [line for line in said.split("\n") if line.startswith("- Note")] == ['- Note "home/door.md" › "Reset":']
    assert f"  > {secret}" in said
    assert "storm" in said
    assert "diary" not in said
    assert "hunter2" not in said
    assert ask(secret, "s") == ""

    scoped = [ask(secret, folders=folders) for folders in (["home"], ["@memory"], ["hom", "work"])]
    assert [("- Note" in each, "- Fact" in each) for each in scoped] == [(True, False), (False, True), (False, False)]
    (vault.root / "home/door.md").write_text(f"---\nprivate: true\n---\n{secret}")
    assert "- Note" not in ask(secret)


def test_nothing_is_repeated_until_it_is_corrected_or_the_context_is_emptied(add_facts):
    (fact,) = add_facts(PORT)
    with ThreadPoolExecutor(3) as pool:
        assert sum(map(bool, pool.map(lambda _: ask(session="s"), range(3)))) == 1
    assert logged().whispers[0].outcome == "repeat"
    assert PORT in ask(session="another")

    def after(*payloads, session="s"):
        began = now_ms() + 1
        store(spooled(payloads, began=began))
        until(lambda: now_ms() > began + len(payloads))
        return [bool(ask(session=session)) for _ in range(2)]

    assert after(hook("SessionStart", source="resume"), hook("PostCompact", "other")) == [False, False]
    assert after(hook("PreCompact"), hook("PostCompact")) == [True, False]
    assert after(hook("SessionStart", source="clear")) == [True, False]
    with transaction() as db:
        db.execute(update(FactRow).values(text=PORT.replace("5433", "6543"), text_hash="corrected"))
    assert "6543" in ask(session="s")
    with transaction() as db:
        uses.record_facts(db, agent("briefed"), "briefed", [db.get(FactRow, fact)])
        assert db.get(FactUsage, fact).uses == 6
    assert ask(session="briefed") == ""


def test_meaning_finds_what_words_miss_and_a_model_that_hangs_leaves_the_words(vault, use_model, add_facts):
    model = use_model()
    add_facts("car keys", PORT)
    vault.embed(model)
    assert "car keys" in ask("auto")
    assert logged().whispers[0].lexical is None
    model.submit = lambda *_, **__: Future()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(answering, "AFTER_THE_MODEL", 60)
        assert (ask("auto"), PORT in ask()) == ("", True)
    assert "still loading" in logged().whispers[0].lexical


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_a_search_that_hangs_or_fails_gives_silence_and_counts_as_nothing_given(
    add_facts, monkeypatch, anyio_backend
):
    add_facts(PORT)
    request, gather, released = (
        WhisperRequest(prompt=ASKED, session_id="s", wait_ms=10_000),
        answering.gather,
        threading.Event(),
    )
    monkeypatch.setattr(routes, "caller_of", lambda _: Caller(Scope.AGENT))
    monkeypatch.setattr(answering, "bound_statements", lambda *_: None)
    with monkeypatch.context() as patch:
        patch.setattr(answering, "gather", lambda *given: released.wait(60) and gather(*given))
        assert (await routes.whisper(request.model_copy(update={"wait_ms": 50}), None)).context == ""
        released.set()
        until(lambda: logged().whispers)
    with monkeypatch.context() as patch:
        patch.setattr(answering, "gather", lambda *_: 1 / 0)
        assert (await routes.whisper(request, None)).context == ""
    assert PORT in (await routes.whisper(request, None)).context
    assert [each.outcome for each in logged().whispers] == ["spoke", "failed", "late"]


def test_a_trial_gives_the_same_words_and_keeps_nothing(add_facts):
    add_facts(PORT, "The staging site is blue.")
    trial = tried()
    assert [rows(table) for table in (WhisperRow, UseRow, FactUsage, Consultation)] == [0, 0, 0, 0]
    assert trial.context == ask()
    best, other = trial.candidates
    assert [PORT[start:end] for start, end in best.highlights] == ["staging", "database", "port"]
    assert (best.verdict, other.verdict, other.score < other.gate) == ("given", "weak", True)


def test_a_person_can_settle_a_close_call_and_agents_cannot_silence_a_persons_fact(add_facts):
    (fact,) = add_facts(PORT)
    close = "seed the staging database with sample invoices and customers"
    (before,) = tried(close).candidates
    with transaction() as db:
        for host in range(5):
            uses.record_uses(db, agent(), "whispered", [uses.Use("fact", fact, "mark", before.words)])
            for _ in range(2):
                give_feedback(db, agent(project=None, host=f"h{host}"), fact, helpful=False)
        with pytest.raises(NotFoundError):
            give_feedback(db, agent(), "nothing\0", helpful=True)
    assert [(c.nudge, c.verdict) for p in ("shop", "other") for c in tried(close, p).candidates] == [
        (-0.04, "given"),
        (0, "given"),
    ]

    def vote(helpful):
        with transaction() as db:
            person_feedback(db, WhisperVote(kind="fact", subject=fact, words=before.words, helpful=helpful))
        (after,) = tried(close, "other").candidates
        return after.verdict, after.helpful

    assert [vote(False), vote(None), vote(False)] == [("disliked", False), ("given", None), ("disliked", False)]
    assert PORT in ask()
    with transaction() as db:
        db.execute(update(FactRow).values(text_hash="corrected"))
    assert [(each.nudge, each.helpful) for each in tried(close).candidates] == [(0, None)]


def test_the_log_is_masked_bounded_discreet_and_goes_with_its_session(add_facts, monkeypatch):
    add_facts(PORT)
    store(spooled([hook("SessionStart")]))
    for prompt in (f"{ASKED} PASSWORD=swordfish", "thanks", "/help", "<task-notification>", "bake bread"):
        ask(prompt, "s")
    (spoke,) = logged(spoke=True).whispers
    assert (spoke.prompt, spoke.session_id, spoke.project) == (f"{ASKED} PASSWORD=[redacted]", "s", "shop")
    first = logged(spoke=False, limit=3)
    assert [each.outcome for each in first.whispers] == ["unrelated", "notification", "command"]
    assert [each.outcome for each in logged(spoke=False, before=first.next).whispers] == ["acknowledgement"]

    with transaction() as db:
        delete_session(db, "s")
    assert (rows(WhisperRow), rows(UseRow)) == (0, 0)
    assert (PORT in ask(session="s"), rows(WhisperRow)) == (True, 0)

    monkeypatch.setattr(journal, "KEPT", 2)
    monkeypatch.setattr(uses, "KEPT", 2)
    ask()
    ask(metadata_only=True)
    with transaction() as db:
        db.execute(update(Host).values(report={"metadataOnly": True}))
    ask()
    assert [(each.prompt, each.candidates[0].words) for each in logged().whispers] == [(None, [])] * 2
    with transaction() as db:
        assert db.scalars(select(UseRow.words)).all() == [[], []]
