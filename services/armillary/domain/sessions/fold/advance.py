"""Applies one event to a session."""

from dataclasses import replace
from typing import assert_never

from armillary.domain.sessions import signals as s
from armillary.domain.sessions.dialects.fields import shorten
from armillary.domain.sessions.fold import agents, calls
from armillary.domain.sessions.fold.state import MAIN, Agent, Fold, Message


def advance(fold: Fold, reading: s.Reading, at: int, event: str | None = None, wall: int | None = None) -> None:
    if reading.ambient:
        return
    state = fold.state
    # The order of events is exact and their clock is not, so time is never let run backwards.
    fold.at = state.last_seen = max(at, state.last_seen)
    fold.event_at = at
    state.started_at = state.started_at or fold.at
    fold.event, fold.turn, fold.clock = event, reading.turn, reading.clock or wall or at
    if state.cwd is None:
        state.cwd, state.repo = reading.cwd, reading.repo
    if not reading.agent_id:
        state.model = reading.model or state.model
        state.context_window = reading.context_window or state.context_window
    for signal in reading.signals:
        _apply(fold, signal, _speaker(fold, reading, signal))
        state.saw_hooks |= not isinstance(signal, s.UNHOOKED)
    state.streamed |= reading.streamed


def _speaker(fold: Fold, reading: s.Reading, signal: s.Signal) -> Agent | None:
    """The subagent that an event came from, or None for the main agent."""
    if reading.agent_id is None:
        return None
    # A compaction ends with the stop of a nameless subagent that never started.
    if isinstance(signal, s.SubagentStopped) and not reading.agent_type and not agents.by_id(fold, reading.agent_id):
        return Agent(-1, fold.at, fold.at, ended_at=fold.at)
    return agents.named(fold, reading.agent_id, reading.agent_type)


def _apply(fold: Fold, signal: s.Signal, child: Agent | None) -> None:
    state = fold.state
    speaker = child.number if child else MAIN
    match signal:
        case s.CallStarted():
            _call_started(fold, signal, child)
        case s.CallEnded():
            _call_ended(fold, signal, child)
        case s.BatchEnded():
            _batch_ended(fold, signal, speaker)
        case s.Asked():
            _asked(fold, signal, speaker)
        case s.Answered():
            calls.drop_asks(fold, speaker)
        case s.SubagentStarted():
            if child:
                child.ended_at = state.ended_at and fold.at
        case s.SubagentStopped():
            state.subagent_stops += 1
            if stopped := child or next(iter(agents.working(fold)), None):
                if child and child.number > MAIN and signal.reply:
                    # A child that outlives its parent's turn reports the next turn's id, so its own stands in.
                    fold.turn = child.id
                    _said(fold, "reply", signal.reply, child.number)
                agents.finish(fold, stopped)
        case s.TaskFinished():
            _task_finished(fold, signal)
        case s.TurnEnded() if child:
            agents.finish(fold, child, "interrupted" if signal.how == "interrupted" else "unknown")
        case _ if child:
            pass  # A subagent's own prompts and compactions say nothing about the session's turn.
        case s.Started():
            state.saw_start, state.ended_at = True, None
            if signal.fresh:
                agents.settle_all(fold)
                state.turn, state.compacting = "none", False
        case s.Prompted():
            # Esc sends no hook, so the next prompt is the first sign that the last turn was cut short.
            agents.settle(fold, MAIN, "interrupted")
            _prompted(fold, signal.text)
        case s.Woken():
            _said(fold, "notice", signal.text)
            _open_turn(fold, "Reading a task's result")
        case s.TurnEnded():
            _turn_ended(fold, signal)
            if signal.how != "done":
                _said(fold, "failure" if signal.how == "failed" else "interrupt", signal.reason or "")
            elif signal.reply:
                _said(fold, "reply", signal.reply)
        case s.TurnReported():
            if not state.saw_hooks:
                _prompted(fold, signal.prompt)
                state.saw_start, state.turn, state.turn_ended_at = True, "done", fold.at
                if signal.reply:
                    _said(fold, "reply", signal.reply)
        case s.Waiting():
            # A compaction that fails or is cancelled reports no end.
            state.compacting = False
            if state.turn == "open":
                _turn_ended(fold, s.TurnEnded("interrupted"))
        case s.Compacting():
            state.compacting = not signal.finished
            if signal.finished:
                _said(fold, "compaction", signal.summary)
        case s.Ended():
            agents.settle_all(fold)
            state.ended_at, state.compacting = state.ended_at or fold.at, False
            if state.turn == "open":
                state.turn = "interrupted"
        case s.RunBegan():
            state.is_run = True
        case s.RunEnded():
            _run_ended(fold, signal)
        case _:
            assert_never(signal)


def _open_turn(fold: Fold, activity: str) -> None:
    state = fold.state
    state.turn, state.ended_at, state.compacting, state.activity = "open", None, False, activity
    state.turn_id = fold.turn


def _said(fold: Fold, kind: s.MessageKind, text: str, agent: int = MAIN) -> None:
    fold.state.messages_made += 1
    fold.messages.append(Message(fold.state.messages_made, agent, kind, fold.at, text, fold.seq, fold.turn, fold.clock))


def _prompted(fold: Fold, text: str) -> None:
    fold.state.prompt_count += 1
    fold.state.prompt = shorten(text) or None
    _said(fold, "prompt", text)
    _open_turn(fold, fold.state.prompt or "Thinking")


def _turn_ended(fold: Fold, signal: s.TurnEnded) -> None:
    state = fold.state
    agents.settle(fold, MAIN, "interrupted" if signal.how == "interrupted" else "unknown")
    state.turn, state.failure, state.compacting, state.just_ended = signal.how, signal.reason, False, []
    state.turn_ended_at = fold.at
    if signal.still_running is not None:
        # A killed subagent sends no stop. It is just missing from the list.
        for agent in agents.working(fold):
            if agent.parent == MAIN and agent.id not in signal.still_running and (agent.id or not signal.still_running):
                agents.finish(fold, agent)


def _run_ended(fold: Fold, signal: s.RunEnded) -> None:
    state = fold.state
    state.run_ended_at = fold.event_at
    state.run_failure = shorten(signal.reason or "The run failed") if signal.how in ("failed", "lost") else None
    # A lost run may yet end well, so it leaves no failure in the trace.
    if signal.how == "failed" and state.turn != "failed":
        _apply(fold, s.TurnEnded("failed", state.run_failure), None)
    _apply(fold, s.Ended(), None)


def _call_started(fold: Fold, signal: s.CallStarted, child: Agent | None) -> None:
    state = fold.state
    if early := calls.take_loose(fold, signal.tool, end_came_first=True):
        early.tool, early.start_event = replace(signal.tool, pair=early.tool.pair), fold.event
        fold.calls[early.number] = early
        return
    if signal.unmarked:
        child = agents.guess_caller(fold)
    speaker = child.number if child else MAIN
    if not state.saw_batches:
        # Such a client reports no denial. Its next call shows that the person has answered.
        for waiting in [call for call in state.open_calls if call.agent == speaker]:
            if any(ask.call == waiting.number for ask in state.asks):
                calls.abandon(fold, waiting, "unknown")
                if waiting.tool.call_id is None:
                    calls.keep_loose(fold, waiting)
    calls.drop_asks(fold, speaker, only_unbound=True)
    if len(state.open_calls) >= calls.MAX_OPEN:
        calls.abandon(fold, min(state.open_calls, key=lambda call: (call.spawns, call.number)), "unknown")

    call = calls.new_call(fold, speaker, signal.tool)
    state.open_calls.append(call)
    state.tool_count += 1
    if child:
        child.tool_count += 1
        child.ended_at, child.last_seen, child.made_last_call = None, fold.at, signal.last_of_agent
        state.ended_at, state.activity, fold.agents_changed = None, calls.describe(signal.tool), True
    else:
        _open_turn(fold, calls.describe(signal.tool))
    if signal.spawn:
        agents.spawned(fold, call, signal.spawn)
    if signal.asks_person:
        calls.ask(fold, speaker, "Has a question for you", call, None)


def _call_ended(fold: Fold, signal: s.CallEnded, child: Agent | None) -> None:
    state, tool = fold.state, signal.tool
    speaker = child.number if child else MAIN
    call = (
        calls.take_presumed_denied(fold, tool)
        or calls.find_open(fold, tool, child.number if child else None)
        or calls.take_loose(fold, tool, end_came_first=False)
    )
    if call is None:
        if tool.call_id in state.just_ended or (tool.call_id is None and signal.outcome != "error"):
            calls.drop_asks(fold, speaker, only_unbound=True)
            return
        call = calls.new_call(fold, speaker, tool)
        if tool.call_id:
            # Its start was lost or is late. The id shows that it is a call of its own.
            call.end_came_first = True
            calls.keep_loose(fold, call)
            state.tool_count += 1
            if child:
                child.tool_count += 1
    call.effect, call.end_event = signal.effect, fold.event
    calls.close(fold, call, signal.outcome)
    calls.drop_asks(fold, call.agent, only_unbound=True)
    agents.spawn_ended(fold, call, signal.child_id, signal.child_runs_on)
    if tool.call_id:
        state.just_ended = [*state.just_ended[1 - calls.MAX_LOOSE :], tool.call_id]
    if signal.outcome == "interrupted" and call.agent == MAIN and state.turn == "open":
        _turn_ended(fold, s.TurnEnded("interrupted"))


def _batch_ended(fold: Fold, signal: s.BatchEnded, speaker: int) -> None:
    state = fold.state
    state.saw_batches = True
    for tool in signal.tools:
        if call := calls.find_open(fold, tool, speaker):
            call.end_event = fold.event
            calls.abandon(fold, call, "rejected" if tool in signal.rejected else "denied")
            agents.spawn_ended(fold, call, None, None)
        elif tool in signal.rejected and tool.call_id not in state.just_ended:
            call = calls.new_call(fold, speaker, tool)
            call.end_event = fold.event
            calls.close(fold, call, "rejected")
    over = {tool.call_id for tool in signal.tools}
    state.just_ended = [call_id for call_id in state.just_ended if call_id not in over]
    calls.drop_asks(fold, speaker)


def _asked(fold: Fold, signal: s.Asked, speaker: int) -> None:
    state = fold.state
    if state.ended_at is not None:
        return
    if signal.tool:
        call = calls.find_open(fold, signal.tool, speaker, newest=True)
        calls.ask(fold, speaker, signal.reason, call, signal.tool)
    elif not state.asks:
        # The event names no call, and with nothing else waiting it can only be about the newest.
        call = next((call for call in reversed(state.open_calls) if not call.spawns), None)
        calls.ask(fold, call.agent if call else speaker, signal.reason, call, call.tool if call else None)


def _task_finished(fold: Fold, signal: s.TaskFinished) -> None:
    holders = (a for a in fold.state.agents if a.origin and signal.call_id and a.origin.call_id == signal.call_id)
    holder = next(holders, None)
    # The task may be a background command, which is no subagent.
    if agent := agents.link(fold, holder, signal.task_id) if holder else agents.by_id(fold, signal.task_id):
        agents.finish(fold, agent)
