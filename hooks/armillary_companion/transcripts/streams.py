"""What a source of transcripts gives the sender. A stream is a file, or any run of rows with a rising cursor."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Mark(NamedTuple):
    """How much of a stream the server holds."""

    offset: int = 0
    proof: str = ""
    """Up to 200 characters by which the source can tell that what lies before the offset is still the same."""


class Piece(NamedTuple):
    lines: list[bytes]
    """One JSON object each. The sender masks them."""
    end: Mark
    more: bool
    """There is more to read now."""
    restarts: bool = False
    """The mark no longer fitted, so this is from the stream's start."""
    sessions: tuple[str, ...] = ()
    """Ids of the sessions that it belongs to. If one of them is excluded, so is this."""
    folder: str | None = None
    """Where the session works. Any `cwd` in the lines counts for exclusion too."""
    other_folders: tuple[str, ...] = ()
    """Where it has also worked, for a source whose lines do not say."""


class Stream(NamedTuple):
    source: str
    name: str
    """Unique for the source on this host, and permanent."""
    modified: float
    """Epoch seconds. The newest go first."""
    signature: str
    """Changes whenever there may be more to read."""
    read: Callable[[Mark, int], Piece]
    """From a mark, about so many bytes."""
    look: Callable[[], Stream | None] | None = None
    """Itself as it is now, where that is much cheaper than listing the source."""
