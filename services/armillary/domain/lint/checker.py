"""A gateway's end of the worker. Seconds of pure Python would starve the event loop even from a thread."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import structlog

from armillary.domain.lint.schemas import LintQuery
from armillary.infra.errors import UnavailableError

log = structlog.get_logger()
_COMMAND = (sys.executable, "-P", "-m", "armillary.domain.lint.worker")


class Checker:
    def __init__(self) -> None:
        # One thread gives requests their turns, and finishes an exchange whose caller has hung up.
        self._turns = ThreadPoolExecutor(1, "lint")
        self._worker: subprocess.Popen[bytes] | None = None

    async def page(self, query: LintQuery) -> bytes:
        """A `LintPage`, already encoded."""
        return await asyncio.wrap_future(self._turns.submit(self._ask, query.model_dump_json().encode() + b"\n"))

    def _ask(self, request: bytes) -> bytes:
        # One that was there already may have ended for want of work.
        if self._worker and (reply := self._exchange(self._worker, request)):
            return reply
        self._worker = worker = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=worker.wait, daemon=True).start()
        if reply := self._exchange(worker, request):
            return reply
        log.error("the vault could not be checked", code=worker.returncode)
        raise UnavailableError("The vault could not be checked. The gateway's log says why.")

    def _exchange(self, worker: subprocess.Popen[bytes], request: bytes) -> bytes | None:
        if worker.stdin and worker.stdout:
            with suppress(BrokenPipeError):
                worker.stdin.write(request)
                worker.stdin.flush()
                if (reply := worker.stdout.readline()).endswith(b"\n"):
                    return reply
        self._worker = None
        with suppress(BrokenPipeError), worker:
            worker.kill()
        return None
