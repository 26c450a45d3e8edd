import pytest

from armillary.domain.sessions.dialects import dialect_for
from armillary.domain.sessions.fold.advance import advance
from armillary.domain.sessions.fold.state import Fold, SessionState
from armillary.domain.sessions.fold.view import view

START = 1_800_000_000_000


class Played:
    """A session after some payloads, a second apart."""

    def __init__(self, payloads, source):
        self.fold, self.source, self.states = Fold(SessionState()), source, []
        for number, payload in enumerate(payloads):
            advance(self.fold, dialect_for(source, payload).read(payload), START + number * 1000)
            self.states.append(self.after(0).state)

    def after(self, seconds):
        now = self.fold.state.last_seen + seconds * 1000
        return view(self.fold.state, now, session_id="s", source=self.source, host="laptop")

    @property
    def card(self):
        return self.after(0)

    @property
    def outcomes(self):
        return [call.outcome for call in self.fold.calls.values()]


@pytest.fixture(scope="session")
def play():
    return lambda payloads, source="claude-code": Played(payloads, source)
