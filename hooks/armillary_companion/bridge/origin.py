"""Which agent started the bridge, in which session and where. Facts take their provenance and project from this."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote

from armillary_companion.bridge.exchange import Message, member
from armillary_companion.errors import CompanionError
from armillary_companion.sending.privacy import Exclusions, is_excluded
from armillary_companion.sending.repos import find_repo
from armillary_companion.state import Config, State


class ExcludedError(CompanionError):
    """Nothing may be sent from here."""


class Origin:
    def __init__(self, source: str) -> None:
        self._source = source
        # An agent that another one started inherits that one's variables, so only its own are believed.
        self._from_claude = source == "claude-code"
        try:
            self._folders = [str(Path.cwd())]
        except OSError:
            self._folders = []
        if self._from_claude and (project := os.environ.get("CLAUDE_PROJECT_DIR")):
            self._folders.insert(0, project)

    def _session(self, message: Message) -> str | None:
        session = member(message, "params", "_meta", "x-codex-turn-metadata", "session_id")
        if self._from_claude:
            session = os.environ.get("CLAUDE_CODE_SESSION_ID")
        return session[:200] if isinstance(session, str) else None

    def headers(self, state: State, config: Config, message: Message) -> dict[str, str]:
        """Raises ExcludedError for a folder that this host keeps to itself, or a session that has worked in one."""
        session = self._session(message)
        if config.exclude and (
            not self._folders
            or any(is_excluded(folder, config.exclude) for folder in self._folders)
            or Exclusions(state).hides(self._source, {"session_id": session}, config.exclude)
        ):
            raise ExcludedError("This host sends nothing from this session's folder, so memory and notes are off here.")
        cwd = next(iter(self._folders), None)
        repo = find_repo(cwd) if cwd else None
        remote = repo.remote if repo else None
        # A repo with no remote is known by its root.
        said = {"Source": self._source, "Session": session, "Cwd": repo.root if repo and not remote else cwd}
        return {
            f"Armillary-{name}": quote(value, errors="replace")
            for name, value in {**said, "Remote": remote}.items()
            if value
        }
