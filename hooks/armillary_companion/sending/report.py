"""Tells the server what this host runs."""

from __future__ import annotations

import hashlib
import platform
import socket
import zipfile
from typing import Any

from armillary_companion.agents import AGENTS
from armillary_companion.setup import vault_copy
from armillary_companion.state import State


def report_of(state: State) -> dict[str, Any]:
    config = state.config()
    with zipfile.ZipFile(state.archive) as archive:
        version = archive.read("VERSION").decode()
    system, release = platform.system(), platform.release()
    if system == "Darwin":
        system, release = "macOS", platform.mac_ver()[0]
    return {
        "companion": version,
        "build": hashlib.sha256(state.archive.read_bytes()).hexdigest(),
        "python": platform.python_version(),
        "platform": f"{system} {release} {platform.machine()}",
        "agents": {agent.source: agent.version() for agent in AGENTS.values() if agent.tool in config.hooks},
        "machine": socket.gethostname(),
        "home": state.folder.parent.as_posix(),
        "metadataOnly": config.metadata_only,
        "whisper": "off" if not config.whisper else "scoped" if config.whisper_in or config.whisper_from else "all",
        "briefing": config.briefing,
        "vault": vault_copy.spellings(config),
    }
