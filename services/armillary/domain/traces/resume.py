"""The command that resumes a session on its host. People paste it, so nothing a host sent may become code."""

import re
import shlex

from armillary.domain.shell.paths import is_windows
from armillary.domain.traces.schemas import Resume

_COMMANDS = {
    "claude-code": "claude --resume",
    "codex": "codex resume",
    "gemini-cli": "gemini --resume",
    "hermes": "hermes --resume",
}
_PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
# PowerShell ends a string at a typographic quote too.
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")


def resume_command(source: str, agent_session_id: str, cwd: str | None) -> Resume | None:
    """None for an unknown client, or an id that could pass for an option. A folder unfit to quote is left out."""
    if source not in _COMMANDS or not _PLAIN_ID.fullmatch(agent_session_id):
        return None
    command = f"{_COMMANDS[source]} {agent_session_id}"
    if cwd and is_windows(cwd):
        folder = _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", cwd)
        moved = f"Set-Location -LiteralPath '{folder}'; if ($?) {{ {command} }}"
        return Resume(shell="powershell", command=moved if cwd.isprintable() else command)
    # fish reads a backslash inside single quotes, and other shells do not.
    if cwd and cwd.startswith("/") and cwd.isprintable() and "\\" not in cwd:
        command = f"cd {shlex.quote(cwd)} && {command}"
    return Resume(shell="sh", command=command)
