"""Gemini CLI's chats: `session-*.jsonl`, and `<session>/<agent>.jsonl`. A message is written again as it grows."""

from dataclasses import replace

from armillary.domain.sessions.dialects import fields, results
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.gemini import spawn_of, typed
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.sessions.signals import Outcome
from armillary.domain.transcripts.scribe import Scribe
from armillary.domain.usage.spending import Tokens

_PREAMBLE = "d04923d38bb0f6017037e74183378ef4"
"""The id of the message in which the client describes the machine. It is the same in every session."""


def identify(name: str, first: Payload) -> tuple[str, str | None] | None:
    folder, _, file = name.rpartition("chats/")[2].rpartition("/")
    if folder:
        return folder.partition("/")[0], file.removesuffix(".jsonl")
    session = fields.identifier(first, "sessionId")
    return (session, None) if session else None


def _result(call: Payload) -> tuple[CallDetail, str | None]:
    parts = (fields.mapping(part, "functionResponse") for part in fields.mappings(call, "result"))
    response = next((fields.mapping(part, "response") for part in parts if part), {})
    error = results.text_of(response.get("error")) or (None if call.get("status") == "success" else "Failed")
    return results.gemini(
        fields.label(call, "name") or "", response.get("output"), call.get("resultDisplay"), error
    ), error


def _call_key(message: str, call: Payload, index: int) -> str:
    """Subagents that run side by side give their calls the same ids."""
    return f"{message}:{fields.identifier(call, 'id') or index}"


def _call(scribe: Scribe, row: Payload, key: str, call: Payload) -> None:
    tool = fields.tool(fields.label(call, "name"), None, call.get("args"))
    scribe.saw(fields.moment(row))
    scribe.call_began(key, tool, spawn_of(tool.name, fields.mapping(call, "args")))
    scribe.child_named(key, fields.identifier(call, "agentId"))
    if call.get("status") not in ("success", "error", "cancelled"):
        return
    result, error = _result(call)
    outcome: Outcome = "error" if error or result.exit_code else "ok"
    if error and (error.startswith("Tool execution blocked") or "User denied" in error):
        outcome = "denied"
    elif call["status"] == "cancelled":
        outcome = "interrupted"
    scribe.saw(fields.moment(call) or fields.moment(row))
    scribe.call_ended(key, outcome, result.effect)
    if tool.name == "complete_task" and outcome == "ok":
        scribe.said("reply", key, fields.text(fields.mapping(call, "args"), "result") or "")
        scribe.turn_ended("done")


def _model_spoke(scribe: Scribe, row: Payload, key: str) -> None:
    thread, counts = scribe.thread, fields.mapping(row, "tokens")
    if "model" not in row and thread.memo.pop("compacted", False):
        return  # The client's own thanks for the summary.
    if thread.memo.get("message") == key:
        thread.seq = thread.memo["seq"]
    thread.memo.update(message=key, seq=thread.seq)
    thread.model = fields.label(row, "model") or thread.model
    given, cached, tools, output, thoughts = (
        fields.count(counts, name) for name in ("input", "cached", "tool", "output", "thoughts")
    )
    scribe.used(key, thread.model, Tokens(max(0, given - cached) + tools, cached, 0, output + thoughts))
    ideas = ([idea.get("subject"), idea.get("description")] for idea in fields.mappings(row, "thoughts"))
    scribe.said("reasoning", f"{key}:thoughts", "\n\n".join(map(results.text_of, ideas)))
    spoken = [part for part in fields.mappings(row, "content") if "text" in part and not part.get("thought")]
    scribe.said("reply", key, fields.text(row, "content") or results.text_of(spoken))
    calls = fields.mappings(row, "toolCalls")
    thread.turn = "open"
    if not (calls or thread.agent_id):
        scribe.turn_ended("done")
    for index, call in enumerate(calls):
        _call(scribe, row, _call_key(key, call, index), call)


def _user(scribe: Scribe, row: Payload, key: str) -> None:
    parts = fields.mappings(row, "displayContent") or fields.mappings(row, "content")
    if key == _PREAMBLE or any("functionResponse" in part for part in parts):
        return
    texts = [typed(fields.text(part, "text") or "") for part in parts] or [typed(fields.text(row, "content") or "")]
    text = "\n".join(filter(None, texts))
    if text.startswith("<state_snapshot>"):
        scribe.thread.memo["compacted"] = True
        scribe.said("compaction", key, text)
    elif not text.startswith("<session_context>"):
        scribe.abandon_calls()
        scribe.thread.memo["prompt"] = key
        scribe.prompted(key, text, None)


def read(scribe: Scribe, row: Payload) -> bool:
    thread, kind, key = scribe.thread, row.get("type"), fields.identifier(row, "id")
    if key and kind in ("user", "gemini", "info", "warning", "error"):
        scribe.saw(fields.moment(row))
        if kind == "user":
            _user(scribe, row, key)
        elif kind == "gemini":
            _model_spoke(scribe, row, key)
        elif thread.turn == "open":
            text = results.text_of(row.get("content"))
            if kind == "error":
                scribe.turn_ended("failed", key, text)
            elif text.startswith("Request cancelled"):
                scribe.turn_ended("interrupted", key)
    elif "$rewindTo" in row:
        # The client takes back a prompt that the model never answered. What was rewound still happened.
        if thread.turn == "open" and row["$rewindTo"] == thread.memo.get("prompt"):
            scribe.saw(None)
            scribe.turn_ended("failed", f"{row['$rewindTo']}:rewound")
    elif "$set" in row:
        thread.title = fields.label(fields.mapping(row, "$set"), "summary") or thread.title
    elif "projectHash" in row or "sessionId" in row:
        folders = row.get("directories")
        scribe.saw(
            fields.moment(row, "startTime"),
            fields.folder({"cwd": folders[0]}) if isinstance(folders, list) and folders else None,
        )
    else:
        return "$patch" in row
    return True


def detail(key: str, rows: list[Payload]) -> CallDetail:
    message = fields.identifier(rows[-1], "id") or ""
    for index, call in enumerate(fields.mappings(rows[-1], "toolCalls")):
        if _call_key(message, call, index) == key:
            return replace(_result(call)[0] if "result" in call else CallDetail(), input=fields.mapping(call, "args"))
    return CallDetail()
