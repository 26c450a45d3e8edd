"""Runs the waiting hook of an event. A new one is a module here, a line in `HOOKS`, and one in `emit.SWITCHES`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from armillary_companion.sending.privacy import Exclusions
from armillary_companion.state import State
from armillary_companion.waiting.approval import ask_for_approval
from armillary_companion.waiting.memory import ask_for_briefing, ask_for_whisper
from armillary_companion.waiting.occasion import Occasion

HOOKS = {
    "PermissionRequest": ask_for_approval,
    "UserPromptSubmit": ask_for_whisper,
    "BeforeAgent": ask_for_whisper,
    "SessionStart": ask_for_briefing,
}


def answer(folder: str, source: str, event: str, event_id: str | None, content: bytes) -> None:
    """Prints the hook's answer, if it has one. The caller turns any exception into silence."""
    state, payload = State(Path(folder)), json.loads(content)
    config = state.config()
    if Exclusions(state).hides(source, payload, config.exclude):
        return
    output = HOOKS[event](Occasion(state, config, source, event_id, payload))
    if output:
        sys.stdout.write(json.dumps({"hookSpecificOutput": {"hookEventName": event, **output}}) + "\n")
        sys.stdout.flush()
