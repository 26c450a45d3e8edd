"""Plays the demo's script to ingest, over the routes that companions use."""

import asyncio
import gzip
import json
from bisect import bisect_right
from contextlib import suppress
from dataclasses import asdict

import aiohttp
import structlog

from armillary.domain.assets import protocol as scans
from armillary.domain.demo import fleet
from armillary.domain.demo.actors import Cue
from armillary.domain.demo.stage import Cast
from armillary.domain.hosts import batches
from armillary.domain.hosts.protocol import Report
from armillary.infra.clock import now_ms
from armillary.infra.errors import UnavailableError
from armillary.infra.settings import get_settings

log = structlog.get_logger()
STEP_SECONDS = 0.25
_FAILURES = (aiohttp.ClientError, TimeoutError)


class _Performance:
    def __init__(self, cast: Cast, ingest: aiohttp.ClientSession) -> None:
        self._cast, self._ingest = cast, ingest
        self._cues, self._began, self._sent = fleet.script(cast.repos, cast.notes), now_ms(), 0

    @property
    def over(self) -> bool:
        return self._sent == len(self._cues)

    async def _post(self, host: str, route: str, body: bytes) -> None:
        headers = {"Authorization": f"Bearer {self._cast.tokens[host]}"}
        url = f"{get_settings().ingest_url}/api/host/{route}"
        async with self._ingest.post(url, data=body, headers=headers, raise_for_status=True) as reply:
            await reply.read()

    async def introduce_hosts(self) -> None:
        for host in fleet.HOSTS:
            agents = dict.fromkeys(fleet.sources_of(host))
            report = Report(platform="simulated", home=fleet.HOME, agents=agents, vault=[fleet.VAULT])
            await self._post(host, "report", report.model_dump_json().encode())
            scan = fleet.scan_of(host, self._cast.repos)
            await self._post(host, f"scan?version={scans.VERSION}", scan.model_dump_json().encode())

    def _line(self, number: int, cue: Cue) -> str:
        stamp = {"id": str(number), "boot": "demo", "tick": number, "wall": self._began + round(cue.second * 1000)}
        return json.dumps({**stamp, "source": cue.source, "repo": asdict(cue.repo), "payload": cue.payload})

    async def send_what_is_due(self) -> None:
        due = bisect_right(self._cues, (now_ms() - self._began) / 1000, key=lambda cue: cue.second)
        for host in fleet.HOSTS:
            if lines := [self._line(n, self._cues[n]) for n in range(self._sent, due) if self._cues[n].host == host]:
                await self._post(host, f"events?version={batches.VERSION}", gzip.compress("\n".join(lines).encode()))
        self._sent = due


class DemoPlayer:
    def __init__(self, ingest: aiohttp.ClientSession) -> None:
        self._ingest = ingest
        self._stopping = asyncio.Event()
        self._playing: asyncio.Task[None] | None = None
        self.turn = asyncio.Lock()
        """Held by whoever starts or removes the demo."""

    async def start(self, cast: Cast) -> None:
        """Returns once the fleet is on the board."""
        performance = _Performance(cast, self._ingest)
        try:
            await performance.introduce_hosts()
            await performance.send_what_is_due()
        except _FAILURES:
            raise UnavailableError("The ingest service is not answering. Start the demo again in a moment.") from None
        self._stopping.clear()
        self._playing = asyncio.create_task(self._play(performance))

    async def stop(self) -> None:
        """Lets a batch under way finish, so that its host is not removed from under it."""
        self._stopping.set()
        if self._playing:
            await self._playing

    async def _play(self, performance: _Performance) -> None:
        while not performance.over and not self._stopping.is_set():
            try:
                await performance.send_what_is_due()
            except _FAILURES as error:
                # Another gateway removed the demo, or one of its hosts was revoked. Anything else may pass.
                if isinstance(error, aiohttp.ClientResponseError) and error.status < 500:
                    return
                log.debug("the demo will send again", reason=type(error).__name__)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), STEP_SECONDS)
