"""The format of postings.

A row holds every occurrence of one term in one block of notes, packed. A search then reads tens of rows for a
common word rather than tens of thousands, and an edit rewrites only rows of its own block.
"""

import struct
from collections.abc import Collection

import numpy as np

BLOCK = 256
"""Notes in a block, so that a note's place in it fits a byte."""
RECORD = np.dtype([("slot", "u1"), ("count", "u1"), ("position", "<u2"), ("length", "<u2")])
"""A note's place in the block, how often the term occurs, and the position and length of the chunk."""
NAME = "^"
"""Opens a term of a note's title, aliases, path, tags or description. Its count is a weight."""
WHOLE_NAME = "="
"""Opens the `name_key` of a title, alias, file name or path."""

pack = struct.Struct("<BBHH").pack


def replaced(stored: bytes, slots: Collection[int], added: bytes) -> bytes:
    """`stored` without the records of these slots, and with `added`. Both are in order of slot, as is the result."""
    if not stored or stored == added:
        return added
    records = np.frombuffer(stored, RECORD)
    dropped = np.zeros(BLOCK, bool)
    dropped[list(slots)] = True
    merged = np.frombuffer(records[~dropped[records["slot"]]].tobytes() + added, RECORD)
    return merged[np.argsort(merged["slot"], kind="stable")].tobytes()
