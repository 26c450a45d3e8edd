"""Claude Code's transcripts: `<session>.jsonl`, and `<session>/subagents/agent-<id>.jsonl` with its `.meta.json`."""

import re
from dataclasses import replace

from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.claude import NOTIFICATION
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.sessions.signals import NO_EFFECT, Outcome
from armillary.domain.transcripts.scribe import Scribe
from armillary.domain.usage.spending import Report, Spent, Tokens, plain_model

_CHILD = re.compile(r"(?:([^/]+)/subagents/(?:.*/)?)?agent-([^/]+?)\.(?:jsonl|meta\.json)$")
_COMMAND = re.compile(r"<command-name>(.*?)</command-name>(?:.*?<command-args>(.*?)</command-args>)?", re.DOTALL)
_NOT_TYPED = ("<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<system-reminder>")
_DENIALS = ("The user doesn't want to proceed", "Permission to use ", "PreToolUse:")
_BOOKKEEPING = {"api-request", "api-request-route", "api-request-shape", "api-request-blob", "atis-latch", "mode"}
_BOOKKEEPING |= {"queue-operation", "last-prompt", "tools-used", "call-started", "declined-call", "permission-mode"}
_BOOKKEEPING |= {"file-history-snapshot", "progress", "summary"}
_USAGE = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
_TOTALS = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens")
_MAX_REPORTS = 200


def identify(name: str, first: Payload) -> tuple[str, str | None] | None:
    if child := _CHILD.search(name):
        session = child[1] or fields.identifier(first, "sessionId")
        return (session, child[2]) if session else None
    return (name.rpartition("/")[2].removesuffix(".jsonl"), None) if name.count("/") <= 1 else None


def _key(scribe: Scribe, row: Payload) -> str:
    return fields.identifier(row, "uuid") or f"{scribe.thread.agent_id}:{scribe.clock}:{scribe.thread.seq}"


def _is_copied(scribe: Scribe, row: Payload) -> bool:
    """A fork's file opens with its parent's history, under the fork's own session id."""
    thread = scribe.thread
    if thread.memo.get("own") or thread.agent_id:
        return False
    parent = fields.identifier(row, "requestSessionId") or fields.identifier(
        fields.mapping(row, "forkedFrom"), "sessionId"
    )
    if parent and parent != row.get("sessionId"):
        thread.statement.forked_from, thread.memo["copying"] = parent, True
        if row["type"] == "assistant":
            thread.statement.copied_until = scribe.corrected(fields.moment(row) or 0)
        return True
    if "turnPromptId" in row and row["turnPromptId"] != row.get("promptId"):
        thread.memo["copying"] = True
        return True
    if "turnPromptId" in row or (row["type"] == "assistant" and not row.get("isApiErrorMessage")):
        thread.memo["own"] = True
        if thread.statement.forked_from:
            thread.statement.forked_at = scribe.corrected(fields.moment(row) or 0)
        return False
    return bool(thread.memo.get("copying")) and "promptSource" not in row and "permissionMode" not in row


def tokens_of(usage: Payload) -> Tokens:
    return Tokens._make([fields.count(usage, name) for name in _USAGE])


def _usage(scribe: Scribe, row: Payload, message: Payload) -> None:
    usage, model = fields.mapping(message, "usage"), fields.label(message, "model")
    response = fields.identifier(message, "id") or fields.identifier(row, "requestId") or _key(scribe, row)
    if model != "<synthetic>":
        scribe.used(response, model and plain_model(model), tokens_of(usage), fields.identifier(row, "agentId"))


def _assistant(scribe: Scribe, row: Payload, message: Payload) -> None:
    thread, key = scribe.thread, _key(scribe, row)
    if row.get("isApiErrorMessage"):
        scribe.turn_ended("failed", key, results.text_of(message.get("content")))
        return
    if message.get("model") == "<synthetic>":
        return
    thread.model, thread.turn, thread.ended = fields.label(message, "model") or thread.model, "open", False
    for index, block in enumerate(fields.mappings(message, "content")):
        match block.get("type"):
            case "text":
                scribe.said("reply", f"{key}:{index}", fields.text(block, "text") or "")
            case "thinking":
                scribe.said("reasoning", f"{key}:{index}", fields.text(block, "thinking") or "")
            case "tool_use" if call_id := fields.identifier(block, "id"):
                tool = fields.tool(fields.label(block, "name"), call_id, block.get("input"))
                scribe.call_began(call_id, tool, fields.agent_spawn(tool.name, fields.mapping(block, "input")))
    if message.get("stop_reason") in ("end_turn", "stop_sequence", "refusal"):
        scribe.turn_ended("done")


def _outcome(row: Payload, block: Payload) -> Outcome:
    if row.get("toolCallEnded") == "stopped_during_run" or fields.mapping(row, "toolUseResult").get("interrupted"):
        return "interrupted"
    if block.get("is_error") is not True:
        return "ok"
    said = results.text_of(block.get("content"))
    if row.get("toolDenialKind") or said.startswith(_DENIALS):
        return "denied"
    if said.startswith("[Request interrupted"):
        return "interrupted"
    return "rejected" if said.startswith("<tool_use_error>") else "error"


def _result(name: str, row: Payload, block: Payload) -> CallDetail:
    if block.get("is_error") is True:
        return results.claude(name, None, results.text_of(block.get("content")))
    return results.claude(name, row.get("toolUseResult", block.get("content")))


def _call_ended(scribe: Scribe, row: Payload, block: Payload) -> None:
    key, response = fields.identifier(block, "tool_use_id") or "", fields.mapping(row, "toolUseResult")
    if call := scribe.thread.open_calls.get(key):
        runs_on = {"async_launched": True, "completed": False}.get(fields.text(response, "status") or "")
        scribe.child_named(key, fields.identifier(response, "agentId"), runs_on)
        has_effect = call.tool == "Bash" or "structuredPatch" in response
        scribe.call_ended(key, _outcome(row, block), _result(call.tool, row, block).effect if has_effect else NO_EFFECT)


def _notified(scribe: Scribe, key: str, text: str) -> None:
    spawns = scribe.thread.spawns
    for task, call_id in NOTIFICATION.findall(text):
        scribe.child_named(call_id, task)
        if any(spawned.child == task for spawned in spawns.values()):
            scribe.thread.finished[task] = scribe.at
    scribe.said("notice", key, text)


def _user(scribe: Scribe, row: Payload, message: Payload) -> None:
    ends = [block for block in fields.mappings(message, "content") if block.get("type") == "tool_result"]
    for block in ends:
        _call_ended(scribe, row, block)
    if ends or row.get("isMeta"):
        return
    thread, key, text = scribe.thread, _key(scribe, row), results.text_of(message.get("content"))
    turn = fields.identifier(row, "turnPromptId") or fields.identifier(row, "promptId")
    if row.get("isCompactSummary"):
        current, thread.turn_id = thread.turn_id, turn
        scribe.said("compaction", thread.memo.pop("compaction", key), text)
        thread.turn_id = current
    elif text.startswith("[Request interrupted by user"):
        scribe.turn_ended("interrupted", key)
    elif text.lstrip().startswith("<task-notification>"):
        scribe.turn_began(turn, "Reading a task's result")
        _notified(scribe, key, text)
    elif "turnPromptId" in row or not text.startswith(("<command-name>", *_NOT_TYPED)):
        if text.startswith("<command-") and (command := _COMMAND.search(text)):
            text = f"{command[1]} {command[2] or ''}".strip()
        scribe.abandon_calls()
        scribe.prompted(key, text, turn)


def _system(scribe: Scribe, row: Payload) -> None:
    if row.get("subtype") == "compact_boundary":
        # Its summary follows in a row of its own.
        key = scribe.thread.memo["compaction"] = _key(scribe, row)
        scribe.said("compaction", key, "", in_turn=False)
    elif row.get("subtype") == "turn_duration" and scribe.thread.turn == "open":
        scribe.turn_ended("done")


def _queued(scribe: Scribe, row: Payload, attachment: Payload) -> None:
    """What came while a turn was under way, and was handed to the model within it."""
    scribe.saw(fields.moment(row))
    key, text = _key(scribe, row), results.text_of(attachment.get("prompt"))
    if text.lstrip().startswith("<task-notification>"):
        _notified(scribe, key, text)
    elif attachment.get("commandMode") in (None, "prompt") and not (scribe.thread.agent_id or attachment.get("isMeta")):
        scribe.said("prompt", key, text, in_turn=False)


def spent_of(row: Payload) -> dict[str, Spent]:
    """The client's running totals, by model."""
    models = dict[str, Spent]()
    for name in fields.mapping(row, "modelUsage"):
        totals = fields.mapping(row["modelUsage"], name)
        model, usd = plain_model(name[:200]), totals.get("costUSD")
        tokens = Tokens._make(
            count if type(count := totals.get(key)) is int and 0 < count < 2**48 else 0 for key in _TOTALS
        )
        had = models.get(model, Spent())
        if not isinstance(usd, int | float) or not 0 <= usd < 1e6 or row.get("hasUnknownModelCost"):
            usd = None
        models[model] = Spent(had.tokens.plus(tokens), None if usd is None or had.usd is None else had.usd + usd)
    return models


def _cost(scribe: Scribe, row: Payload) -> None:
    """Written as the client exits or clears. It has no time of its own."""
    thread, models = scribe.thread, spent_of(row)
    scribe.at, thread.ended = thread.last_seen, True
    scribe.abandon_calls()
    if models and (at := thread.memo.get("latest")):
        reports = [*(report for report in thread.statement.reports if report.at != at), Report(at, models)]
        thread.statement.reports = sorted(reports, key=lambda report: report.at)[-_MAX_REPORTS:]


def read(scribe: Scribe, row: Payload) -> bool:
    thread, kind = scribe.thread, row.get("type")
    match kind:
        case "user" | "assistant" | "system":
            if _is_copied(scribe, row):
                return True
            scribe.saw(fields.moment(row), None if thread.cwd else fields.folder(row))
            thread.memo["latest"] = max(scribe.at, thread.memo.get("latest", 0))
            message = fields.mapping(row, "message")
            if kind == "assistant":
                _usage(scribe, row, message)
            if row.get("isSidechain") and thread.agent_id is None:
                return True  # Some versions repeat a subagent's rows in its parent's file.
            if kind == "system":
                _system(scribe, row)
            else:
                (_user if kind == "user" else _assistant)(scribe, row, message)
        case "attachment":
            attachment = fields.mapping(row, "attachment")
            if attachment.get("type") == "queued_command" and not _is_copied(scribe, row):
                _queued(scribe, row, attachment)
        case "cost-state":
            _cost(scribe, row)
        case "custom-title":
            thread.title, thread.memo["titled"] = fields.label(row, "customTitle"), True
        case "ai-title":
            thread.title = thread.title if thread.memo.get("titled") else fields.label(row, "aiTitle")
        case None if "agentType" in row:
            thread.agent_type, thread.spawned_by = fields.label(row, "agentType"), fields.identifier(row, "toolUseId")
        case _:
            return isinstance(kind, str) and kind in _BOOKKEEPING
    return True


def detail(key: str, rows: list[Payload]) -> CallDetail:
    found, name, given = CallDetail(), "", None
    for row in rows:
        for block in fields.mappings(fields.mapping(row, "message"), "content"):
            if fields.identifier(block, "id") == key:
                name, given = fields.label(block, "name") or "", fields.mapping(block, "input")
            elif fields.identifier(block, "tool_use_id") == key:
                found = _result(name, row, block)
                # Beyond these, a result's own fields are a worse account than the text that the model was given.
                if not fields.mapping(row, "toolUseResult").keys() & {"stdout", "file", "agentType"}:
                    found = replace(found, output=results.text_of(block.get("content")))
    return replace(found, input=given, cwd=fields.folder(rows[0]))
