"""The lines that `status` prints."""

from collections.abc import Iterable
from typing import NamedTuple

OK, NOTE, FAULT = "ok", "note", "FAULT"


class Finding(NamedTuple):
    level: str
    text: str


def show(findings: Iterable[Finding]) -> int:
    """Returns the exit status."""
    faults = 0
    for finding in findings:
        print(f"{finding.level:5}  {finding.text}")
        faults += finding.level == FAULT
    return 1 if faults else 0
