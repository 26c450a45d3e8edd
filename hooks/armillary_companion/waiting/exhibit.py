"""A permission request as the person will see it. The server imports this too, so both ends apply one rule."""

from __future__ import annotations

import hashlib
import json
from typing import Any, Literal, NamedTuple

from armillary_companion.masking import MASK
from armillary_companion.scrubbing import TRIMMED, scrub

Withheld = Literal["trimmed", "masked", "private"]


class Exhibit(NamedTuple):
    call: dict[str, Any]
    """Its `tool`, `cwd` and `input`."""
    withheld: Withheld | None
    """Why this is not exactly what would run. Such a call can be denied, and never allowed."""


def _canonical(call: dict[str, Any]) -> str:
    return json.dumps(call, sort_keys=True, separators=(",", ":"))


def hash_of(call: dict[str, Any]) -> str:
    return hashlib.sha256(_canonical(call).encode()).hexdigest()


def exhibit(call: dict[str, Any]) -> Exhibit:
    """Any change counts, however like a secret the hidden text is: `rm -r --password /home` loses its target."""
    shown = scrub(call)
    before, after = _canonical(call), _canonical(shown)
    if before == after:
        return Exhibit(shown, None)
    masked = after.count(TRIMMED) == before.count(TRIMMED) and after.count(MASK) > before.count(MASK)
    return Exhibit(shown, "masked" if masked else "trimmed")
