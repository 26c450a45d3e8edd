"""Tool calls: opening them, pairing each with its end, and what waits for the person."""

from armillary.domain.sessions.dialects.fields import shorten
from armillary.domain.sessions.fold.state import Ask, Call, Fold
from armillary.domain.sessions.signals import Outcome, Tool

MAX_OPEN = 64
"""A client that never reports ends would otherwise grow the state without limit."""
MAX_LOOSE = 16


def describe(tool: Tool) -> str:
    return f"{tool.name} {shorten(tool.detail, 80)}".strip()


def new_call(fold: Fold, agent: int, tool: Tool) -> Call:
    fold.state.calls_made += 1
    call = Call(fold.state.calls_made, agent, tool, fold.at, seq=fold.seq, turn=fold.turn, clock=fold.clock)
    call.start_event = fold.event
    fold.calls[call.number] = call
    return call


def keep_loose(fold: Fold, call: Call) -> None:
    fold.state.loose_calls = [*fold.state.loose_calls[1 - MAX_LOOSE :], call]


def take_loose(fold: Fold, tool: Tool, *, end_came_first: bool) -> Call | None:
    for call in fold.state.loose_calls:
        if tool.call_id and call.tool.call_id == tool.call_id and call.end_came_first == end_came_first:
            fold.state.loose_calls.remove(call)
            return call
    return None


def take_presumed_denied(fold: Fold, tool: Tool) -> Call | None:
    """A call without an id that was allowed after all, and ran beside the next. An open twin is its retry."""

    def is_same(call: Call) -> bool:
        return (call.tool.call_id, call.tool.name, call.tool.fingerprint) == (None, tool.name, tool.fingerprint)

    if tool.call_id or any(map(is_same, fold.state.open_calls)):
        return None
    call = next(filter(is_same, reversed(fold.state.loose_calls)), None)
    if call:
        fold.state.loose_calls.remove(call)
    return call


def find_open(fold: Fold, tool: Tool, agent: int | None, *, newest: bool = False) -> Call | None:
    """By id. Without one, the oldest call of that name and input, else of that name. `agent` None is any."""
    calls = fold.state.open_calls[::-1] if newest else fold.state.open_calls
    if tool.call_id:
        return next((call for call in calls if call.tool.call_id == tool.call_id), None)
    named = [call for call in calls if call.tool.name == tool.name and agent in (None, call.agent)]
    return next((call for call in named if call.tool.fingerprint == tool.fingerprint), named[0] if named else None)


def close(fold: Fold, call: Call, outcome: Outcome) -> None:
    state = fold.state
    call.ended_at, call.outcome = fold.at, outcome
    fold.calls[call.number] = call
    state.open_calls = [other for other in state.open_calls if other is not call]
    state.asks = [ask for ask in state.asks if ask.call != call.number]
    state.error_count += outcome == "error"


def abandon(fold: Fold, call: Call, outcome: Outcome) -> None:
    """Closes a call whose end was not reported. One that was waiting for permission never got it."""
    was_asked = any(ask.call == call.number for ask in fold.state.asks)
    close(fold, call, "denied" if was_asked and outcome == "unknown" else outcome)
    if call.tool.call_id:
        keep_loose(fold, call)


def ask(fold: Fold, agent: int, reason: str, call: Call | None, tool: Tool | None) -> None:
    number = call.number if call else None
    if same := next((other for other in fold.state.asks if (other.agent, other.call) == (agent, number)), None):
        same.raised_at = [*same.raised_at, fold.event_at][:MAX_LOOSE]
    else:
        text = f"{reason}: {describe(tool)}" if tool else reason
        fold.state.asks.append(Ask(agent, number, text, [fold.event_at]))


def drop_asks(fold: Fold, agent: int, *, only_unbound: bool = False) -> None:
    fold.state.asks = [ask for ask in fold.state.asks if ask.agent != agent or (only_unbound and ask.call is not None)]
