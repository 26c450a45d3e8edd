"""What a format's reader returns, and what it refuses."""

from dataclasses import dataclass

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_TEXT_BYTES = 4_000_000
"""With its frontmatter, a note stays under the size that the index reads."""
TOO_MUCH_TEXT = f"it holds more than {MAX_TEXT_BYTES // 1_000_000} MB of text. Split it, and import the parts"


@dataclass(frozen=True, slots=True)
class Converted:
    format: str
    markdown: str
    title: str | None = None
    private: bool = False
    notice: str | None = None
    """What was guessed or left out, as sentences."""


class RefusedError(Exception):
    """The message completes "Cannot import NAME: ", with no full stop."""


class OversizedError(RefusedError):
    pass
