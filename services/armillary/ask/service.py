"""An ask worker."""

from armillary.domain.health.worker import run_worker


def run() -> None:
    run_worker("ask", threads=4)
