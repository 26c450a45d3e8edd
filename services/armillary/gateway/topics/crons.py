"""The `crons` event, which carries the whole list, and the `cron-output` event."""

from typing import Any

from armillary.domain.ask import queue
from armillary.domain.crons.asking import run_of
from armillary.domain.crons.listing import list_jobs
from armillary.domain.crons.runs import OUTPUT_TOPIC, TOPIC
from armillary.domain.crons.schemas import JobList
from armillary.gateway.hub import Topic
from armillary.infra.db import transaction
from armillary.infra.schema import ApiModel


class Written(ApiModel):
    runs: list[int]


def _jobs(_notices: list[None]) -> JobList:
    with transaction(snapshot=True) as db:
        return list_jobs(db)


def _written(notices: list[Any]) -> Written | None:
    """An agent's run announces its id, and an ask worker that of the question."""
    runs = {run_of(notice["id"]) if isinstance(notice, dict) else notice for notice in notices}
    ids = sorted(run for run in runs if run is not None)
    return Written(runs=ids) if ids else None


CRONS = Topic(TOPIC, changes=_jobs, plain=_jobs)
OUTPUT = Topic(OUTPUT_TOPIC, changes=_written, seconds=0.6, follows=(queue.TOPIC,))
