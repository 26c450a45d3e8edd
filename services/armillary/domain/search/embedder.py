"""Turns text into vectors. The model is loaded on first use, and released when it has been idle."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

from armillary.infra.settings import PREFIX, xdg_folder

Vector = list[float]
IDLE_SECONDS = 300
LONGEST_SECONDS = {"indexer": 1800, "queries": 60}
"""For one request, which in the indexer may include a download."""
RETRY_SECONDS = 10

_QUIET = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "HF_HUB_DISABLE_TELEMETRY"), "1"),
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


class EmbeddingError(Exception):
    """Its text is the cause."""


def vector_text(vector: Vector) -> str:
    """As pgvector reads it."""
    return f"[{','.join(f'{value:.5f}' for value in vector)}]"


class Embedder:
    """Safe to share between threads. Only the indexer's may download, and it runs at the lowest priority."""

    def __init__(self, model: str, *, indexer: bool = False, idle_seconds: float | None = IDLE_SECONDS) -> None:
        self.model, self.idle_seconds = model, idle_seconds
        self._role = "indexer" if indexer else "queries"
        self._requests: queue.SimpleQueue[tuple[str, Future[list[Vector]]] | None] = queue.SimpleQueue()
        self._process: subprocess.Popen[str] | None = None
        self._lock, self._closed = threading.Lock(), False
        self._failure, self._retry_at = "", 0.0
        threading.Thread(target=self._serve, name="embedder", daemon=True).start()

    @property
    def loaded(self) -> bool:
        return self._process is not None

    def submit(self, texts: list[str], *, query: bool = False) -> Future[list[Vector]]:
        """Unit vectors, or an `EmbeddingError`. Cancel what you no longer wait for."""
        future: Future[list[Vector]] = Future()
        self._requests.put((json.dumps({"texts": texts, "query": query}), future))
        return future

    def close(self) -> None:
        """A request under way fails at once."""
        with self._lock:
            self._closed = True
        self._interrupt()
        self._requests.put(None)

    def _serve(self) -> None:
        while True:
            try:
                item = self._requests.get(timeout=self.idle_seconds if self.loaded else None)
            except queue.Empty:
                self._release()
                continue
            if item is None:
                self._release()
                return
            request, future = item
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._answer(request))
                except EmbeddingError as error:
                    future.set_exception(error)

    def _answer(self, request: str) -> list[Vector]:
        if time.monotonic() < self._retry_at:
            raise EmbeddingError(self._failure)
        watchdog = threading.Timer(LONGEST_SECONDS[self._role], self._interrupt)
        watchdog.daemon = True
        watchdog.start()
        try:
            process = self._start()
            assert process.stdin
            assert process.stdout
            print(request, file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            reply = {"error": "its process ended, or took too long"}
        finally:
            watchdog.cancel()
        if "error" in reply:
            self._release()
            self._failure, self._retry_at = reply["error"], time.monotonic() + RETRY_SECONDS
            raise EmbeddingError(self._failure)
        return list(reply["vectors"])

    def _start(self) -> subprocess.Popen[str]:
        if self._process and self._process.poll() is not None:
            self._release()
        with self._lock:
            if self._closed:
                raise EmbeddingError("the service is stopping")
            if self._process is None:
                cache = xdg_folder("XDG_CACHE_HOME", ".cache") / "models"
                module = "armillary.domain.search.model_process"
                kept = {k: v for k, v in os.environ.items() if not k.startswith(PREFIX) and "API_KEY" not in k}
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", module, self.model, str(cache), self._role],
                    env=kept | _QUIET,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    text=True,
                )
            return self._process

    def _interrupt(self) -> None:
        if process := self._process:
            process.kill()

    def _release(self) -> None:
        if process := self._process:
            # Leaving the block closes the pipes and reaps it.
            with suppress(OSError), process:
                process.kill()
            self._process = None
