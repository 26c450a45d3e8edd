"""All that one bullet says of its fact."""

import base64
import hashlib
import secrets
from dataclasses import dataclass

from armillary.domain.memory.terms import Authority, State

ID_LENGTH = 12


@dataclass(frozen=True, slots=True)
class Hand:
    """Who wrote or ended a fact, and when."""

    by: Authority = Authority.HUMAN
    at: int | None = None
    host: str | None = None
    mark: str | None = None
    """Knows the host again after it is renamed."""
    agent: str | None = None
    session: str | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    text: str
    seal: str = ""
    """Of the text as it was written. It is kept after an edit, as the only trace of that text."""
    writer: Hand = Hand()
    project: str | None = None
    pinned: bool = False
    promoted: bool = False
    expires: int | None = None

    disputed: bool = False
    target: str | None = None
    end: State | None = None
    ender: Hand | None = None
    successor: str | None = None
    held: bool = False
    """Its writer is in quarantine."""
    back: bool = False
    """Its ender, or the fact that it was merged into, is in quarantine, so its end does not count."""
    changed: int | None = None

    marker: str = "- "
    body: str | None = None
    """The text as the file spells it, line breaks included."""
    unknown: tuple[str, ...] = ()
    """Fields that this version does not know, to be written back."""

    @property
    def authority(self) -> Authority:
        return self.writer.by

    @property
    def ended(self) -> bool:
        return self.end is not None and not self.back

    @property
    def state(self) -> State:
        if self.end is not None and not self.back:
            return self.end
        return State.QUARANTINED if self.held else State.CHALLENGE if self.disputed else State.CURRENT


def _spelt(data: bytes) -> str:
    return base64.b32encode(data).decode().lower()[:ID_LENGTH]


def new_id() -> str:
    return _spelt(secrets.token_bytes(10))


def derived_id(*parts: str) -> str:
    """For a bullet with no id of its own. It does not depend on the file, so it survives a move."""
    return _spelt(hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=10).digest())
