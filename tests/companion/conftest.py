"""Every companion that these tests start runs on the oldest Python that it supports."""

import asyncio
import fcntl
import gzip
import os
import secrets
import shutil
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from armillary_companion.state import Config, State
from tests.support.host import Host
from tests.support.stack import CACHE_HOME


def _python39_on_path():
    ask = "import sys; assert sys.version_info[:2] == (3, 9); print(sys.executable)"
    for folder in os.get_exec_path():
        # A version manager's shim may be there and refuse to run.
        if found := shutil.which("python3.9", path=folder):
            done = subprocess.run([found, "-c", ask], capture_output=True, text=True, timeout=60)
            if done.returncode == 0:
                return Path(done.stdout.strip())
    return None


async def _install_python39(prefix, downloads):
    import rattler

    gateway, system = rattler.Gateway(cache_dir=downloads / "index"), rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["python 3.9.* *_cpython"], gateway=gateway, virtual_packages=system)
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


@pytest.fixture(scope="session")
def python39(tmp_path_factory):
    if found := _python39_on_path():
        return found
    prefix = CACHE_HOME / "armillary" / "python39"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / ".complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            asyncio.run(_install_python39(prefix, tmp_path_factory.mktemp("downloads")))
            (prefix / ".complete").touch()
    return prefix / "bin" / "python3.9"


@pytest.fixture
def machine(stack, python39, tmp_path):
    """Makes a machine that has yet to join. Its home has a name that is hard to quote."""
    with ExitStack() as cleanup:

        def make(**options):
            name = f"host-{secrets.token_hex(4)}"
            made = Host(stack, tmp_path / f'Zoë\'s "{name}" $HOME', name=name, python=python39, **options)
            cleanup.callback(made.stop)
            return made

        yield make


@pytest.fixture
def host(machine):
    joined = machine()
    joined.join()
    return joined


@pytest.fixture
def state(tmp_path):
    """A companion's folder, for code that is called in this process."""
    made = State(tmp_path / ".armillary")
    made.create()
    made.save(Config("http://127.0.0.1:1", "token"))
    return made


class _Forward(BaseHTTPRequestHandler):
    def do_POST(self):
        network, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        text = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
        network.seen.append(text)
        answer = network.interfere(text)
        if answer is None:
            headers = {name: value for name, value in self.headers.items() if name == "Authorization"}
            reply = network.upstream.request(self.command, self.path, content=body, headers=headers)
            answer = reply.status_code, reply.content
        if not network.loses_replies:
            self.send_response(answer[0])
            self.send_header("Content-Length", str(len(answer[1])))
            self.end_headers()
            self.wfile.write(answer[1])

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def network(stack):
    """A proxy before the stack. `interfere(body)` may answer in its place, and `seen` has all that left a host."""
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), _Forward) as proxy,
        httpx.Client(base_url=stack.url, timeout=60, trust_env=False) as proxy.upstream,
    ):
        proxy.url, proxy.seen, proxy.loses_replies = f"http://127.0.0.1:{proxy.server_port}", [], False
        proxy.interfere = lambda _body: None
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def remote(machine, network):
    """A host that has joined through `network`."""
    joined = machine(url=network.url)
    joined.join()
    return joined
