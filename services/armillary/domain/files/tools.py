"""The files that one tool call names, whichever agent made it."""

import re
from typing import Any

from armillary.domain.shell.findings import Access, Findings
from armillary.domain.shell.patches import patched_files
from armillary.domain.shell.paths import UNKNOWN, absolute, is_windows, names_a_file
from armillary.domain.shell.reader import read_argv, read_script
from armillary.domain.shell.scope import Scope
from armillary_companion.masking import MASK
from armillary_companion.scrubbing import TRIMMED

SHELLS = frozenset(
    {"Bash", "shell", "shell_command", "local_shell", "exec_command", "run_shell_command", "terminal", "PowerShell"}
)
READERS = frozenset({"Read", "NotebookRead", "read_file", "read_many_files", "view_image"})
WRITERS = frozenset({"Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace", "apply_patch", "patch"})
SEARCHERS = frozenset({"Grep", "grep_search", "search_file_content", "search_files", "grep_files"})
"""These read a file when they are pointed at one."""
PYTHON = "execute_code"
COMMANDS = SHELLS | {PYTHON}
USING_FILES = COMMANDS | READERS | WRITERS | SEARCHERS

_PATH_KEYS = ("file_path", "notebook_path", "absolute_path", "path")
_CUT = f"\n{TRIMMED}\n"


def _text(fields: dict[str, Any], *keys: str) -> str:
    """A masked secret is text that is not known."""
    return next((value for key in keys if isinstance(value := fields.get(key), str)), "").replace(MASK, UNKNOWN)


def _at_home(path: str, home: str | None) -> str:
    return (home or UNKNOWN) + path[1:] if path[:2] in ("~", "~/", "~\\") else path


def _is_powershell(tool: str, script: str) -> bool:
    """On Windows only Claude Code has bash, but Codex's hooks call its shell `Bash` too."""
    return tool != "Bash" or bool(re.search(r"[\w.:]\\\w", re.sub(r"'[^']*'|\"[^\"]*\"", "", script)))


def _shell(tool: str, fields: dict[str, Any], cwd: str | None, home: str | None) -> Findings:
    if folder := _text(fields, "workdir", "dir_path", "directory"):
        cwd = absolute(_at_home(folder, home), cwd)
    argv, script = fields.get("command"), _text(fields, "command", "cmd")
    if isinstance(argv, list):
        words = [word if isinstance(word, str) and TRIMMED not in word else UNKNOWN for word in argv]
        return read_argv([word.replace(MASK, UNKNOWN) for word in words], cwd, home)
    if tool == "PowerShell" or (is_windows(cwd) and _is_powershell(tool, script)):
        return Findings(unread=1)
    # After a cut there is no telling a command from the text of a heredoc.
    start, cut, _ = script.partition(_CUT)
    findings = read_script(start.rpartition("\n")[0] if cut else start, cwd, home)
    findings.unread += bool(cut)
    return findings


def _named(tool: str, fields: dict[str, Any], scope: Scope) -> list[str]:
    if patch := _text(fields, "patch", "command", "input") if tool in ("apply_patch", "patch") else "":
        start, cut, end = patch.partition(_CUT)
        scope.findings.unread += bool(cut)
        whole = "\n".join((start.rpartition("\n")[0], end.partition("\n")[2])) if cut else patch
        return patched_files(whole) or [UNKNOWN]
    if isinstance(changes := fields.get("changes"), dict):
        moves = [_text(change, "move_path") for change in changes.values() if isinstance(change, dict)]
        return [*changes, *filter(None, moves)]
    if tool == "read_many_files" and isinstance(listed := fields.get("include") or fields.get("paths"), list):
        return [
            path if isinstance(path, str) and "*" not in path and names_a_file(path) else UNKNOWN for path in listed
        ]
    path = _text(fields, *_PATH_KEYS)
    if tool in SEARCHERS:
        return [path] if names_a_file(path) else []
    return [path or UNKNOWN]


def read_call(tool: str, tool_input: Any, cwd: str | None, home: str | None = None) -> Findings:
    """`cwd` is the folder that the call began in. Any field may be missing or of the wrong type."""
    fields = tool_input if isinstance(tool_input, dict) else {"command": tool_input}
    cwd = absolute(cwd or "", None)
    if tool in SHELLS:
        return _shell(tool, fields, cwd, home)
    if tool == PYTHON:
        return read_argv(["python", "-c", _text(fields, "code") or UNKNOWN], cwd, home)
    scope = Scope(Findings(), cwd)
    if tool in USING_FILES:
        access: Access = "write" if tool in WRITERS else "read"
        for path in _named(tool, fields, scope)[:10_000]:
            scope.use(_at_home(path, home), access)
    return scope.findings
