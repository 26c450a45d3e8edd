"""A call in words: its title, its input and its diffs."""

import json
import re

from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail, Patch
from armillary.domain.traces.schemas import TraceDetail, TraceDiff

_PATCHED = re.compile(r"\*\*\* (?:Add|Update|Delete) File: (\S+)")
_NAMED_BY_TARGET = frozenset({"read", "edit"})


def inside(text: str, cwd: str | None) -> str:
    """A path as seen from the session's folder."""
    if cwd and text.replace("\\", "/").startswith(f"{cwd}/"):
        return text[len(cwd) + 1 :]
    return text


def step_title(tool: str, detail: str, kind: str, cwd: str | None, *, is_shell: bool) -> str:
    if detail.startswith("*** Begin Patch"):
        return ", ".join(inside(path, cwd) for path in _PATCHED.findall(detail)) or tool
    if detail and (is_shell or kind in _NAMED_BY_TARGET):
        return inside(detail, cwd)
    return f"{tool.removeprefix('collaboration')} {inside(detail, cwd)}".rstrip()


def input_text(given: Payload | None) -> str | None:
    """A command as it was written, and each other field on a line of its own. JSON would escape the text."""
    lines = []
    for key, value in sorted((given or {}).items(), key=lambda field: field[0] != "command"):
        if not isinstance(value, str):
            lines.append(f"{key}: {json.dumps(value, ensure_ascii=False, indent=2)}")
        elif key == "command":
            lines.append(value.rstrip("\n") + "\n")
        else:
            lines.append(f"{key}:\n{value}" if "\n" in value else f"{key}: {value}")
    return "\n".join(lines).rstrip("\n") or None


def _diff(patch: Patch, cwd: str | None) -> TraceDiff:
    path = " → ".join(inside(path, cwd) for path in (patch.path, patch.moved_to) if path)
    note = {"add": " (new)", "delete": " (deleted)", "update": ""}[patch.change]
    return TraceDiff(path=path + note, lines=patch.diff.split("\n") if patch.diff else [])


def step_detail(key: str, tool: str, call: CallDetail, cwd: str | None) -> TraceDetail:
    diffs = [_diff(patch, cwd) for patch in call.patches]
    return TraceDetail(key=key, tool=tool, input=input_text(call.input), output=call.output or None, diffs=diffs)
