"""`config --vault`: where this host keeps its own copy of the vault. Only the path is sent."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from armillary_companion.errors import CompanionError
from armillary_companion.state import Config


def add_options(config: argparse.ArgumentParser) -> None:
    options = config.add_mutually_exclusive_group()
    options.add_argument("--vault", metavar="FOLDER", help="this host's copy of the vault, so that its use is counted")
    options.add_argument("--forget-vault", action="store_true", help="undo --vault")


def apply(config: Config, options: argparse.Namespace) -> bool:
    """Returns whether it was asked to change anything."""
    if options.vault is not None:
        folder = os.path.abspath(os.path.expanduser(options.vault))  # noqa: PTH100, PTH111 - links stay as written
        if not options.vault or not Path(folder).is_dir():
            raise CompanionError(f"--vault takes the folder of this host's copy, and {options.vault!r} is none.")
        config.vault = folder
    elif options.forget_vault:
        config.vault = ""
    return options.vault is not None or bool(options.forget_vault)


def spellings(config: Config) -> list[str]:
    """As it was given, and where that leads: an agent may use either."""
    folders = (config.vault, os.path.realpath(config.vault)) if config.vault else ()
    return list(dict.fromkeys(Path(folder).as_posix() for folder in folders))
