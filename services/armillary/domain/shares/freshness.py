"""Proof that the files behind an edition are as they were, for far less than reading them."""

import os
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

from armillary.domain.search.public import PublicFile, public_file
from armillary.domain.vault.roots import roots_of
from armillary.domain.vault.scanning import changed_at_ns, stamp_of
from armillary.infra.settings import get_settings

CLOCK_GRAIN_NS = 2_000_000_000
"""A second edit this soon after the first may leave the stamp as it was."""
TRUSTED_SECONDS = 10
"""Some mounts report no true times, so the files are read again this often whatever their stamps say."""


@dataclass(slots=True)
class Reading:
    basis: Hashable
    """All that was consulted besides the files."""
    _stamps: dict[str, str | None] = field(default_factory=dict)
    _began: float = field(default_factory=time.monotonic)
    _settled: bool = True

    def public_file(self, path: str, disk_path: bytes) -> PublicFile | None:
        root, below = roots_of(get_settings().vault).locate(disk_path)
        place = f"{root}/{below}"
        # Before the read, so that an edit between the two shows as a change.
        stamp = self._stamps.setdefault(place, _stamp(place))
        if stamp and abs(time.time_ns() - changed_at_ns(stamp)) < CLOCK_GRAIN_NS:
            self._settled = False
        return public_file(path, disk_path)

    def holds(self, basis: Hashable) -> bool:
        trusted = self._settled and basis == self.basis and time.monotonic() < self._began + TRUSTED_SECONDS
        return trusted and all(_stamp(place) == stamp for place, stamp in self._stamps.items())


def _stamp(place: str) -> str | None:
    try:
        return stamp_of(os.lstat(place))
    except OSError:
        return None
