"""The sources of transcripts. A new one is a function that lists its streams, and a line in `SOURCES`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from armillary_companion.state import Config
from armillary_companion.transcripts.files import transcript_files
from armillary_companion.transcripts.hermes import hermes_sessions
from armillary_companion.transcripts.streams import Stream

SOURCES: list[Callable[[Config], Iterator[Stream]]] = [
    transcript_files,
    hermes_sessions,
]


def streams(config: Config) -> Iterator[Stream]:
    for source in SOURCES:
        yield from source(config)
