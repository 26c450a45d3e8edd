"""Opens an indexed file in whichever root holds it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from armillary.domain.vault.decoding import open_file, read_bytes
from armillary.domain.vault.places import MEMORY_ROOT, on_memory_disk
from armillary.infra.settings import get_settings


@dataclass(frozen=True, slots=True)
class Roots:
    vault: Path
    memory: Path

    def locate(self, disk_path: str | bytes) -> tuple[Path, str]:
        """The root, and the path below it."""
        path = os.fsdecode(disk_path)
        return (self.memory, path[len(MEMORY_ROOT) + 1 :]) if on_memory_disk(path) else (self.vault, path)

    def read(self, disk_path: str | bytes) -> bytes:
        """As `decoding.read_bytes`."""
        return read_bytes(*self.locate(disk_path))

    def open(self, disk_path: str | bytes) -> BinaryIO:
        """As `decoding.open_file`."""
        return open_file(*self.locate(disk_path))


def roots_of(vault: Path) -> Roots:
    """A vault beside this process's memory folder."""
    return Roots(vault, get_settings().memory_folder)
