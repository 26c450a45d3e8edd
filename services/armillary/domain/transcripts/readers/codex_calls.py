"""Codex's calls, named as its hooks name them.

Some models call tools from a script. The script is no call of its own. A call in it that ran a command or changed
a file leaves an item with its id, and any other is known only from the script's text.
"""

import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.codex import spawn_of, tool_of
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail, Patch
from armillary.domain.sessions.signals import NO_EFFECT, Outcome
from armillary.domain.transcripts.scribe import Scribe
from armillary_companion.scrubbing import scrub

_SCRIPT = "exec"
_SHELLS = ("exec_command", "shell", "shell_command", "local_shell")
_INNER = re.compile(r"\btools\.(\w{1,100})\(\s*")
_CMD = re.compile(r"""\{\s*["']?cmd["']?\s*:\s*""")
_DENIED = re.compile(r"blocked by PreToolUse hook|Rejected\(|rejected by user")
_FAILED = re.compile(r"Script failed|\w+ (?:verification )?failed\b|failed to parse")
_MAX_INNER = 64


def _json_at(text: str, start: int = 0) -> Any:
    """JSON inside a string has escapes of its own, which may spell what Postgres refuses."""
    try:
        return scrub({"value": json.JSONDecoder().raw_decode(text, start)[0]})["value"]
    except (ValueError, RecursionError):
        return None


def _command(given: Any) -> str:
    words = [str(word) for word in given] if isinstance(given, list) else [results.text_of(given)]
    return words[-1] if len(words) > 2 and words[-2] in ("-lc", "-c", "-Command") else " ".join(words)


def _as_hooked(name: str, given: Any) -> tuple[str, Payload]:
    known = given if isinstance(given, dict) else {}
    if name in _SHELLS:
        return "Bash", {"command": _command(known.get("cmd", known.get("command")))}
    return name, known if isinstance(given, dict) or given is None else {"command": given}


def _arguments(payload: Payload) -> Any:
    arguments = fields.text(payload, "arguments")
    return _json_at(arguments) if arguments else payload.get("input", payload.get("action"))


def _direct(payload: Payload) -> tuple[str, Payload]:
    name = fields.label(payload, "name") or str(payload.get("type")).removesuffix("_call")
    return _as_hooked((fields.label(payload, "namespace") or "") + name, _arguments(payload))


def _inner(script: str) -> list[tuple[str, Payload]]:
    found = []
    for call in list(_INNER.finditer(script))[:_MAX_INNER]:
        given = _json_at(script, call.end())
        if given is None and (start := _CMD.match(script, call.end())):
            given = {"cmd": _json_at(script, start.end())}
        found.append(_as_hooked(call[1], given))
    return found


def _patch(path: str, change: Payload) -> Patch:
    if (kind := change.get("type")) in ("add", "delete"):
        return results.whole_file(path, kind, fields.text(change, "content") or "")
    diff = fields.text(change, "unified_diff") or ""
    return Patch(path, "update", diff.rstrip("\n"), fields.text(change, "move_path"))


def _item(item: Payload) -> tuple[str, CallDetail] | None:
    match item.get("type"):
        case "CommandExecution":
            code, folder = item.get("exit_code"), fields.folder(item)
            return "Bash", CallDetail(
                input={"command": _command(item.get("command"))},
                output=fields.text(item, "aggregated_output") or "",
                exit_code=code if type(code) is int and abs(code) < 2**31 else None,
                cwd=folder and re.sub(r"^file://(?:/(?=\w:))?", "", unquote(folder)),
            )
        case "FileChange":
            changes = fields.mapping(item, "changes").items() if item.get("status") == "completed" else ()
            patches = tuple(_patch(path, change) for path, change in changes if isinstance(change, dict))
            return "apply_patch", CallDetail(
                output=results.text_of([item.get("stdout"), item.get("stderr")]),
                exit_code=0 if patches else None,
                patches=patches,
            )
        case "McpToolCall":
            output = results.text_of(fields.mapping(item, "result").get("content") or item.get("error"))
            name = f"mcp__{fields.label(item, 'server')}__{fields.label(item, 'tool')}"
            return name, CallDetail(fields.mapping(item, "arguments"), output)
    return None


def began(scribe: Scribe, payload: Payload) -> None:
    call_id, turn = fields.identifier(payload, "call_id"), scribe.thread.turn_id
    if call_id is None:
        return
    if payload.get("type") == "custom_tool_call" and payload.get("name") == _SCRIPT:
        tools = [tool_of(name, None, given, turn) for name, given in _inner(fields.text(payload, "input") or "")]
        calls = [{"index": index, **vars(tool)} for index, tool in enumerate(tools)]
        scripts = scribe.thread.memo.setdefault("scripts", {})
        scripts[call_id] = {"clock": scribe.clock, "address": scribe.address, "calls": calls}
        if len(scripts) > _MAX_INNER:
            del scripts[next(iter(scripts))]
    else:
        name, given = _direct(payload)
        scribe.call_began(call_id, tool_of(name, call_id, given, turn), spawn_of(name, given))


def _take_inner(scribe: Scribe, name: str, likeness: str) -> tuple[str, int, Payload] | None:
    """The call in a script that an item is the end of: one with its input, else one whose input is not spelt out."""
    scripts = scribe.thread.memo.get("scripts", {})
    waiting = [(key, each, call) for key, each in scripts.items() for call in each["calls"] if call["name"] == name]
    for key, script, call in sorted(waiting, key=lambda each: each[2]["fingerprint"] != likeness):
        if call["fingerprint"] == likeness or not script.get("over"):
            script["calls"].remove(call)
            return f"{key}#{call['index']}", script["address"], {**call, **script}
    return None


def item_completed(scribe: Scribe, payload: Payload) -> None:
    item, thread = fields.mapping(payload, "item"), scribe.thread
    if (found := _item(item)) is None or (call_id := fields.identifier(item, "id")) is None:
        return
    (name, result), key = found, call_id
    outcomes: dict[str | None, Outcome] = {"failed": "error", "declined": "denied"}
    outcome = outcomes.get(fields.text(item, "status"), "ok")
    if key not in thread.open_calls:
        if not call_id.startswith("exec-"):
            return
        turn = fields.identifier(payload, "turn_id") or thread.turn_id
        tool, clock = tool_of(name, call_id, result.input or {}, turn), payload.get("started_at_ms")
        key, script, inner = _take_inner(scribe, name, tool.fingerprint) or (key, 0, {})
        if inner.get("over") == "interrupted":
            return  # The process outlived the turn that the person stopped.
        paths = fields.shorten(", ".join(patch.path for patch in result.patches))
        tool = replace(tool, detail=tool.detail or inner.get("detail") or paths, pair=inner.get("pair", tool.pair))
        call = scribe.call_began(key, tool, clock=clock if type(clock) is int else None)
        call.turn = turn
        call.lines[:0] = [script] if script else []
    scribe.call_ended(key, outcome, result.effect)


def _outcome(output: str, exit_code: int | None) -> Outcome:
    if output.startswith("aborted"):
        return "interrupted"
    if exit_code is not None:
        return "error" if exit_code else "ok"
    failed = _FAILED.match(output)
    if (failed or output.startswith("Command blocked")) and _DENIED.search(output[:2000]):
        return "denied"
    return "error" if failed else "ok"


def _script_ended(scribe: Scribe, key: str, script: Payload, outcome: Outcome) -> None:
    script["over"] = outcome
    # A script stops at its first failure.
    script["calls"] = script["calls"] if outcome == "ok" else script["calls"][:1]
    for inner in list(script["calls"]):
        is_shell = inner["name"] == "Bash"
        if outcome == "ok" and (inner["name"] == "apply_patch" or (is_shell and not inner["detail"])):
            script["calls"].remove(inner)  # Had it run, it would have left an item.
            continue
        own, tool = f"{key}#{inner['index']}", tool_of(inner["name"], None, {}, scribe.thread.turn_id)
        tool = replace(tool, detail=inner["detail"], fingerprint=inner["fingerprint"], pair=inner["pair"])
        scribe.call_began(own, tool, clock=script["clock"]).lines[:] = [script["address"]]
        # A command with no item yet is still running.
        scribe.call_ended(own, "unknown" if is_shell and outcome == "ok" else outcome)
        if not is_shell or outcome in ("error", "denied"):
            script["calls"].remove(inner)
    if not script["calls"]:
        del scribe.thread.memo["scripts"][key]


def ended(scribe: Scribe, payload: Payload) -> None:
    key, output = fields.identifier(payload, "call_id") or "", results.text_of(payload.get("output"))
    if script := scribe.thread.memo.get("scripts", {}).get(key):
        _script_ended(scribe, key, script, _outcome(output, None))
    elif (call := scribe.thread.open_calls.get(key)) and "\nProcess running with session ID" not in output[:300]:
        result = results.codex(output)
        scribe.call_ended(key, _outcome(output, result.exit_code), result.effect if not call.spawns else NO_EFFECT)


def detail(key: str, rows: list[Payload]) -> CallDetail:
    name, given, cwd, found = "", None, None, CallDetail()
    for payload in (fields.mapping(row, "payload") for row in rows):
        if item := _item(fields.mapping(payload, "item")):
            found = item[1]
        elif "output" in payload:
            is_patch = name == "apply_patch" and _outcome(results.text_of(payload["output"]), None) == "ok"
            found = results.codex(payload["output"], fields.text(given or {}, "command") if is_patch else None)
        elif "#" in key:
            name, given = _inner(fields.text(payload, "input") or "")[int(key.rpartition("#")[2])]
        else:
            (name, given), arguments = _direct(payload), _arguments(payload)
            cwd = fields.text(arguments, "workdir") if isinstance(arguments, dict) else None
    return replace(found, input=found.input or given, cwd=found.cwd or cwd)
