"""`claude -p --output-format stream-json --verbose`."""

from collections.abc import Iterator

from armillary.domain.crons.runners.streams import account as a
from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.signals import Outcome
from armillary.domain.transcripts.readers.claude import spent_of, tokens_of
from armillary.domain.usage.spending import Spent, plain_model

_LIMITS = {"error_max_turns": "It ran out of turns", "error_max_budget_usd": "It reached the host's spending cap"}


def _count(account: a.Account, message: Payload, model: str) -> None:
    """For a run that is cut short before its totals. Each line has only the start of its response's output."""
    response = fields.identifier(message, "id")
    if response and response not in account.responses:
        a.remember(account.responses, response, model)
        tokens = account.spent.get(model, Spent()).tokens.plus(tokens_of(fields.mapping(message, "usage")))
        account.spent[model] = Spent(tokens, None)


def _assistant(account: a.Account, row: Payload, child: str | None) -> Iterator[a.Step]:
    message = fields.mapping(row, "message")
    if (model := fields.label(message, "model")) and model != "<synthetic>":
        _count(account, message, plain_model(model))
    if not child:
        account.concluded = False
    for block in fields.mappings(message, "content"):
        if block.get("type") == "text" and not child and (text := fields.text(block, "text")):
            account.reply = text
            yield a.Said(text)
        elif block.get("type") == "tool_use" and (call_id := fields.identifier(block, "id")):
            a.remember(account.tools, call_id, fields.label(block, "name") or "tool")
            yield a.Called(call_id, account.tools[call_id], fields.mapping(block, "input"), child)


def _returned(account: a.Account, row: Payload, child: str | None) -> Iterator[a.Step]:
    decisions = {
        fields.identifier(meta, "id"): fields.mapping(meta, "permission_decision").get("decision")
        for meta in fields.mappings(row, "tool_result_meta")
    }
    for block in fields.mappings(fields.mapping(row, "message"), "content"):
        call_id = fields.identifier(block, "tool_use_id")
        if call_id and (tool := account.tools.pop(call_id, None)):
            output = results.text_of(block.get("content"))
            outcome: Outcome = "ok"
            code = None
            if block.get("is_error") is True:
                outcome = "rejected" if output.startswith("<tool_use_error>") else "error"
                outcome = "denied" if decisions.get(call_id) == "reject" else outcome
                code = results.claude(tool, None, output).exit_code
            yield a.Returned(call_id, tool, outcome, output, child, code, account.children.get(call_id))


def _system(account: a.Account, row: Payload) -> Iterator[a.Step]:
    task, call_id = fields.identifier(row, "task_id"), fields.identifier(row, "tool_use_id")
    match row.get("subtype"):
        case "init":
            account.model = fields.label(row, "model")
        case "task_started" if task and call_id and row.get("task_type") == "local_agent":
            a.remember(account.children, call_id, task)
            yield a.ChildStarted(task, fields.label(row, "subagent_type"))
        case "task_notification" if task and task in account.children.values():
            yield a.ChildStopped(task, fields.text(row, "summary"))
        case "model_fallback" if text := fields.text(row, "content"):
            yield a.Noted(text)


def _result(account: a.Account, row: Payload) -> Iterator[a.Step]:
    """Background agents give several. Their totals are cumulative, so the last stands."""
    account.concluded, account.spent = True, spent_of(row) or account.spent
    for denial in fields.mappings(row, "permission_denials"):
        account.deny(fields.identifier(denial, "tool_use_id"), fields.label(denial, "tool_name"))
    subtype, said = fields.text(row, "subtype") or "", fields.text(row, "result")
    if subtype in _LIMITS:
        account.fail(_LIMITS[subtype])
    # An API error has the subtype "success", so the flag decides.
    elif row.get("is_error") is True or subtype != "success":
        what = "The model's API failed" if row.get("terminal_reason") == "api_error" else "Claude Code failed"
        account.fail(what, said or results.text_of(row.get("errors")))
    elif row.get("stop_reason") == "refusal":
        account.fail("The model declined", said)
    else:
        # A slash command may answer without the model.
        if said and account.reply is None:
            yield a.Said(said)
        yield a.Answered(said or account.reply)


def read(account: a.Account, row: Payload) -> Iterator[a.Step]:
    account.session = account.session or fields.identifier(row, "session_id")
    parent = fields.identifier(row, "parent_tool_use_id")
    child = parent and (fields.identifier(row, "agent_id") or account.children.get(parent, parent))
    match row.get("type"):
        case "assistant":
            yield from _assistant(account, row, child)
        case "user":
            yield from _returned(account, row, child)
        case "system":
            yield from _system(account, row)
        case "result":
            yield from _result(account, row)
