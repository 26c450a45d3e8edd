"""Claude Code as a plain model, on the owner's own login: no tools, hooks, MCP servers or saved session."""

import asyncio
import json
import os
import signal
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import IO, Any

from armillary.ask.providers import anthropic, wire
from armillary.ask.providers.base import Connection, Ending, Provider, ProviderError, Reply
from armillary.domain.ask.prompt import Prompt
from armillary.infra.settings import PREFIX

FLAGS = (
    "--print",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    *("--tools", ""),
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    *("--settings", '{"disableAllHooks":true}'),
)
SWITCHES = {
    # Even without tools, `@path` in a note would make it read that file and send it along.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "DISABLE_AUTOUPDATER": "1",
}


def _as_one_text(prompt: Prompt) -> str:
    *history, question = prompt.messages
    earlier = json.dumps([message.model_dump() for message in history], ensure_ascii=False)
    parts = [
        prompt.notes,
        f"The conversation so far:\n{earlier}" if history else "",
        f"The question:\n{question.content}",
    ]
    return "\n\n".join(filter(None, parts))


@asynccontextmanager
async def _running(
    connection: Connection, prompt: Prompt, errors: IO[bytes]
) -> AsyncIterator[asyncio.subprocess.Process]:
    model = [f"--model={connection.model}"] if connection.model else []
    with tempfile.TemporaryDirectory(prefix="armillary-ask-") as empty, tempfile.TemporaryFile() as question:
        question.write(_as_one_text(prompt).encode())
        question.seek(0)
        try:
            process = await asyncio.create_subprocess_exec(
                *(connection.address, *FLAGS, "--system-prompt", prompt.instructions, *model),
                cwd=empty,
                env={name: value for name, value in os.environ.items() if not name.startswith(PREFIX)} | SWITCHES,
                stdin=question,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise ProviderError(
                f"Cannot run {connection.address} ({error.strerror}). Check {PREFIX}AI_COMMAND."
            ) from None
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            # Unread output would keep the pipe open. A child that left the group could too, hence the limit.
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), 2)


async def _records(process: asyncio.subprocess.Process) -> AsyncIterator[dict[str, Any]]:
    async def chunks() -> AsyncIterator[bytes]:
        while process.stdout and (chunk := await process.stdout.read(65536)):
            yield chunk

    async for line in wire.lines(chunks()):
        # A wrapper script or an update notice may print anything.
        if line.startswith(b"{") and not (record := json.loads(line)).get("parent_tool_use_id"):
            yield record


def _ending(connection: Connection, result: dict[str, Any], model: str | None) -> Ending:
    # An API error has the subtype "success", so the flag decides.
    if result.get("is_error") or result.get("subtype") != "success":
        reason = result.get("result") or "; ".join(map(str, result.get("errors") or ())) or result.get("subtype")
        raise ProviderError(f"{connection.label} failed: {reason}")
    if result.get("stop_reason") == "refusal":
        raise wire.declined(connection)
    return Ending(
        anthropic.usage_of(result.get("usage") or {}),
        truncated=result.get("stop_reason") in anthropic.CUT_SHORT,
        model=model,
        cost_usd=result.get("total_cost_usd") or None,
    )


async def stream(connection: Connection, prompt: Prompt) -> Reply:
    result, model, said = None, None, ""
    with tempfile.TemporaryFile() as errors:
        async with _running(connection, prompt, errors) as process:
            async for record in _records(process):
                if record.get("type") == "stream_event":
                    said += (text := anthropic.text_of(record["event"]))
                    yield text
                elif record.get("type") == "assistant":
                    model = record["message"].get("model")
                elif record.get("type") == "result":
                    result = record
            status = await process.wait()
        if result is None:
            errors.seek(0)
            reason = " ".join(errors.read(wire.MAX_ERROR_BYTES).decode(errors="replace").split())
            raise ProviderError(f"{connection.label} ended with status {status} and no answer. {reason}".strip())
    ending, final = _ending(connection, result, model), result.get("result") or ""
    # It starts over by itself when its own connection breaks, and what was passed on cannot be taken back.
    if final.startswith(said):
        yield final[len(said) :]
    elif final.strip() != said.strip():
        raise ProviderError(f"{connection.label} started its answer over. Ask again.")
    yield ending


CLI = Provider("Claude Code", stream)
