"""One adapter for each kind of client. A new one is a module here and a line in `DIALECTS`."""

from typing import Protocol

from armillary.domain.sessions.dialects import claude, codex, gemini, generic, hermes, run
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.sessions.signals import Reading


class Dialect(Protocol):
    def session_id(self, payload: Payload) -> str | None:
        """The agent's own id for the session."""

    def read(self, payload: Payload) -> Reading:
        """Any field may be missing or of the wrong type."""

    def result(self, payload: Payload) -> CallDetail:
        """What the event that ended a call says it gave back."""


DIALECTS: dict[str, Dialect] = {
    "claude-code": claude,
    "codex": codex,
    "gemini-cli": gemini,
    "hermes": hermes,
}


def dialect_for(source: str, payload: Payload) -> Dialect:
    """Any source may use the generic shape, and any other tool may speak Claude Code's."""
    if run.MARK in payload:
        return run
    if "hook_event_name" not in payload and "event" in payload:
        return generic
    return DIALECTS.get(source, claude if "hook_event_name" in payload else generic)
