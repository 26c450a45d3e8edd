"""What this host's agents are told unasked: the options of `config`, and the lines that show them."""

from __future__ import annotations

import argparse
from pathlib import Path

from armillary_companion.errors import CompanionError
from armillary_companion.state import Config

_FACTS = "@memory"
_MOST_FOLDERS = 100


def add_options(config: argparse.ArgumentParser) -> None:
    config.add_argument("--whisper", choices=["off", "all"], help="add the facts and notes that bear on each prompt")
    config.add_argument("--whisper-in", nargs="+", metavar="FOLDER", help="whisper only to agents that work there")
    config.add_argument(
        "--whisper-from",
        nargs="+",
        metavar="FOLDER",
        help=f"whisper only these folders of the vault; {_FACTS} is facts",
    )
    config.add_argument("--briefing", choices=["on", "off"], help="brief each session on its project as it starts")


def _vault_folder(given: str) -> str:
    folder = given.replace("\\", "/").rstrip("/").removeprefix("./")
    if not folder or folder[0] in "/~" or folder[1:3] == ":/" or {".", ".."} & set(folder.split("/")):
        raise CompanionError(f"{given} is not a path inside the vault, such as projects or lessons/python.")
    return folder


def _working_folder(given: str) -> str:
    if not (folder := Path(given).expanduser()).is_dir():
        raise CompanionError(f"{given} is not a folder.")
    return str(folder.resolve())


def apply(config: Config, options: argparse.Namespace) -> bool:
    """Whether any of these options was given. A list of folders takes the place of the one before."""
    is_scoped = bool(options.whisper_in or options.whisper_from)
    if options.whisper == "off" and is_scoped:
        raise CompanionError("--whisper-in and --whisper-from switch whisper on, so leave out --whisper off.")
    if len(options.whisper_from or ()) > _MOST_FOLDERS:
        raise CompanionError(f"--whisper-from takes at most {_MOST_FOLDERS} folders.")
    if options.whisper:
        config.whisper, config.whisper_in, config.whisper_from = options.whisper == "all", [], []
    config.whisper = config.whisper or is_scoped
    config.whisper_in = sorted(set(map(_working_folder, options.whisper_in or ()))) or config.whisper_in
    config.whisper_from = sorted(set(map(_vault_folder, options.whisper_from or ()))) or config.whisper_from
    if options.briefing:
        config.briefing = options.briefing == "on"
    return bool(options.whisper or is_scoped or options.briefing)


def whisper_line(config: Config) -> str:
    if not config.whisper:
        return "Whisper: off"
    clauses = [f"only in {', '.join(config.whisper_in)}"] if config.whisper_in else []
    if config.whisper_from:
        no_facts = "" if _FACTS in config.whisper_from else f" (no facts: add {_FACTS} for those)"
        clauses.append(f"only from {', '.join(config.whisper_from)}{no_facts}")
    caveat = ". Prompts go to the server for this, and are not stored" if config.metadata_only else ""
    return f"Whisper: {'; '.join(clauses) or 'all'}{caveat}"


def briefing_line(config: Config) -> str:
    return f"Briefing: {'on' if config.briefing else 'off'}"
