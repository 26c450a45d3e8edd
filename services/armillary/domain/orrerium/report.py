"""What an import did, and what it left and why."""

from collections import Counter
from dataclasses import dataclass, field

KINDS = ("events", "crons", "runs", "icons", "conversations")
_PLACES_SHOWN = 5


@dataclass
class Remarks:
    """By reason: how many, and the first few places."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)

    def add(self, place: str, reason: str) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= _PLACES_SHOWN:
            self.places.setdefault(reason, []).append(place)

    def lines(self) -> list[str]:
        lines = []
        for reason, count in self.counts.items():
            more = f" and {count - _PLACES_SHOWN:,} more" if count > _PLACES_SHOWN else ""
            line = f"{reason}: {', '.join(self.places[reason])}{more}"
            # Names come from the files, and must not steer a terminal.
            lines.append("".join(each if each.isprintable() else "?" for each in line))
        return lines


@dataclass
class Report:
    added: Counter[str] = field(default_factory=Counter)
    known: Counter[str] = field(default_factory=Counter)
    """Brought over by an earlier import."""
    skipped: Remarks = field(default_factory=Remarks)
    changed: Remarks = field(default_factory=Remarks)
    unread: int = 0
    """Whole files that could not be read."""
