"""Puts a question and follows it to its end. Redis makes that quick; Postgres alone would get there too."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import suppress

from anyio import to_thread

from armillary.domain.ask import queue
from armillary.domain.ask.queue import Progress
from armillary.domain.ask.schemas import Answer, Grounds, Message
from armillary.domain.ask.workers import live_workers
from armillary.gateway.asking.switchboard import Inbox, Switchboard
from armillary.infra.db import OUTAGES, transaction
from armillary.infra.errors import ArmillaryError, UnavailableError
from armillary.infra.settings import get_settings
from armillary.infra.web import DATABASE_AWAY

LOOK_SECONDS = 1
NO_WORKER_SECONDS = 5
"""Long enough for a worker to find a Redis that has just come back."""
OUTAGE_SECONDS = 10


class NoAnswerError(ArmillaryError):
    status = 502


class _Watch:
    """Looks in on the row, and raises once waiting longer makes no sense."""

    def __init__(self, ask_id: str) -> None:
        self._id = ask_id
        self._began = self._database_seen = self._hope_seen = time.monotonic()

    def look(self) -> Progress | None:
        try:
            with transaction() as db:
                progress = queue.look_in(db, self._id)
                deserted = progress.state == "queued" and not live_workers(db)
        except OUTAGES:
            if time.monotonic() - self._database_seen > OUTAGE_SECONDS:
                raise UnavailableError(str(DATABASE_AWAY)) from None
            return None
        self._database_seen = time.monotonic()
        if progress.state == "queued":
            self._judge_the_wait(deserted)
        elif progress.state != "running" and not progress.answer:
            raise NoAnswerError(progress.error or "The ask worker was lost before the answer was complete. Ask again.")
        return progress

    def _judge_the_wait(self, deserted: bool) -> None:
        now, limit = time.monotonic(), get_settings().ai_timeout_seconds
        # Workers show no heartbeat while Redis is away, and take the question once it is back.
        if not deserted or not queue.redis_answers():
            self._hope_seen = now
        if now - self._hope_seen > NO_WORKER_SECONDS:
            raise UnavailableError(queue.NO_WORKER)
        if now - self._began > limit:
            raise UnavailableError(f"No worker took the question within {limit:g} s. Ask again, or add ask workers.")


async def _events(ask_id: str, inbox: Inbox) -> AsyncGenerator[Grounds | str | Answer, None]:
    watch, grounds, sent = _Watch(ask_id), None, 0
    next_look = time.monotonic() + LOOK_SECONDS
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(next_look - time.monotonic()):
                await inbox.wake.wait()
        inbox.wake.clear()
        progress = None
        if inbox.row_changed or time.monotonic() >= next_look:
            inbox.row_changed, next_look = False, time.monotonic() + LOOK_SECONDS
            progress = await to_thread.run_sync(watch.look)
        if progress:
            inbox.pieces.add(0, progress.text)
            if not grounds and (grounds := progress.grounds):
                yield grounds
        if grounds:
            text, sent = inbox.pieces.text[sent:], len(inbox.pieces.text)
            yield text
        if progress and progress.answer:
            yield progress.answer
            return


async def follow(
    switchboard: Switchboard, question: str, history: list[Message], project: str | None = None
) -> AsyncGenerator[Grounds | str | Answer | None, None]:
    """Yields None once the question is accepted, then its grounds, its text in pieces, and the answer.

    A piece is empty when a second has passed without news. Closing the generator early cancels the question.
    """
    ask_id = secrets.token_hex(12)

    def submit() -> None:
        with transaction() as db:
            queue.submit(db, ask_id, question, history, awaited=True, project=project)

    def close() -> None:
        # If this fails, the worker stops anyway once nobody has looked in for a while.
        with suppress(*OUTAGES), transaction() as db:
            queue.close(db, ask_id)

    with switchboard.inbox(ask_id) as inbox:
        submitting = asyncio.create_task(to_thread.run_sync(submit))
        try:
            await asyncio.shield(submitting)
            yield None
            async for event in _events(ask_id, inbox):
                yield event
        finally:
            # A cancel must not overtake the insert.
            await asyncio.gather(submitting, return_exceptions=True)
            await asyncio.shield(to_thread.run_sync(close))
