"""`codex exec --json`. It names no model, and its totals leave out subagents."""

import json
from collections.abc import Iterator
from contextlib import suppress

from armillary.domain.crons.runners.streams import account as a
from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.signals import Outcome
from armillary.domain.transcripts.readers.codex import tokens_of
from armillary.domain.usage.spending import Spent

_OUTCOMES: dict[str | None, Outcome] = {"failed": "error", "declined": "denied"}


def _message(error: Payload) -> str | None:
    """The API's own error comes as JSON within the text."""
    text = fields.text(error, "message")
    with suppress(ValueError, RecursionError, KeyError, TypeError):
        return fields.text({"message": json.loads(text or "")["error"]["message"]}, "message") or text
    return text


def _call(item: Payload) -> tuple[str, Payload] | None:
    """The tool and its input, as Codex's hooks would give them."""
    match item.get("type"):
        case "command_execution":
            return "Bash", {"command": fields.text(item, "command") or ""}
        case "file_change":
            changes = [(fields.text(c, "kind"), fields.text(c, "path")) for c in fields.mappings(item, "changes")]
            heads = (f"*** {(kind or 'update').title()} File: {path}" for kind, path in changes if path)
            return "apply_patch", {"command": "\n".join(heads)}
        case "web_search":
            return "web_search", {"query": fields.text(item, "query") or ""}
        case "mcp_tool_call" | "collab_tool_call":
            return fields.label(item, "tool") or "tool", fields.mapping(item, "arguments")
    return None


def _item(account: a.Account, item: Payload, *, over: bool) -> Iterator[a.Step]:
    call, call_id = _call(item), fields.identifier(item, "id")
    if call and call_id:
        if call_id not in account.tools:
            a.remember(account.tools, call_id, call[0])
            yield a.Called(call_id, *call)
        if over:
            outcome, code = _OUTCOMES.get(fields.text(item, "status"), "ok"), item.get("exit_code")
            if outcome == "denied":
                account.deny(call_id, call[0])
            output = results.text_of(item.get("aggregated_output") or fields.mapping(item, "result").get("content"))
            output = output or _message(fields.mapping(item, "error")) or ""
            code = code if type(code) is int and abs(code) < 2**31 else None
            yield a.Returned(call_id, account.tools.pop(call_id), outcome, output, exit_code=code)
    elif over and item.get("type") == "agent_message" and (text := fields.text(item, "text")):
        account.reply = text
        yield a.Said(text)
    elif over and item.get("type") == "error" and (text := _message(item)):
        yield a.Noted(text)


def read(account: a.Account, row: Payload) -> Iterator[a.Step]:
    match kind := row.get("type"):
        case "thread.started":
            account.session = account.session or fields.identifier(row, "thread_id")
        case "turn.started":
            account.concluded = False
        case "item.started" | "item.completed":
            yield from _item(account, fields.mapping(row, "item"), over=kind == "item.completed")
        # It may only be a retry. If it is fatal, `turn.failed` follows.
        case "error" if text := _message(row):
            account.complaint = fields.shorten(text, a.MAX_REASON)
            yield a.Noted(text)
        case "turn.failed":
            account.concluded = True
            account.fail("Codex failed", _message(fields.mapping(row, "error")))
        case "turn.completed":
            account.concluded = True
            account.spent = {account.model or "unknown": Spent(tokens_of(fields.mapping(row, "usage")), None)}
            yield a.Answered(account.reply)
