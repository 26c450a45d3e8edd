"""The Celery app. A message only names a row in Postgres, so losing one loses nothing."""

from functools import cache

from celery import Celery

from armillary.infra.addresses import redis_url
from armillary.infra.settings import get_settings


@cache
def celery_app() -> Celery:
    url = redis_url()
    app = Celery("armillary", broker=url.replace("unix://", "redis+socket://", 1))
    app.conf.update(
        accept_content=["json"],
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"global_keyprefix": f"{get_settings().redis_prefix}:"},
        task_ignore_result=True,
        timezone="UTC",
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
        worker_redirect_stdouts=False,
    )
    return app
