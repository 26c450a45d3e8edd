"""The folder ~/.armillary, and the settings in it."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from armillary_companion.emit import count_drops
from armillary_companion.errors import CompanionError


def write_whole(path: Path, content: bytes, mode: int = 0o600) -> None:
    """After a crash or a full disk the file is as it was, or whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass
class Config:
    url: str
    token: str
    name: str = ""
    machine: str = ""
    code_digest: str = ""
    hooks: dict[str, str] = field(default_factory=dict)
    """The folder of each agent that has our hooks. The sender does not see the variables that moved it."""
    mcp: dict[str, str] = field(default_factory=dict)
    """For each agent that has the MCP bridge, the file that says so."""
    hermes: str = ""
    """The home of Hermes Agent, if its sessions are sent."""
    exclude: list[str] = field(default_factory=list)
    metadata_only: bool = False
    roots: list[str] = field(default_factory=list)
    """Folders whose repos are scanned even if no agent has worked in them."""
    claude_memory: bool = False
    """Whether the scan takes in Claude Code's own memory folders."""
    approvals: bool = False
    approval_wait: int = 180
    whisper: bool = False
    whisper_in: list[str] = field(default_factory=list)
    """If there are any, only agents that work in these folders are whispered to."""
    whisper_from: list[str] = field(default_factory=list)
    """If there are any, only these folders of the vault are quoted."""
    briefing: bool = False
    vault: str = ""
    """This host's copy of the vault."""


class State:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.archive = folder / "companion.pyz"
        self.script = folder / "emit.py"
        self.interpreter = folder / "bin" / "python3"
        self.config_file = folder / "config.json"
        self.spool, self.outbox, self.sent = folder / "spool", folder / "outbox", folder / "sent"
        self.sender_lock, self.stop_lock = folder / "sender.lock", folder / "stop.lock"

    @classmethod
    def of_user(cls) -> State:
        return cls(Path.home().absolute() / ".armillary")

    def create(self) -> None:
        for folder in (self.folder, self.spool, self.outbox, self.sent):
            folder.mkdir(mode=0o700, exist_ok=True)
        self.folder.chmod(0o700)
        for file in (self.sender_lock, self.stop_lock, self.folder / "dropped"):
            file.touch(0o600)

    def config(self) -> Config:
        try:
            stored = json.loads(self.config_file.read_bytes())
            config = Config(**{known.name: stored[known.name] for known in fields(Config) if known.name in stored})
        except FileNotFoundError:
            raise CompanionError("This machine has not joined. Paste the line from the Hosts page.") from None
        except (ValueError, TypeError) as error:
            raise CompanionError(f"{self.config_file} is damaged ({error}). Delete it and join again.") from None
        blank = asdict(Config("", ""))
        for name, value in asdict(config).items():
            if type(value) is not type(blank[name]):
                raise CompanionError(f"`{name}` in {self.config_file} has the wrong type. Mend it, or join again.")
        return config

    def save(self, config: Config) -> None:
        write_whole(self.config_file, json.dumps(asdict(config), indent=2).encode() + b"\n")

    def recall(self, name: str) -> dict[str, Any]:
        """Something that the sender keeps between runs. Empty if it is missing or damaged."""
        try:
            kept = json.loads((self.folder / f"{name}.json").read_bytes())
        except (OSError, ValueError):
            return {}
        return kept if isinstance(kept, dict) else {}

    def remember(self, name: str, value: dict[str, Any]) -> None:
        """A full disk makes the sender forgetful, and does not stop it."""
        with suppress(OSError):
            write_whole(self.folder / f"{name}.json", json.dumps(value).encode())

    def dropped(self) -> int:
        counter = self.folder / "dropped"
        return counter.stat().st_size if counter.exists() else 0

    def drop(self, count: int) -> None:
        if count:
            with suppress(OSError):
                count_drops(str(self.folder), count)
