"""The ranks, states and outcomes that the rest of memory speaks in."""

from enum import StrEnum


class Authority(StrEnum):
    HUMAN = "human"
    AGENT = "agent"
    PULLED = "pulled"

    @property
    def rank(self) -> int:
        return ("pulled", "agent", "human").index(self)


class State(StrEnum):
    CURRENT = "current"
    """It may have expired all the same: `visibility.current` checks both."""
    CHALLENGE = "challenge"
    DISMISSED = "dismissed"
    """A challenge that was settled against it."""
    REPLACED = "replaced"
    MERGED = "merged"
    FORGOTTEN = "forgotten"
    QUARANTINED = "quarantined"
    ARCHIVED = "archived"
    REMOVED = "removed"
    """Its line has gone from the files."""


class Outcome(StrEnum):
    ADDED = "added"
    DUPLICATE = "duplicate"
    REPLACED = "replaced"
    CHALLENGED = "challenged"
    QUARANTINED = "quarantined"
