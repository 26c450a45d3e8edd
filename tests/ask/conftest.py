import asyncio
import os

import pytest

from armillary.ask import call
from armillary.ask.choice import choose
from armillary.domain.ask.prompt import Source, build_prompt
from armillary.domain.ask.schemas import Message, NoteRef
from armillary.infra.settings import Settings


@pytest.fixture(autouse=True)
def _no_real_key_or_cli(monkeypatch, tmp_path):
    for name in [name for name in os.environ if "API_KEY" in name or name.startswith("CLAUDE")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(call, "BACKOFF_SECONDS", (0, 0))


class Caller:
    """Calls the provider that the settings choose, and keeps the text that came."""

    def __init__(self, **settings):
        self.connection = choose(Settings(**settings)).connection
        self.pieces = []

    @property
    def text(self):
        return "".join(self.pieces)

    def call(self, scope="vault", silence=30):
        source = Source(NoteRef(id="ports", path="ports.md", title="Ports"), "The door is on 8123.")
        history = [Message(role="user", content="Hello?"), Message(role="assistant", content="Hello.")]
        prompt = build_prompt("Which port?", history, [source], scope, 1000)
        return call.call_model(self.connection, prompt, self.pieces.append, silence)

    def ask(self, **options):
        return asyncio.run(self.call(**options))

    def cancel_when(self, condition):
        async def run():
            task = asyncio.create_task(self.call())
            while not (condition() or task.done()):  # noqa: ASYNC110 - another thread or process meets it
                await asyncio.sleep(0.01)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task

        asyncio.run(run())


@pytest.fixture
def caller():
    return Caller
