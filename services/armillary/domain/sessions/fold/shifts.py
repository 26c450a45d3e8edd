"""The moments at which a session's state changed, which is all that a replay cannot tell from its steps."""

from armillary.domain.sessions.fold.state import Fold, SessionState, Shift


def standing(state: SessionState) -> Shift:
    """As `view` has it, before silence and subagents are taken into account."""
    if state.ended_at is not None:
        return Shift("ended")
    if state.asks:
        return Shift("blocked", state.asks[0].text)
    if state.turn == "open" or state.compacting:
        return Shift("running", state.prompt)
    return Shift("failed", state.failure) if state.turn == "failed" else Shift("idle")


def note_shift(fold: Fold, before: Shift | None) -> None:
    """Of several in one millisecond, the last stands."""
    if fold.state.started_at is not None and (after := standing(fold.state)) != before:
        fold.shifts[fold.state.last_seen] = after
