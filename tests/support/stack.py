"""A real `armillary up` in a scratch folder, for tests and benchmarks."""

import json
import os
import queue
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg

from armillary.cli.local.data_folder import DataFolder
from armillary.cli.local.servers import free_ports
from armillary.infra.settings import xdg_folder
from tests.support.waiting import until

ARMILLARY = [sys.executable, "-m", "armillary"]
CACHE_HOME = xdg_folder("XDG_CACHE_HOME", ".cache").parent
_PASSED_ON = re.compile(r"PATH|LANG|TMPDIR|SSL_CERT_\w+|REQUESTS_CA_BUNDLE|HF_HUB_\w+|\w+_proxy", re.IGNORECASE)


def scratch_env(home):
    """An environment with no API keys and no real home, sharing only the download cache."""
    home.mkdir(parents=True, exist_ok=True)
    env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    return env | {"HOME": str(home), "XDG_CACHE_HOME": str(CACHE_HOME)}


def write_files(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


class Stream:
    """The events of one open SSE response."""

    def __init__(self, response):
        self._events = queue.Queue()
        self.closed = threading.Event()
        threading.Thread(target=self._read, args=(response,), daemon=True).start()

    def _read(self, response):
        name = None
        with suppress(httpx.HTTPError, httpx.StreamError):
            for line in response.iter_lines():
                if line.startswith("event: "):
                    name = line.removeprefix("event: ")
                elif line.startswith("data: "):
                    self._events.put((name, json.loads(line.removeprefix("data: "))))
        self.closed.set()

    def wait(self, name, matches=lambda data: True, seconds=20):
        """The data of the next `name` event that matches. Earlier events are discarded."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                event, data = self._events.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                raise AssertionError(f"no matching {name} event within {seconds} s") from None
            if event == name and matches(data):
                return data


class Stack:
    """Keyword arguments become ARMILLARY_* variables. `http` is a client that holds the owner's token."""

    def __init__(self, root, **settings):
        self.root = Path(root)
        self.vault, self.data, self.log = self.root / "vault", self.root / "data", self.root / "up.log"
        self.memory = Path(settings.get("memory_dir", self.data / "memory"))
        self.vault.mkdir(parents=True, exist_ok=True)
        (self.port,) = free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = secrets.token_hex(16)
        settings = {"token": self.token, "ai_provider": "none", "embedding_model": "none", **settings}
        self.env = scratch_env(self.root / "home") | {f"ARMILLARY_{k.upper()}": str(v) for k, v in settings.items()}
        self.http = self.client(self.token)
        self.process = None

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """Returns once every service is healthy and the index is idle."""
        self.launch()
        self.wait_until_idle()

    def wait_until_idle(self):
        until(lambda: self.get("/api/status")["index"]["state"] == "idle", 300)

    def launch(self):
        """Returns once every service is healthy."""
        self.spawn()
        until(self.healthy, 150)

    def spawn(self):
        command = [*ARMILLARY, "up", "--vault", self.vault, "--data-dir", self.data, "--port", str(self.port)]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def healthy(self):
        assert self.process.poll() is None, f"armillary up exited:\n{self.log.read_text()}"
        try:
            return self.http.get("/api/health").status_code == 200
        except httpx.TransportError:
            return False

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(40)

    def child(self, name):
        """The process of a service, or of `postgres` or `redis-server`."""
        for process in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if process.name() == name or process.cmdline()[-2:] == ["serve", name]:
                    return process
        return None

    def run(self, *arguments):
        """Runs an `armillary` command against this stack."""
        command = [*ARMILLARY, *arguments, "--data-dir", self.data]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120, check=False)

    def get(self, path, **query):
        return self._json(self.http.get(path, params=query or None))

    def post(self, path, body=None):
        return self._json(self.http.post(path, json=body))

    @staticmethod
    def _json(reply):
        assert reply.is_success, f"{reply.request.method} {reply.url}: {reply.status_code} {reply.text}"
        return reply.json() if reply.content else None

    def set_vault(self, files):
        """Replaces the vault with `files` (a dict, or a folder to copy), and returns once it is indexed.

        Earlier sessions leave the board, and earlier scans and memory are forgotten: all put nodes on the graph.
        """
        database = until(DataFolder(self.data).running_stack)["ARMILLARY_DATABASE_URL"]
        with psycopg.connect(database) as db:
            db.execute("UPDATE sessions SET listed_until = 0 WHERE listed_until > 0; DELETE FROM scans")
        for entry in (*self.vault.iterdir(), *self.memory.glob("[!.]*")):
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        if isinstance(files, Path):
            shutil.copytree(files, self.vault, dirs_exist_ok=True)
        else:
            write_files(self.vault, files)
        self.post("/api/reindex")
        # Deleted facts count as withdrawn by a person, and another test's agent could then only challenge them.
        if (journal := self.memory / ".armillary/withdrawn").exists():
            with psycopg.connect(database) as db:
                db.execute("DELETE FROM fact_wordings")
            journal.unlink()

    @contextmanager
    def stream(self, *, changes=True, token=None):
        """Yields once the stream is registered, so nothing that happens afterwards is missed."""
        path = "/events?changes=1" if changes else "/events"
        with self.client(token or self.token) as client, client.stream("GET", path, timeout=None) as response:
            assert response.status_code == 200
            stream = Stream(response)
            stream.wait("sync")
            yield stream
