"""One reader for each source of transcripts. A new one is a module here and a line in `READERS`."""

from typing import Protocol

from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.transcripts.readers import claude, codex, gemini, hermes
from armillary.domain.transcripts.scribe import Scribe


class Reader(Protocol):
    """Any field of a row may be missing or of the wrong type."""

    def identify(self, name: str, first: Payload) -> tuple[str, str | None] | None:
        """The agent's id for the session, and the subagent's if it is one's. None if this is no transcript."""

    def read(self, scribe: Scribe, row: Payload) -> bool:
        """Rows come in order. Returns whether it knows this kind."""

    def detail(self, key: str, rows: list[Payload]) -> CallDetail:
        """A call's input and result, from the rows at which it began and ended."""


READERS: dict[str, Reader] = {
    "claude-code": claude,
    "codex": codex,
    "gemini-cli": gemini,
    "hermes": hermes,
}
