"""What a call gave back. Each client words this alike in its hooks and in its transcripts."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.signals import Effect

Change = Literal["add", "update", "delete"]
_CLAUDE_EXIT = re.compile(r"Exit code (-?\d{1,9})\b")
_CODEX_EXIT = re.compile(r"^(?:Exit code: |Process exited with code )(-?\d{1,9})$", re.MULTILINE)
_CODEX_PREAMBLE = re.compile(r"(?:Exit code:|Chunk ID:|Wall time:|Script \w+\n).{0,200}?\nOutput:\n", re.DOTALL)
_CODEX_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$\n?(?:\*\*\* Move to: (.+)$\n?)?", re.MULTILINE)
_CODEX_CHANGES: dict[str, Change] = {"Add": "add", "Update": "update", "Delete": "delete"}
_GEMINI_TRAILER = re.compile(r"(?:\nExit Code: -?\d{1,9})?\nProcess Group PGID: \d{1,9}\Z")
_GEMINI_EXIT = re.compile(r"^Exit Code: (-?\d{1,9})$", re.MULTILINE)


@dataclass(frozen=True)
class Patch:
    """What a call did to one file."""

    path: str
    """As the client wrote it, so perhaps relative to the call's folder."""
    change: Change
    diff: str
    """Unified hunks, with no file header. A hunk's `@@` line may lack its numbers."""
    moved_to: str | None = None

    @property
    def added(self) -> int:
        return self.diff.count("\n+") + self.diff.startswith("+")

    @property
    def removed(self) -> int:
        return self.diff.count("\n-") + self.diff.startswith("-")


@dataclass(frozen=True)
class CallDetail:
    """None is what the records do not say."""

    input: Payload | None = None
    output: str | None = None
    exit_code: int | None = None
    cwd: str | None = None
    patches: tuple[Patch, ...] = ()

    @property
    def effect(self) -> Effect:
        if not self.patches:
            return Effect(self.exit_code)
        return Effect(self.exit_code, sum(p.added for p in self.patches), sum(p.removed for p in self.patches))


def text_of(content: Any) -> str:
    """A string, a list of content blocks, or anything else as JSON."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if isinstance(content.get("text"), str):
            return str(content["text"])
        if "image" in str(content.get("type")) or "inlineData" in content:
            return "[image]"
    return json.dumps(content, ensure_ascii=False)


def whole_file(path: str, change: Change, content: str) -> Patch:
    lines = content.splitlines()
    head, sign = (f"@@ -1,{len(lines)} +0,0 @@", "-") if change == "delete" else (f"@@ -0,0 +1,{len(lines)} @@", "+")
    return Patch(path, change, "\n".join([head, *(sign + line for line in lines)]))


def _claude_patches(response: Payload) -> tuple[Patch, ...]:
    path = fields.text(response, "filePath")
    if path and response.get("type") == "create":
        return (whole_file(path, "add", fields.text(response, "content") or ""),)
    lines = []
    for hunk in fields.mappings(response, "structuredPatch"):
        old, new = (f"{hunk.get(side + 'Start')},{hunk.get(side + 'Lines')}" for side in ("old", "new"))
        lines += [f"@@ -{old} +{new} @@", text_of(hunk.get("lines"))]
    return (Patch(path, "update", "\n".join(lines)),) if path and lines else ()


def _claude_output(response: Any) -> str:
    if not isinstance(response, dict):
        return text_of(response)
    if "stdout" in response:
        return text_of([response["stdout"], response.get("stderr")])
    if "structuredPatch" in response:
        return ""
    return text_of(fields.mapping(response, "file").get("content") or response.get("content") or response)


def claude(name: str, response: Any, error: str | None = None) -> CallDetail:
    if error is not None:
        code = _CLAUDE_EXIT.match(error)
        return CallDetail(output=error, exit_code=int(code[1]) if code else None)
    given = response if isinstance(response, dict) else {}
    # The client also passes a command that runs on, or whose other exit code it has explained away.
    unsure = given.get("interrupted") or given.get("backgroundTaskId") or given.get("returnCodeInterpretation")
    exit_code = 0 if name == "Bash" and not unsure else None
    return CallDetail(output=_claude_output(response), exit_code=exit_code, patches=_claude_patches(given))


def codex_patches(patch: str) -> tuple[Patch, ...]:
    """From the text that `apply_patch` takes."""
    parts = _CODEX_FILE.split(patch.partition("\n*** End Patch")[0])[1:]
    return tuple(
        Patch(path.strip(), _CODEX_CHANGES[verb], body.replace("*** End of File", "").rstrip("\n"), moved_to)
        for verb, path, moved_to, body in zip(*(parts[start::4] for start in range(4)), strict=True)
    )


def codex(response: Any, patch: str | None = None) -> CallDetail:
    output, exit_code = text_of(response), None
    if preamble := _CODEX_PREAMBLE.match(output):
        code = _CODEX_EXIT.search(preamble[0])
        output, exit_code = output[preamble.end() :].lstrip("\n"), int(code[1]) if code else None
    patches = codex_patches(patch) if patch and not exit_code else ()
    return CallDetail(output=output, exit_code=exit_code, patches=patches)


def gemini(name: str, content: Any, display: Any, error: str | None) -> CallDetail:
    output = error or text_of(content).removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if name == "run_shell_command":
        # The client writes the exit code after the output, so it is the last such line that counts. It omits 0.
        codes = _GEMINI_EXIT.findall(output)
        output = _GEMINI_TRAILER.sub("", output.removeprefix("Output: "))
        return CallDetail(output=output, exit_code=int(codes[-1]) if codes else None if error else 0)
    shown = display if isinstance(display, dict) else {}
    path, diff = fields.text(shown, "filePath"), fields.text(shown, "fileDiff") or ""
    if not path or "\n@@" not in diff:
        return CallDetail(output=output)
    hunks = diff[diff.index("\n@@") + 1 :].rstrip("\n")
    return CallDetail(output=output, patches=(Patch(path, "add" if shown.get("isNewFile") else "update", hunks),))
