from pathlib import Path
from random import Random

import pytest

from armillary.domain.replay import tracks, window
from armillary.domain.replay.tracks import Step
from armillary.domain.sessions.board import board
from armillary.domain.sessions.fold.state import Shift
from armillary.domain.stats.tally import tally_sessions
from armillary.infra.clock import now_ms
from armillary.infra.errors import InvalidInputError
from tests.support.events import spooled, store
from tests.support.facts import do
from tests.support.hooks import bash, hook, spawn
from tests.support.transcripts import claude_reply, claude_row, piece, ship, wipe

HOUR = 3_600_000
STORY = [
    hook("SessionStart", source="startup"),
    hook("UserPromptSubmit", prompt="Fire the pots"),
    bash("PreToolUse", "a", command="make fire"),
    bash("PermissionRequest", "a", command="make fire"),
    bash("PostToolUse", "a", command="make fire"),
    spawn("PreToolUse", "b"),
    spawn("PostToolUse", "b"),
    hook("Stop"),
    hook("UserPromptSubmit", prompt="Again"),
    hook("StopFailure", error="overloaded"),
    hook("SessionEnd"),
]


def replay(start, end):
    return do(window.replay, Path("/vault"), start, end)


def states(timed):
    return [(at, shift.state) for at, shift in timed]


def test_each_state_is_what_the_board_showed_in_whatever_order_events_came(database):
    began, shown = now_ms() - 20_000, []
    events = spooled(STORY, began=began, step=1000)
    for event in events:
        store([event])
        shown.append(do(board).sessions[0].state)
    (track,) = replay(began, began + HOUR).sessions
    assert [[each.state for each in track.changes if each.at <= event.at][-1] for event in events] == shown
    assert "make fire" in track.changes[2].says
    assert track.heard == [(began, began + 10_000)]
    assert [(each.type, each.started_at - began, each.ended_at - began) for each in track.subagents] == [
        ("qa", 5000, 6000)
    ]

    wipe()
    Random(1).shuffle(events)
    store(*([event] for event in events))
    assert replay(began, began + HOUR).sessions == [track]


def test_a_window_holds_who_was_blocked_before_it_and_says_when_it_is_cut(database, monkeypatch):
    began = now_ms() - 100 * HOUR
    store(spooled(STORY[:4], began=began))
    (waiting,) = replay(began + HOUR, began + 2 * HOUR).sessions
    assert ([each.state for each in waiting.changes], waiting.heard) == (["blocked"], [])
    assert replay(began + 13 * HOUR, began + 14 * HOUR).sessions == []

    for hours in (30, 60):
        store(spooled([hook("UserPromptSubmit", f"s{hours}", prompt="Go")], began=began + hours * HOUR))
    do(tally_sessions)
    whole = replay(began - HOUR, began + 100 * HOUR)
    assert (len(whole.sessions), whole.whole_from, sum(whole.activity)) == (3, None, 4)
    for limit in ("MAX_SESSIONS", "MAX_STEPS", "MAX_MARKS"):
        with monkeypatch.context() as patch:
            patch.setattr(window, limit, 1)
            cut = replay(began - HOUR, began + 100 * HOUR)
        assert [track.session_id for track in cut.sessions] == ["s60"]
        assert (cut.whole_from, sum(cut.activity)) == (began + 30 * HOUR + 90_000, 4)
    with pytest.raises(InvalidInputError):
        replay(5, 5)

    ship(piece("claude-code", "t.jsonl", [claude_row("user", 0, "Go", "t"), claude_reply(30, "r", 5, "t")]))
    new_year = 1_767_225_600_000
    (written,) = replay(new_year - 1, new_year + HOUR).sessions
    assert [(each.at - new_year, each.state) for each in written.changes] == [(0, "running"), (30_000, "idle")]


def test_without_hooks_only_the_last_words_end_a_turn():
    steps = [Step(*each) for each in enumerate(["prompt", "reply", "call", "reply", "prompt", "failure"])]
    assert states(tracks.changes([], steps)) == [(0, "running"), (3, "idle"), (4, "running"), (5, "failed")]


def test_a_transcript_adds_an_escape_to_the_hooks_but_not_their_small_talk():
    steps = [Step(0, "prompt", "Go", True), Step(1, "reply"), Step(2, "interrupt"), Step(3, "prompt", "Go", True)]
    shifts = [(0, Shift("running", "Go")), (4, Shift("ended"))]
    assert states(tracks.changes(shifts, [*steps, Step(5, "interrupt")])) == [
        (0, "running"),
        (2, "idle"),
        (3, "running"),
        (4, "ended"),
    ]


def test_bursts_break_only_at_a_silence_that_shows():
    assert tracks.bursts([39_999, 0, 19_999, 39_999]) == [(0, 19_999), (39_999, 39_999)]
