"""A machine with the companion, in a scratch home, for tests and benchmarks."""

import json
import subprocess
import sys
from pathlib import Path

SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}


class Host:
    """`with Host(stack, folder / "laptop") as host` joins under the folder's name, and stops the sender at the end.

    Its PATH holds only `home/bin`, so no agent that is installed on this machine is ever found.
    """

    def __init__(self, stack, home, *, name=None, tools=("claude",), python=sys.executable, url=None):
        self.stack, self.home, self.tools, self.python = stack, Path(home), tools, str(python)
        self.name, self.url = name or self.home.name, url or stack.url
        self.state = self.home / ".armillary"
        self.env = {"HOME": str(self.home), "PATH": str(self.home / "bin")}
        self.download = self.home / "downloaded.pyz"
        self.home.mkdir(parents=True, exist_ok=True)
        self.download.write_bytes(stack.http.get("/companion.pyz").content)

    def __enter__(self):
        self.join()
        return self

    def __exit__(self, *_):
        self.stop()

    def run(self, *arguments, stdin="", status=0):
        """Runs the installed companion, or else the downloaded one. Returns all that it printed."""
        installed = self.state / "companion.pyz"
        command = [self.python, installed if installed.exists() else self.download, *arguments]
        done = subprocess.run(command, env=self.env, input=stdin, capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def invite(self):
        return self.stack.post("/api/hosts", {"name": self.name})["code"]

    def join(self, *options):
        return self.run("join", self.url, self.invite(), "--yes", *(f"--tool={tool}" for tool in self.tools), *options)

    def stop(self):
        if self.state.exists():
            self.run("stop")

    def commands(self, event, tool=None):
        hooks = json.loads((self.home / SETTINGS[tool or self.tools[0]]).read_bytes())["hooks"]
        return [entry["command"] for group in hooks.get(event, ()) for entry in group["hooks"]]

    def shell(self, command, stdin):
        """Runs a hook as an agent does, and insists that it is silent and succeeds."""
        done = subprocess.run(command, shell=True, env=self.env, input=stdin, capture_output=True, timeout=60)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")

    def fire(self, *payloads, tool=None):
        """Gives each payload to the hooks that are installed for its event, if any are."""
        for payload in payloads:
            for command in self.commands(payload["hook_event_name"], tool):
                self.shell(command, json.dumps(payload).encode())

    def row(self):
        """Its line on the Hosts page."""
        return next(host for host in self.stack.get("/api/hosts")["hosts"] if host["name"] == self.name)

    def sessions(self):
        """Its cards on the board, by session id."""
        cards = self.stack.get("/api/agents")["sessions"]
        return {card["sessionId"]: card for card in cards if card["host"] == self.name}
