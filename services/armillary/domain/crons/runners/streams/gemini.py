"""`gemini --output-format stream-json`. The host joins the pieces of each message."""

from collections.abc import Iterator

from armillary.domain.crons.runners.streams import account as a
from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.signals import Outcome
from armillary.domain.usage.spending import Spent, Tokens


def _spent(totals: Payload) -> Spent:
    given, cached, output, total = (
        fields.count(totals, name) for name in ("input_tokens", "cached", "output_tokens", "total_tokens")
    )
    # Only the total holds the thoughts, which are billed as output.
    return Spent(Tokens(max(0, given - cached), cached, 0, max(output, total - given)), None)


def _returned(account: a.Account, row: Payload) -> Iterator[a.Step]:
    call_id, error = fields.identifier(row, "tool_id"), fields.mapping(row, "error")
    tool = account.tools.pop(call_id or "", None)
    outcome: Outcome = "ok" if row.get("status") == "success" else "error"
    if error.get("type") == "policy_violation":
        outcome = "denied"
        account.deny(call_id, tool)
    if call_id and tool:
        yield a.Returned(call_id, tool, outcome, fields.text(error, "message") or fields.text(row, "output") or "")


def _result(account: a.Account, row: Payload) -> Iterator[a.Step]:
    models = fields.mapping(fields.mapping(row, "stats"), "models")
    account.concluded, account.spent = True, {name: _spent(fields.mapping(models, name)) for name in models}
    if row.get("status") == "success":
        yield a.Answered(account.reply)
    else:
        account.fail("Gemini CLI failed", fields.text(fields.mapping(row, "error"), "message"))


def read(account: a.Account, row: Payload) -> Iterator[a.Step]:
    match row.get("type"):
        case "init":
            account.session = account.session or fields.identifier(row, "session_id")
            account.model = fields.label(row, "model")
        case "message" if row.get("role") == "assistant" and (text := fields.text(row, "content")):
            account.reply = text
            yield a.Said(text)
        case "tool_use" if call_id := fields.identifier(row, "tool_id"):
            a.remember(account.tools, call_id, fields.label(row, "tool_name") or "tool")
            yield a.Called(call_id, account.tools[call_id], fields.mapping(row, "parameters"))
        case "tool_result":
            yield from _returned(account, row)
        case "error":
            # Such as its limit on turns, after which the result may still say "success".
            if row.get("severity") == "error":
                account.fail("Gemini CLI failed", fields.text(row, "message"))
            if text := fields.text(row, "message"):
                yield a.Noted(text)
        case "result":
            yield from _result(account, row)
