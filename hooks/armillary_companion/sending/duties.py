"""What the sender does besides sending events. A new duty is a function and a line in `DUTIES`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from armillary_companion.scanning.duty import scan
from armillary_companion.sending import outbox, spool
from armillary_companion.sending.report import report_of
from armillary_companion.sending.sender import Sender
from armillary_companion.transcripts.duty import transcripts


class Duty(NamedTuple):
    run: Callable[[Sender], bool | None]
    """Events wait while it runs, so long work does one short piece and returns True to be called again."""
    seconds: float
    """Between runs. Each also runs when a sender starts, and in `sync`."""


def report(sender: Sender) -> None:
    sender.call("report", report_of(sender.state))


def tidy(sender: Sender) -> None:
    # The report brings the epoch: a host that was away for days may yet be asked for its old batches.
    report(sender)
    spool.sweep_drafts(sender.state)
    outbox.tidy_sent(sender.state)
    sender.state.drop(outbox.trim(sender.state.outbox))


DUTIES = [
    Duty(report, 30),
    Duty(tidy, 300),
    Duty(scan, 1),
    Duty(transcripts, 0.5),
]
