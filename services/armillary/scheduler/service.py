"""Celery beat, which sends one tick, and the worker that takes it."""

import threading

from celery import beat

from armillary.domain.health.worker import run_worker
from armillary.infra.queue import celery_app
from armillary.scheduler.tick import TICK_SECONDS, tick


def run() -> None:
    app = celery_app()
    app.task(name="scheduler.tick")(tick)
    # A tick carries nothing, so beat needs no file to remember the last one, and a late one is dropped.
    app.conf.beat_scheduler = "celery.beat:Scheduler"
    app.conf.beat_schedule = {
        "tick": {
            "task": "scheduler.tick",
            "schedule": TICK_SECONDS,
            "options": {"queue": "scheduler", "expires": TICK_SECONDS},
        }
    }
    threading.Thread(target=beat.Service(app).start, name="beat", daemon=True).start()
    run_worker("scheduler", threads=2)
