from collections import defaultdict

from armillary.domain.demo import fleet
from armillary.domain.sessions.dialects import dialect_for
from armillary.domain.sessions.fold.advance import advance
from armillary.domain.sessions.fold.state import Fold, SessionState
from armillary.domain.sessions.fold.view import view
from armillary.domain.sessions.signals import Repo

CUES = fleet.script([Repo(f"/home/demo/{name}") for name in fleet.PROJECTS])


def cards():
    """Each event's time, and its session's card just after it."""
    folds = defaultdict(lambda: Fold(SessionState()))
    for cue in CUES:
        session, at = cue.payload["session_id"], 10**12 + round(cue.second * 1000)
        advance(folds[session], dialect_for(cue.source, cue.payload).read(cue.payload), at)
        yield cue.second, view(folds[session].state, at, session_id=session, source=cue.source, host=cue.host)


def test_the_first_minute_shows_every_live_state_and_a_nested_subagent():
    first_minute = [card for second, card in cards() if 0 <= second <= 60]
    assert {card.state for card in first_minute} == {"running", "blocked", "idle", "failed"}
    assert {card.host for card in first_minute} == set(fleet.HOSTS)
    assert any(agent.parent_id for card in first_minute for agent in card.subagents)


def test_every_session_ends_with_its_subagents_named_and_done():
    last = {card.session_id: card for _, card in cards()}
    assert {card.state for card in last.values()} == {"ended"}
    assert all(agent.description and agent.tool_count for card in last.values() for agent in card.subagents)
