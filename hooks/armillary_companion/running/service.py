"""The user service that keeps the runner going: systemd's on Linux, launchd's on macOS."""

from __future__ import annotations

import os
import plistlib
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from armillary_companion.agents import AGENTS
from armillary_companion.errors import CompanionError
from armillary_companion.state import State, write_whole

UNIT = "armillary-runner.service"
LABEL = "armillary.runner"
_STOP_SECONDS = 30
# A service starts with almost nothing. No key is among these: a file that the system can show is no place for one.
_PASSED_ON = ["PATH", "LANG", "SSL_CERT_FILE", "SSL_CERT_DIR"]
_PASSED_ON += [agent.folder_variable for agent in AGENTS.values() if agent.folder_variable]


def _is_launchd() -> bool:
    return sys.platform == "darwin"


def service_file() -> Path:
    if _is_launchd():
        return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user", UNIT)


def _quoted(text: str) -> str:
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("%", "%%"), ("\n", "\\n")):
        text = text.replace(special, escaped)
    return f'"{text}"'


def _unit(command: list[str], environment: dict[str, str]) -> bytes:
    lines = [
        "[Unit]",
        "Description=Armillary runner",
        "",
        "[Service]",
        # Through env, as systemd refuses a program whose own path holds a quote.
        "ExecStart=/usr/bin/env " + " ".join(_quoted(word).replace("$", "$$") for word in command),
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        "Restart=on-failure",
        "RestartSec=5",
        "# The runner is told first, so that it ends its runs and records why.",
        "KillMode=mixed",
        f"TimeoutStopSec={_STOP_SECONDS}",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return os.fsencode("\n".join(lines) + "\n")


def _plist(command: list[str], environment: dict[str, str], log: Path) -> bytes:
    job = {
        "Label": LABEL,
        "ProgramArguments": command,
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ExitTimeOut": _STOP_SECONDS,
        "StandardOutPath": str(log),
        "StandardErrorPath": str(log),
    }
    return plistlib.dumps(job)


def _manage(*arguments: str) -> None:
    command = ["launchctl", *arguments] if _is_launchd() else ["systemctl", "--user", *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=2 * _STOP_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CompanionError(f"`{' '.join(command)}` failed ({error}).") from None
    if done.returncode:
        raise CompanionError(f"`{' '.join(command)}` failed: {done.stderr.decode(errors='replace').strip()}")


def require_manager() -> None:
    if sys.platform == "win32" or not shutil.which("launchctl" if _is_launchd() else "systemctl"):
        raise CompanionError("--service needs systemd or launchd. Leave it out, and start `runner run` your own way.")


def install_service(state: State) -> None:
    """A service that is already as it should be goes on undisturbed, with its runs."""
    command = [str(state.interpreter), "-I", str(state.archive), "runner", "run"]
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    content = (
        _plist(command, environment, state.folder / "runner.log") if _is_launchd() else _unit(command, environment)
    )
    path = service_file()
    existed = path.exists()
    changed = not existed or path.read_bytes() != content
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content, 0o644)
    try:
        if not _is_launchd():
            _manage("daemon-reload")
            _manage("enable", UNIT)
            _manage("restart" if changed else "start", UNIT)
            return None
        if not changed:
            with suppress(CompanionError):
                return _manage("kickstart", f"gui/{os.getuid()}/{LABEL}")
        with suppress(CompanionError):
            _manage("bootout", f"gui/{os.getuid()}/{LABEL}")
        _manage("bootstrap", f"gui/{os.getuid()}", str(path))
    except CompanionError:
        if not existed:
            path.unlink()
        raise


def remove_service() -> None:
    """Its file goes even if the system cannot be asked: a runner that is off stops by itself."""
    path = service_file()
    if not path.exists():
        return
    with suppress(CompanionError):
        _manage(*(("bootout", f"gui/{os.getuid()}/{LABEL}") if _is_launchd() else ("disable", "--now", UNIT)))
    path.unlink()
    if not _is_launchd():
        with suppress(CompanionError):
            _manage("daemon-reload")
