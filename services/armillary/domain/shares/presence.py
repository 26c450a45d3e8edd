"""Whether what was shared is still there, or something else has taken its place."""

import heapq
import re
import zlib
from collections.abc import Collection
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from armillary.domain.vault.frontmatter import split_frontmatter

MAX_WITNESSES = 64
SKETCH_PAIRS = 64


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


def sketch_of(text: str) -> list[int]:
    """A sample of a note's pairs of words, as hashes."""
    return heapq.nsmallest(SKETCH_PAIRS, _pairs(text))


def is_edit_of(sketch: Collection[int], text: str) -> bool:
    """Whether over half of a note's wording is left. Inodes cannot tell: a save changes one, a new file reuses one."""
    return 2 * len(_pairs(text).intersection(sketch)) > len(sketch)


def _pairs(text: str) -> set[int]:
    # Notes from one template have much of their frontmatter in common.
    words = re.findall(r"\w+", split_frontmatter(text).body) or re.findall(r"\w+", text)
    return {zlib.crc32(f"{first} {second}".encode()) for first, second in pairwise(["", *words])}
