"""The reply to `POST /api/ask`, as lines or as one document."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

from anyio import to_thread
from pydantic import BaseModel
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from armillary.domain.ask.citations import draft_html
from armillary.domain.ask.conversations import save_exchange, saved_history
from armillary.domain.ask.history import History, shareable_history
from armillary.domain.ask.schemas import Answer, DeltaLine, DoneLine, ErrorLine, Grounds, MetaLine, Question
from armillary.domain.ask.workers import ask_status
from armillary.gateway.asking.following import follow
from armillary.gateway.asking.switchboard import Switchboard
from armillary.infra.db import OUTAGES, transaction
from armillary.infra.errors import ArmillaryError
from armillary.infra.web import DATABASE_AWAY

KEEP_ALIVE_SECONDS = 15
HTML_SECONDS = 0.08
HTML_CHARS_PER_SECOND = 50_000
"""Each delta's HTML is all of the text, so a long answer is sent in fewer deltas."""
_HEADERS = [(b"content-type", b"application/x-ndjson"), (b"x-accel-buffering", b"no")]


def _history(question: Question) -> History:
    """The worker judges it once more, since the question may wait."""
    with transaction() as db:
        said = saved_history(db, question.conversation_id) if question.history is None else question.history
        return shareable_history(db, said)


def _saved(question: Question, answer: Answer, history: History) -> Answer:
    """Saved here and not by the worker, so that a turn is kept only if its asker is still there."""
    with transaction() as db:
        saved_as = save_exchange(db, question.conversation_id, question.question, answer, history.used)
    return answer.model_copy(update={"conversation_id": saved_as})


def _html(text: str) -> str | None:
    try:
        with transaction() as db:
            return draft_html(db, text)
    except OUTAGES:
        return None


def _groundless() -> MetaLine:
    """The first line for a question that failed before any notes were chosen."""
    try:
        with transaction() as db:
            recipient = ask_status(db).recipient
    except OUTAGES:
        recipient = None
    provider, model = (recipient.provider, recipient.model) if recipient else ("none", None)
    return MetaLine(provider=provider, model=model, passages_only=False, scope="excerpts", sources=[])


class AskReply(Response):
    """It listens for the client's going all the while, which a stream alone would only notice on its next write."""

    def __init__(self, question: Question, switchboard: Switchboard) -> None:
        super().__init__()
        self._question, self._switchboard = question, switchboard

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def hang_up() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            if not answering.done():
                answering.cancel()

        answering = asyncio.create_task(self._stream(send) if self._question.stream else self._answer())
        listening = asyncio.create_task(hang_up())
        try:
            answer = await answering
        except asyncio.CancelledError:
            if listening.done():
                return
            raise
        finally:
            listening.cancel()
        if answer:
            await Response(answer.model_dump_json(), media_type="application/json")(scope, receive, send)
        else:
            await send({"type": "http.response.body"})

    async def _events(self) -> AsyncGenerator[Grounds | str | Answer | None, None]:
        history = await to_thread.run_sync(_history, self._question)
        async with aclosing(follow(self._switchboard, self._question.question, history.messages)) as events:
            async for event in events:
                if isinstance(event, Answer):
                    event = await to_thread.run_sync(_saved, self._question, event, history)
                yield event

    async def _answer(self) -> Answer | None:
        async with aclosing(self._events()) as events:
            async for event in events:
                if isinstance(event, Answer):
                    return event
        return None

    async def _lines(self) -> AsyncGenerator[BaseModel | None, None]:
        text, written_at = "", time.monotonic()
        async with aclosing(self._events()) as events:
            async for event in events:
                if isinstance(event, Answer):
                    yield DoneLine(**dict(event))
                elif isinstance(event, Grounds):
                    yield MetaLine(**dict(event))
                elif event is None:
                    yield None
                elif event or time.monotonic() - written_at > KEEP_ALIVE_SECONDS:
                    text, written_at = text + event, time.monotonic()
                    html = await to_thread.run_sync(_html, text) if event and self._question.html else None
                    yield DeltaLine(text=event, html=html)
                    if html:
                        await asyncio.sleep(max(HTML_SECONDS, len(text) / HTML_CHARS_PER_SECOND))

    async def _stream(self, send: Send) -> None:
        started = written = False

        async def write(line: BaseModel | None) -> None:
            nonlocal started, written
            if not started:
                await send({"type": "http.response.start", "status": 200, "headers": list(_HEADERS)})
            started, written = True, written or line is not None
            # Even an empty body makes the compressing middleware let the headers go.
            body = f"{line.model_dump_json()}\n".encode() if line else b""
            await send({"type": "http.response.body", "body": body, "more_body": True})

        try:
            async with aclosing(self._lines()) as lines:
                async for line in lines:
                    await write(line)
        except (ArmillaryError, *OUTAGES) as error:
            if not written:
                await write(await to_thread.run_sync(_groundless))
            await write(ErrorLine(error=str(error if isinstance(error, ArmillaryError) else DATABASE_AWAY)))
