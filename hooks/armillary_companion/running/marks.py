"""The variables by which a run's processes, and the hooks among them, know that they belong to one."""

import os

RUN = "AGENT_CRON_RUN"
APPROVALS = "AGENT_CRON_APPROVALS"


def bars_approval() -> bool:
    """Whoever can write a job's prompt could otherwise also grant what the host withheld."""
    return RUN in os.environ and APPROVALS not in os.environ
