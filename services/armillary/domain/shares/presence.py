"""Whether what was shared is still there, or something else has taken its place."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

MAX_WITNESSES = 64


class Presence(StrEnum):
    HERE = "here"
    AWAY = "away"
    """It left an empty folder behind, as a dropped mount does. The link sleeps until it is recognised again."""
    DELETED = "deleted"
    """For good."""


class Witness(NamedTuple):
    """A note as it was last seen."""

    path: str
    digest: str
    disk_path: str
    """In hex, since JSON cannot hold every file's name."""


def continues(before: Collection[Witness], now: Collection[Witness]) -> bool:
    """An edit keeps a note's path, and a rename its content."""
    paths, digests = {note.path for note in now}, {note.digest for note in now}
    return any(note.path in paths or note.digest in digests for note in before)


def is_recognised(before: Collection[Witness], now: Collection[Witness]) -> bool:
    """After an absence a path proves nothing: at least half of the notes must be back as they were."""
    back = {note[:2] for note in before} & {note[:2] for note in now}
    return bool(back) and 2 * len(back) >= len(before)
