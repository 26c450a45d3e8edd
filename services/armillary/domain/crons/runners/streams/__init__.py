"""One reader for each agent's result stream. A new one is a module here and a line in `READERS`."""

from collections.abc import Callable, Iterator

from armillary.domain.crons.runners.streams import claude, codex, gemini
from armillary.domain.crons.runners.streams.account import Account, Step
from armillary.domain.sessions.dialects.fields import Payload

READERS: dict[str, Callable[[Account, Payload], Iterator[Step]]] = {
    "claude-code": claude.read,
    "codex": codex.read,
    "gemini-cli": gemini.read,
}
"""Rows come in order. Any field may be missing, as on a host that sends only metadata, or of the wrong type."""
